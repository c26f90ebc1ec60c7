#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/diagnostics.hpp"
#include "rules/model/host_graph.hpp"

namespace graft {

struct NodeType {
    std::string name;
    std::vector<std::string> supertypes;  ///< The direct ones.
    bool is_abstract = false;
    Place place;
};

struct Multiplicity {
    std::uint32_t lower = 0;
    std::optional<std::uint32_t> upper;  ///< Empty: any number.

    bool operator==(const Multiplicity&) const = default;
};

/// The values that an integer attribute may take, both ends included.
struct IntegerRange {
    std::int64_t lower = 0;
    std::int64_t upper = 0;
};

/// An edge, attribute or flag that nodes of `source` and its subtypes may have.
struct EdgeType {
    std::string source;
    std::string label;
    std::variant<Flag, std::string, Sort> target;  ///< A string names a node type.
    Multiplicity outgoing;                         ///< How many such edges leave each source.
    Multiplicity incoming;                         ///< How many enter each target node.
    std::optional<IntegerRange> range;
    bool is_abstract = false;
    bool is_containment = false;  ///< Such edges, of all labels together, form no cycle.
    Place place;
};

/// Without node types a grammar is untyped: any label may stand anywhere, and no type has a subtype.
struct TypeGraph {
    std::vector<NodeType> nodes;
    std::vector<EdgeType> edges;
};

}  // namespace graft

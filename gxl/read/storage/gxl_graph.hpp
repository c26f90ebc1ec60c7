#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "gxl/read/labels/problems.hpp"
#include "rules/value.hpp"

namespace graft::groove {

struct GxlNode {
    std::string id;
    std::size_t offset = 0;
    std::string type;  ///< From its `<type>`. GROOVE writes a loop instead.
};

struct GxlEdge {
    std::uint32_t source = 0;
    std::uint32_t target = 0;
    std::string label;
    std::size_t offset = 0;
    bool is_literal = false;     ///< The label is a name, not text in GROOVE's notation.
    std::optional<Value> value;  ///< Set for an `<attr>`, which is a literal loop.
};

/// A graph as GROOVE stores it in GXL: plain nodes and labelled edges. A node's labels are loops on it.
struct GxlGraph {
    SourceFile file;
    std::string title;  ///< How messages name it, such as `rule 'eat'`.
    std::size_t offset = 0;
    std::vector<GxlNode> nodes;
    std::vector<GxlEdge> edges;
    std::map<std::string, std::string, std::less<>> properties;
    /// The first thing in the file that GROOVE never writes, such as a `<type>`. Only a host graph may have one.
    std::optional<std::size_t> foreign_offset;

    /// The last answer of `place_at`. A file without line breaks is not counted through again for each element.
    mutable std::pair<std::size_t, Place> known_place{0, file.place(1, 1)};

    [[nodiscard]] Place place() const { return place_at(offset); }
    [[nodiscard]] Place place_at(std::size_t wanted) const;
    /// Empty if it is not set.
    [[nodiscard]] std::string_view property(std::string_view key) const;

    void report(Diagnostics& problems, std::string_view message) const;
    void report(Diagnostics& problems, const GxlNode& node, std::string_view message) const;
    void report(Diagnostics& problems, const GxlEdge& edge, std::string_view message) const;

    /// Runs `action`, and reports it at that node or edge if it throws `Malformed`.
    template <typename Element, typename Action>
    void check(Diagnostics& problems, const Element& element, const Action& action) const {
        try {
            action();
        } catch (const Malformed& error) {
            report(problems, element, error.what());
        }
    }
};

/// Reads GXL 1.0; docs/gxl.md says what becomes of each construct. Throws `InputError`.
GxlGraph parse_gxl(SourceFile file, std::string title);
/// For a rule or a type graph, which must be in GROOVE's own dialect.
GxlGraph parse_groove_gxl(SourceFile file, std::string title);

}  // namespace graft::groove

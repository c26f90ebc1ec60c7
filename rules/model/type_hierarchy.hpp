#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/model/type_graph.hpp"

namespace graft {

/// Questions about a type graph, which must outlive this. The empty name stands for the type of every node.
/// Unknown supertypes and cycles, which `check_grammar` reports, do no harm here.
class TypeHierarchy {
public:
    explicit TypeHierarchy(const TypeGraph& types);

    [[nodiscard]] bool is_typed() const { return !types_.empty(); }
    /// Null if there is no such type.
    [[nodiscard]] const NodeType* find(std::string_view type) const;
    [[nodiscard]] std::vector<std::string> type_names() const;

    /// The type itself and all above it, nearest first.
    [[nodiscard]] std::span<const std::string> supertypes(std::string_view type) const;
    /// The type itself and all below it, in the order of their declarations.
    [[nodiscard]] std::span<const std::string> subtypes(std::string_view type) const;
    /// Every type is a subtype of itself.
    [[nodiscard]] bool is_subtype(std::string_view type, std::string_view supertype) const;
    /// Whether some node can have both types.
    [[nodiscard]] bool overlap(std::string_view left, std::string_view right) const;

    /// The edges, attributes and flags of that name, on whatever type.
    [[nodiscard]] std::span<const EdgeType* const> fields(std::string_view label) const;
    /// Those that `type` declares or inherits, nearest first.
    [[nodiscard]] std::vector<const EdgeType*> fields(std::string_view type, std::string_view label) const;
    /// The nearest of those; null if there is none, or if another one is not merely refined by it.
    [[nodiscard]] const EdgeType* field(std::string_view type, std::string_view label) const;
    /// The names of the fields that a node of that type may have.
    [[nodiscard]] std::vector<std::string> field_names(std::string_view type) const;

private:
    struct Entry {
        const NodeType* type = nullptr;
        std::vector<std::string> supertypes;
        std::vector<std::string> subtypes;
    };
    struct Label {
        std::vector<const EdgeType*> all;
        std::multimap<std::string_view, const EdgeType*> by_source;
    };

    std::map<std::string_view, Entry> types_;
    std::map<std::string_view, Label> labels_;
};

}  // namespace graft

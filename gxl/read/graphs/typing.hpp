#pragma once

#include <optional>
#include <set>
#include <string>
#include <variant>

#include "rules/model/rule.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::groove {

/// Where an edge leads: nowhere, to a node of that type, or to a value of that sort.
using EdgeEnd = std::variant<Flag, std::string, Sort>;

/// A type graph, read by GROOVE's rules.
class Typing : public TypeHierarchy {
public:
    explicit Typing(const TypeGraph& types) : TypeHierarchy(types), graph_(&types) {}

    [[nodiscard]] const TypeGraph& graph() const { return *graph_; }
    /// Throws `Malformed` if there is no such type.
    const NodeType& require_type(const std::string& name) const;
    [[nodiscard]] bool admits(const EdgeType& type, const EdgeEnd& target) const;
    /// Throws `Malformed` if the type graph does not have such an edge or, `to_create` it, only has it as abstract.
    void require_edge(const std::string& source, const std::string& label, const EdgeEnd& target, bool to_create) const;
    /// Empty unless the type has attributes of that name of exactly one sort.
    [[nodiscard]] std::optional<Sort> field_sort(const std::string& type, const std::string& field) const;
    /// The path that tests for a type and excludes its subtypes.
    [[nodiscard]] Path exact_type_test(const std::string& type) const;

private:
    const TypeGraph* graph_;
};

/// The types and sorts that a node may have.
using Ends = std::set<EdgeEnd>;

/// A type with its subtypes, or a sort.
Ends ends_below(const Typing& typing, const EdgeEnd& end);
/// Those that pass a test of kind `type`.
Ends passing(const Typing& typing, Ends ends, const LabelPattern& test);
bool ends_meet(const Ends& one, const Ends& other);

/// False only if the types rule out every such path.
bool may_connect(const Typing& typing, const Ends& sources, const Path& path, const Ends& targets);

}  // namespace graft::groove

#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "rules/lower/values.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::lower {

/// Adds the modules' types and fields.
void lower_types(const Definitions& definitions, Values& values, Reporter& reporter, TypeGraph& types);

/// All that is known about a node's type: it has each of these. With none, it is any node.
using KnownTypes = std::vector<std::string>;

/// The far end of an edge: a flag's nothing, a node or a value.
using EdgeEnd = std::variant<Flag, KnownTypes, Sort>;

/// Checks the types and labels that patterns name against the type graph.
class Schema {
public:
    Schema(const TypeGraph& types, const Definitions& definitions, Reporter& reporter);

    [[nodiscard]] const TypeHierarchy& hierarchy() const { return hierarchy_; }

    void check_type(const std::string& name, const Place& place);
    /// That some type has such a field, or is such a type.
    void check_label(LabelKind kind, const std::string& name, const Place& place);
    /// A matched edge need only be possible; a created one must be certain to fit.
    void check_edge(const KnownTypes& source, const std::string& label, const EdgeEnd& target, bool is_created,
                    const Place& place);

    /// What `.label` means on such a node; null if it has no such field, or several.
    [[nodiscard]] const EdgeType* find_field(const KnownTypes& source, const std::string& label) const;
    /// Like `find_field`, but fails instead.
    const EdgeType& field(const KnownTypes& source, const std::string& label, const Place& place);

private:
    [[noreturn]] void no_field(const KnownTypes& source, const std::string& label, const Place& place);
    [[nodiscard]] bool fits(const KnownTypes& known, const std::string& type, bool certainly) const;

    TypeHierarchy hierarchy_;
    Reporter& reporter_;
    std::map<std::string, EdgeType> attributes_;  ///< Of an untyped grammar,
    EdgeType untyped_flag_;                       ///< whose other fields are all like this one.
};

}  // namespace graft::lower

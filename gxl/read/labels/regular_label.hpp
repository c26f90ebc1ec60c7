#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "rules/model/rule.hpp"

namespace graft::groove {

/// The label of a rule's edge: a regular expression, perhaps negated by `!`.
struct RegularLabel {
    Path path;
    bool negated = false;
    /// If the whole label is `type:#T` and `T` has subtypes, `path` is `type:T` and this is the exact test.
    std::optional<Path> sharp;

    /// Whether it is one label or wildcard.
    [[nodiscard]] bool is_single() const { return path.kind == Path::Kind::label && !negated; }
    [[nodiscard]] bool is_type() const { return is_single() && path.label.kind == LabelKind::type; }
    [[nodiscard]] bool is_equality() const { return path.kind == Path::Kind::empty && !negated; }

    bool operator==(const RegularLabel&) const = default;
};

/// What the names in a label stand for.
struct LabelScope {
    std::function<VariableId(const std::string& name, LabelKind kind)> variable;
    /// The path that tests for a type and excludes its subtypes.
    std::function<Path(const std::string& type)> exact_type;
};

inline Path path_of(LabelPattern label) {
    return {Path::Kind::label, std::move(label), {}};
}

/// Throws `Malformed`.
RegularLabel parse_regular_label(std::string_view text, const LabelScope& scope);

/// Calls `visit` on each label in a `Path`, constant or not.
template <typename AnyPath, typename Visit>
void for_each_label(AnyPath& path, const Visit& visit) {
    if (path.kind == Path::Kind::label) {
        visit(path.label);
    }
    for (AnyPath& operand : path.operands) {
        for_each_label(operand, visit);
    }
}

}  // namespace graft::groove

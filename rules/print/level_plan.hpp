#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "rules/print/print.hpp"

namespace graft::print {

/// An attribute edge that is written `x.label`.
struct FieldEdge {
    const Edge* edge = nullptr;
    std::optional<Value> constant;       ///< The value that it must have,
    std::optional<VariableId> variable;  ///< and the variable that it stands for.
    const Edge* replacement = nullptr;   ///< The created edge that makes its deletion an assignment.
    bool is_optional = false;            ///< Then `:=` alone does not ask for the old value.
    bool is_mandatory = false;           ///< Then any mention reads it, even under `not`, `or` or `if`.
};

/// How a level's edges and tests are to be written.
struct LevelPlan {
    std::vector<FieldEdge> fields;
    /// Each after those that it uses; the number tells how long the chain of such uses is.
    std::vector<std::tuple<int, VariableId, const Expression*>> lets;
    std::vector<const Expression*> tests;
    std::set<const Edge*> sugared;  ///< The edges of `fields`, and their replacements.
};

/// The same rule with `a >= b` for `not a < b`, and so on.
Rule with_plain_comparisons(Rule rule);

/// What the choice between sugar and plain edges depends on, beyond one level.
class RulePlanner {
public:
    RulePlanner(const Rule& rule, const Fields& fields);

    /// `outer` are the levels around it.
    [[nodiscard]] LevelPlan plan(const Level& level, const std::vector<const Level*>& outer) const;
    /// What `node.label` would mean; null if it would be refused.
    [[nodiscard]] const EdgeType* field(VariableId node, const LabelPattern& label) const;
    [[nodiscard]] int mentions(VariableId id) const { return mentions_[id]; }
    /// A type or label to name the variable after.
    [[nodiscard]] const std::string& hint(VariableId id) const { return hints_[id]; }

private:
    void count_mentions(const Level& level);
    void find_fields(const Level& level, const std::vector<const Level*>& outer, LevelPlan& plan) const;
    void find_lets(const Level& level, LevelPlan& plan) const;

    const Rule& rule_;
    const Fields& fields_;
    std::vector<int> mentions_;
    std::vector<std::string> hints_;
    std::vector<bool> must_be_named_;
    std::vector<bool> has_unclear_type_;
};

}  // namespace graft::print

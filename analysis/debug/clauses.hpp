#pragma once

#include <map>
#include <set>

#include "rules/model/type_hierarchy.hpp"
#include "rules/print/expressions.hpp"

namespace graft::debug {

using Variables = std::set<VariableId>;

/// One demand of a level. The level matches exactly if all its clauses hold at once.
struct Clause {
    /// In the order in which they are looked at.
    enum class Kind : std::uint8_t { edge, path, node, distinct, test, fold, negation, level, dangling };

    Kind kind = Kind::node;
    Level part;       ///< What it adds to a pattern. Only a `node` lists its variable.
    Variables needs;  ///< From the clauses before it.
    Variables binds;
    /// It only reads a field, computes a value or has effects, so it is worth a line only if it fails.
    bool is_implied = false;
};

/// The same matches with no effects. Where an effect may be undefined, a test asks that it is not.
Level without_effects(Level level, bool may_store_undefined);

/// The variables that a level mentions and that none of its children declares.
Variables free_variables(const Level& level);

/// Whether the level is `not { not a; not b }`, which is how `a or b` is kept.
bool is_disjunction(const Level& level);

/// Takes a rule's levels apart, and puts the parts into words.
class RuleReader {
public:
    /// The rule has no effects. It must outlive this.
    RuleReader(const Rule& rule, const TypeGraph& types);

    /// In the order of a reader who starts at the nodes `first`, follows the edges, and then turns to the conditions.
    /// Clauses that need a value which nothing gives come last.
    [[nodiscard]] std::vector<Clause> clauses(const Level& level, Variables bound,
                                              const std::vector<VariableId>& first = {}) const;

    /// `p`, `p.meals`, or a name after the type.
    [[nodiscard]] const std::string& name(VariableId id) const { return names_[id]; }
    /// As the `.graft` language has it.
    [[nodiscard]] std::string text(const Clause& clause) const;
    /// An edge, path or test, with the caller's words for its variables.
    [[nodiscard]] static std::string text(const Clause& clause, const print::VariableText& variable);

private:
    void name_variables(const Level& level, print::Names& taken);
    [[nodiscard]] bool reads_field(const Edge& edge, const Level& level) const;
    /// Whether the test gives a variable without a name its value, as an argument of a pattern does.
    [[nodiscard]] bool is_definition(const Expression& test, const Level& level) const;
    [[nodiscard]] std::vector<Clause> unordered_clauses(const Level& level) const;
    [[nodiscard]] bool prepare(Clause& clause, const Variables& bound) const;
    [[nodiscard]] std::string presence_text(VariableId field) const;
    [[nodiscard]] std::string level_text(const Level& level) const;
    [[nodiscard]] std::string block_text(const Level& level) const;

    const Rule& rule_;
    TypeHierarchy hierarchy_;
    std::vector<std::string> names_;
    Variables fields_;    ///< Those that are named after the field that they hold.
    Variables computed_;  ///< Those that are named after the expression that defines them.
};

}  // namespace graft::debug

#pragma once

// What can be read off a rule's levels without planning them.

#include <set>

#include "rules/grammar.hpp"
#include "rules/model/traversal.hpp"

namespace graft::engine {

using VariableSet = std::set<VariableId>;

/// Adds those that an expression, path, edge or level mentions.
template <typename Part>
void add_variables(const Part& part, VariableSet& variables) {
    for_each_variable(part, [&](VariableId variable) { variables.insert(variable); });
}

/// Whether an expression of the level, or of one below it, has an operator that can make the error `arithmetic`.
bool can_fail_arithmetically(const Level& level, const Rule& rule, const Settings& settings);

/// Whether the level itself changes something.
bool has_own_effects(const Level& level);
/// Whether it or a level below does.
bool has_effects(const Level& level);
/// Whether it can hold in several ways that have different effects.
bool has_choices(const Level& level);

/// The variables that the level's own effects mention, with or without those that values are computed from.
VariableSet effect_variables(const Level& level, bool with_operands = true);
/// The variables of enclosing levels that the level's aggregates, or those of its `exists` children, give a value.
VariableSet aggregate_results(const Level& level);
/// The variables of enclosing levels that must have a value before the level can be matched.
VariableSet outer_variables(const Level& level, const Rule& rule);

}  // namespace graft::engine

#pragma once

#include <set>
#include <span>

#include "rules/model/rule.hpp"

namespace graft::gps_writer {

/// Whether a level of quantifier `none` can be drawn with `not:`. The others are drawn as a `forall` whose count
/// is 0.
bool is_embargo(const Level& level, std::span<const Variable> variables);

/// The value variables of a level that one of its edges or paths gives a value.
std::vector<VariableId> values_read(const Level& level, std::span<const Variable> variables);

/// Those at which the rule creates an edge, or which it merges.
std::set<VariableId> extended_variables(const Rule& rule);

/// Replaces `Rule::injective` by tests.
void spell_out_injectivity(Rule& rule);

/// A new variable of the level that matches the same node as `node`.
VariableId add_alias(Rule& rule, Level& level, VariableId node);

/// Reshapes the levels so that each can be drawn as one quantifier node with the same meaning. Afterwards an
/// `any_of` has only `exists` children, and is the only child of a `forall`, embargoes apart.
void lower_quantifiers(Rule& rule);

}  // namespace graft::gps_writer

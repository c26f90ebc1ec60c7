#pragma once

#include <set>
#include <string>

#include "rules/grammar.hpp"

namespace graft {

/// The names of the errors that the grammar's author asks to be looked for.
std::set<std::string> error_rules(const Grammar& grammar);

/// Makes the ordinary rule `name` an error rule, so that a state that it matches is an error state and has no
/// successors. Returns false if the grammar has no such rule.
///
/// Some rules cannot be matched on a state alone: one that a recipe calls, one with an `in` parameter, and one that
/// is subject to the dangling check. Such a rule is still applied, and the state that it leads to is the error state.
bool make_error_rule(Grammar& grammar, const std::string& name);

}  // namespace graft

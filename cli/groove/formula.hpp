#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analysis/temporal/formula.hpp"
#include "rules/grammar.hpp"

namespace graft::cli {

/// For a Boolean combination of atoms that each say "this rule matches".
bool holds(const temporal::Formula& formula, const std::function<bool(std::string_view rule)>& matches);

/// Reads a formula as GROOVE does: operators have no precedence and group to the right, and `!` covers all that
/// follows. Throws `InputError`, also for a name that is not one of the grammar's rules.
temporal::Formula parse_formula(std::string_view text, const Grammar& grammar);

/// Throws `InputError` unless the grammar has this rule.
void require_rule(const std::string& name, const Grammar& grammar);

}  // namespace graft::cli

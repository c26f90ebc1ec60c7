#pragma once

#include "rules/grammar.hpp"

namespace graft::gps_writer {

using StatementKind = Statement::Kind;

bool does_nothing(const Statement& statement);

/// Whether GROOVE takes the statement as a condition, or before a `*`: it is a call or a choice of calls.
bool is_call_or_calls(const Statement& statement);

/// Leaves only the statements that GROOVE's control language has: no group, no function that does nothing, no
/// compound condition, and no initial recipe. `main` stays empty only where GROOVE's default is the same.
/// Throws `InputError` for what the control language cannot express.
void lower_control(Grammar& grammar, std::vector<std::string>& warnings);

/// Turns the error rules `when stuck` into errors that GROOVE flags, at the end of the control program.
void lower_stuck_errors(Grammar& grammar, std::vector<std::string>& warnings);

}  // namespace graft::gps_writer

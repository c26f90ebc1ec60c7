#pragma once

#include <string>

#include "engine/explore.hpp"

namespace graft {

/// Takes a reported trace again, and matches the error `rule` at its end. Of each step it reads only the choice and the
/// label. Throws `InputError` at the first step that the grammar does not allow, or if the error is not there.
/// A finding that is no error rule's speaks of more than one state, so only its steps are checked.
Finding replay(const Machine& machine, const std::string& rule, const Trace& trace, const Limits& limits = {},
               bool is_error_rule = true);

/// Follows a run of another semantics as far as this machine can: each step is the enabled one whose rule applications
/// are most like those of the model's step. It ends where none has any in common. The result has no `rule`.
Finding closest_run(const Machine& machine, const Trace& model, const Limits& limits);

}  // namespace graft

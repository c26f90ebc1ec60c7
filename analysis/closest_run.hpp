#pragma once

#include "engine/explore.hpp"

namespace graft {

/// Follows a run of another semantics as far as this machine can: each step is the enabled one whose rule applications
/// are most like those of the model's step. It ends where none has any in common. The result has no `rule`.
Finding closest_run(const Machine& machine, const Trace& model, const Limits& limits);

}  // namespace graft

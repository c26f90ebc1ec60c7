#pragma once

#include "analysis/narration.hpp"
#include "rules/grammar.hpp"

namespace graft::pi {

/// A run of one process: each step with the component that takes it, and the process at the end.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::pi

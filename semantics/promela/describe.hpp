#pragma once

#include "analysis/narration.hpp"

namespace graft::promela {

/// A line for each statement: its process, its place, its text and the variables that its step changes.
Narration describe(const Grammar& grammar, const Finding& finding);

}  // namespace graft::promela

#pragma once

#include "graft/rules/grammar.hpp"
#include "graft/semantics/scoop/scoop.hpp"

namespace graft::scoop {

/// Makes each rule whose output or label is observed leave that text as an `Event` of `scoop.events`.
void leave_events(Grammar& grammar, const Observed& observation);

}  // namespace graft::scoop

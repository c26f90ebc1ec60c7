#pragma once

#include "rules/grammar.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {

/// Makes each rule whose output or label is observed leave that text as an `Event` of `scoop.events`.
void leave_events(Grammar& grammar, const Observed& observation);

/// What the words of `--observe` ask for.
Observed observed_by(const std::vector<std::string>& words);

/// Picks the events out of the transitions of a model that imports `scoop.events`.
Observation observation_of(const Observed& observed);

}  // namespace graft::scoop

#pragma once

#include <functional>
#include <map>
#include <string>

#include "semantics/scoop/scoop.hpp"

/// How the shipped modules are adapted to one program and one question.
namespace graft::scoop {

/// Keeps `collect` away from all that an added error rule or condition could read.
void spare_observed_garbage(Grammar& grammar, const std::function<bool(const Rule&)>& is_shipped);

/// Skips the bookkeeping of library classes, such as a list's cursor, where the program cannot see its result.
void skip_dead_updates(HostGraph& start);

/// Makes each rule whose output or label is observed leave that text as an `Event` of `scoop.events`.
void leave_events(Grammar& grammar, const Observed& observation);

/// What the words of `--observe` ask for.
Observed observed_by(const std::vector<std::string>& words);

/// Picks the events out of the transitions of a model that imports `scoop.events`.
Observation observation_of(const Observed& observed);

using Parameters = std::map<std::string, std::string>;

/// Spells each `param` that lists classes or features as the rules search it: `fork,Table/waiter` becomes ` FORK TABLE
/// / WAITER /`.
Parameters spelt_for_rules(Parameters parameters);

/// Refuses a name that the program lacks, and a rule that is given nothing to watch: neither could ever match.
void check_names(const Parameters& parameters, const Reading& model, const HostGraph& program);

}  // namespace graft::scoop

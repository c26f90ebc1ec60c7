#pragma once

#include <set>
#include <string>

#include "engine/explore.hpp"

namespace graft {

/// What a machine can reach, without counts or traces.
struct Survey {
    StopReason stop = StopReason::complete;
    std::set<std::string> errors;
    std::set<std::string> outcomes;
};

/// For the many searches of a few states each, in which setting up `explore` would take most of the time.
Survey survey(const Machine& machine, const Limits& limits);
Survey survey_of(const Exploration& exploration);

}  // namespace graft

// Small searches that go breadth first on the caller's thread, and neither reduce nor hunt.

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

/// For many searches of a few states each, in which the traces of `explore` would take most of the time.
Survey survey(const Machine& machine, const Limits& limits);
Survey survey_of(const Exploration& exploration);

/// Visits what is reachable from one of the initial states, as `Simulator` numbers them.
Exploration explore_from(const Machine& machine, std::size_t initial, const Limits& limits);

enum class Goal : std::uint8_t { error, final_state };

struct GoalSearch {
    /// The keys of a shortest path, both ends included. Empty if no such state was found.
    std::vector<std::string> path;
    std::uint64_t states = 0;
    StopReason stop = StopReason::complete;  ///< Only a complete search shows that there is none.
};

/// Looks for the state of that kind that is nearest to the state with this key.
GoalSearch find_nearest(const Machine& machine, std::string_view key, Goal goal, const Limits& limits);

}  // namespace graft

#pragma once

#include "analysis/debug/session.hpp"

namespace graft {

enum class Goal : std::uint8_t { error, final_state };

struct GoalSearch {
    bool is_reached = false;
    std::uint64_t states = 0;
    StopReason stop = StopReason::complete;  ///< Only a complete search shows that the goal cannot be reached.
};

/// Searches breadth first from the session's state, which is not inside a recipe, and extends its run by a shortest
/// one to the goal.
GoalSearch go_to_nearest(Session& session, Goal goal, const Limits& limits);

}  // namespace graft

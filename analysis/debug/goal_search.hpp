#pragma once

#include "analysis/debug/session.hpp"
#include "engine/survey.hpp"

namespace graft {

/// Searches breadth first from the session's state, which is not inside a recipe, and extends its run by a shortest
/// one to the goal.
GoalSearch go_to_nearest(Session& session, Goal goal, const Limits& limits);

}  // namespace graft

#include "analysis/debug/goal_search.hpp"

#include <algorithm>
#include <cassert>

namespace graft {
namespace {

void take_step_to(Session& session, std::string_view key) {
    Simulator& simulator = session.simulator();
    const std::vector<Step> steps = simulator.steps();
    const auto step = std::ranges::find_if(steps, [&](const Step& each) {
        simulator.take(each.choice);
        const bool leads_there = simulator.key() == key;
        simulator.undo();
        return leads_there;
    });
    assert(step != steps.end());
    session.take({.step = *step});
}

}  // namespace

GoalSearch go_to_nearest(Session& session, Goal goal, const Limits& limits) {
    GoalSearch search = find_nearest(session.machine(), session.simulator().key(), goal, limits);
    for (std::size_t next = 1; next < search.path.size(); ++next) {
        take_step_to(session, search.path[next]);
    }
    return search;
}

}  // namespace graft

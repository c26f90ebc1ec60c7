#include "analysis/debug/goal_search.hpp"

#include <algorithm>
#include <cassert>

#include "engine/cursor.hpp"
#include "engine/watchdog.hpp"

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
    StateNumbering numbering(limits);
    std::vector<StateNumber> parents{0};
    std::optional<StateNumber> found;
    const std::optional<StopReason> stop = engine::until_stopped([&] {
        engine::Watchdog watchdog(limits);
        const std::unique_ptr<StateSpace> space = state_space(session.machine());
        const std::unique_ptr<Expander> expander = space->expander({}, watchdog);
        numbering.number(session.simulator().key());
        Expansions expanded;
        for (StateNumber state = 0; state < numbering.size(); ++state) {
            watchdog.tick();
            expanded.truncate(0);
            expander->expand(std::string(numbering.key(state)), Extent::all, expanded);
            if (expanded.stop) {
                throw Stopped(*expanded.stop);
            }
            if (goal == Goal::error ? !expanded.errors.empty() : expanded.states.front().is_final) {
                found = state;
                return;
            }
            for (std::size_t step = 0; step < expanded.steps.size(); ++step) {
                if (!expanded.steps[step].is_loop && numbering.number(expanded.key(step)) == parents.size()) {
                    parents.push_back(state);
                }
            }
        }
    });
    std::vector<StateNumber> path;
    for (StateNumber state = found.value_or(0); state != 0; state = parents[state]) {
        path.push_back(state);
    }
    std::for_each(path.rbegin(), path.rend(), [&](StateNumber state) { take_step_to(session, numbering.key(state)); });
    return {found.has_value(), numbering.size(), stop.value_or(StopReason::complete)};
}

}  // namespace graft

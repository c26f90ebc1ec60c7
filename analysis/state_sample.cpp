#include "analysis/state_sample.hpp"

#include <map>

#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"

namespace graft {
namespace {

constexpr double most_seconds_to_repeat = 10;

/// Whether a second search would find the same states, and the run to each can be replayed quickly.
bool is_worth_repeating(const Exploration& found) {
    const bool is_repeatable = found.complete() || found.stop == StopReason::max_depth ||
                               found.stop == StopReason::max_states || found.stop == StopReason::first_error;
    return is_repeatable && found.states > 0 && found.states <= StateSample::most_states &&
           found.transitions <= StateSample::most_transitions &&
           found.seconds * static_cast<double>(found.depth + 1) < most_seconds_to_repeat;
}

std::optional<StateSample> repeated_search(const Machine& machine, const Exploration& found, const Limits& limits) {
    StateSample sample;
    std::map<std::string, StateNumber> number_of_key;
    std::vector<std::string> target_keys;
    // A search knows nodes by number only, so labels are read by replaying the run to each state.
    Simulator simulator(machine, limits);
    const auto record = [&](const StateView& state, bool is_open) {
        sample.states.push_back(
            {state.number, state.trace(), state.is_final, is_open, {state.errors.begin(), state.errors.end()}});
        const Trace& trace = sample.states.back().trace;
        simulator.restart(trace.initial);
        for (const Step& step : trace.steps) {
            simulator.take(step.choice);
        }
        number_of_key[simulator.key()] = state.number;
        for (std::size_t choice = 0; choice < state.transitions.size(); ++choice) {
            sample.transitions.push_back({state.number, simulator.take(choice).label});
            target_keys.push_back(simulator.key());
            simulator.undo();
        }
        return true;
    };
    ExploreOptions options{
        .threads = 1, .limits = limits, .stop_at_first_error = found.stop == StopReason::first_error};
    options.on_state = [&](const StateView& state) { return record(state, false); };
    options.on_open_state = [&](const StateView& state) { record(state, true); };
    if (const Exploration again = explore(machine, options); again.states != found.states || again.stop != found.stop) {
        return {};
    }
    for (std::size_t index = 0; index < target_keys.size(); ++index) {
        sample.transitions[index].target = number_of_key.at(target_keys[index]);
    }
    return sample;
}

}  // namespace

std::optional<StateSample> sample_states(const Machine& machine, const Exploration& found, const Limits& limits) {
    std::optional<StateSample> sample;
    if (is_worth_repeating(found)) {
        engine::until_stopped([&] { sample = repeated_search(machine, found, limits); });
    }
    return sample;
}

}  // namespace graft

#include "analysis/state_sample.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"

namespace graft {
namespace {

constexpr double most_seconds_to_repeat = 10;
constexpr double most_seconds_for_runs = 1;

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
            sample.transitions.push_back({state.number, simulator.take(choice)});
            target_keys.push_back(simulator.key());
            simulator.undo();
        }
        return true;
    };
    // A reduced search has counted only some of the states.
    ExploreOptions options{.threads = 1,
                           .limits = limits,
                           .stop_at_first_error = !found.is_reduced && found.stop == StopReason::first_error};
    options.limits.max_states = std::min(limits.max_states.value_or(UINT64_MAX), StateSample::most_states + 1);
    options.on_state = [&](const StateView& state) { return record(state, false); };
    options.on_open_state = [&](const StateView& state) { record(state, true); };
    const Exploration again = explore(machine, options);
    if (found.is_reduced ? !again.complete() || !is_worth_repeating(again)
                         : again.states != found.states || again.stop != found.stop) {
        return {};
    }
    for (std::size_t index = 0; index < target_keys.size(); ++index) {
        sample.transitions[index].target = number_of_key.at(target_keys[index]);
    }
    return sample;
}

/// Adds each state as soon as it has it, since a limit may end it at any time.
void sample_by_random_runs(const Machine& machine, bool seeks_final, const Limits& limits,
                           std::optional<StateSample>& sample) {
    constexpr std::size_t most_runs = 12;
    constexpr std::size_t most_final_states = 4;
    constexpr std::size_t longest_run = 5000;
    Simulator simulator(machine, limits);
    std::set<std::string> keys;
    const auto add = [&](Trace trace) {
        if (keys.insert(simulator.key()).second) {
            StateSample::State state{static_cast<StateNumber>(keys.size() - 1), std::move(trace), simulator.is_final()};
            std::ranges::transform(simulator.errors(), std::back_inserter(state.errors), &Application::rule);
            (sample ? *sample : sample.emplace(StateSample{.is_whole = false})).states.push_back(std::move(state));
        }
    };
    add({});
    std::mt19937_64 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same input should give the same page.
    for (std::size_t run = 0; seeks_final && run < most_runs && keys.size() <= most_final_states; ++run) {
        simulator.restart();
        Trace trace;
        for (std::optional<Step> step;
             trace.steps.size() < longest_run && (step = simulator.take_random(random(), true));) {
            trace.steps.push_back({.choice = step->choice});
        }
        if (simulator.is_final()) {
            add(std::move(trace));
        }
    }
}

}  // namespace

std::optional<StateSample> sample_states(const Machine& machine, const Exploration& found, const Limits& limits) {
    std::optional<StateSample> sample;
    if (is_worth_repeating(found)) {
        engine::until_stopped([&] { sample = repeated_search(machine, found, limits); });
    }
    if (!sample && found.states > 0) {
        const Limits brief{.timeout = most_seconds_for_runs,
                           .max_recipe_steps = limits.max_recipe_steps,
                           .interrupt = limits.interrupt};
        engine::until_stopped(
            [&] { sample_by_random_runs(machine, found.final_states > 0 || !found.complete(), brief, sample); });
    }
    return sample;
}

}  // namespace graft

#include <fmt/core.h>

#include <set>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "engine/simulator.hpp"

namespace graft::cli {

Generated generate_by_formula(const CheckedSubject& checked, ExploreOptions options, Archive& archive) {
    if (archive.saves_state_space()) {
        const auto save = [&](const StateView& state, bool is_open) {
            archive.add_state(state.number, {state.depth == 0, is_open, state.is_final, false, state.errors},
                              state.transitions);
            return true;
        };
        options.on_state = [save](const StateView& state) { return save(state, false); };
        options.on_open_state = [save](const StateView& state) { save(state, true); };
    }
    const ProgressLine progress(options, "");
    // The states of a dive would have numbers of their own.
    temporal::Check check =
        temporal::check(checked.subject.machine, checked.plan, options, {.first_probe = UINT64_MAX});
    const temporal::Outcome& outcome = check.outcomes.front();
    Generated generated{std::move(check.run.exploration)};
    if (!outcome.holds) {
        generated.conclusion = "No verdict for " + outcome.text;
        return generated;
    }
    generated.exploration.stop = StopReason::observer;
    if (!outcome.evidence) {
        generated.conclusion = "No counterexample found for " + outcome.text;
        return generated;
    }

    const Trace& trace = outcome.evidence->path.trace;
    Simulator simulator(checked.subject.machine);
    simulator.restart(trace.initial);
    std::set<StateNumber> results;
    std::string names;
    for (std::size_t index = 0; index <= trace.steps.size(); ++index) {
        if (const StateNumber state = outcome.evidence->states[index]; results.insert(state).second) {
            names += fmt::format("{}s{}", index == 0 ? "" : ", ", state);
            archive.add_result(state, [&] { return simulator.graph(); });
        }
        if (index < trace.steps.size()) {
            simulator.take(trace.steps[index].choice);
        }
    }
    generated.results = results.size();
    generated.conclusion = fmt::format("{} is violated; counterexample: [{}]", outcome.text, names);
    return generated;
}

}  // namespace graft::cli

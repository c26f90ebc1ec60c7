#include <fmt/format.h>

#include <set>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "engine/simulator.hpp"

namespace graft::cli {

Generated generate_by_formula(const CheckedModel& checked, ExploreOptions options, SavedFiles& files) {
    if (files.saves_state_space()) {
        const auto save = [&](const StateView& state, bool is_open) {
            files.add_state(state.number, {state.depth == 0, is_open, state.is_final, false, state.errors},
                            state.transitions);
            return true;
        };
        options.on_state = [save](const StateView& state) { return save(state, false); };
        options.on_open_state = [save](const StateView& state) { save(state, true); };
    }
    const ProgressLine progress(options, "");
    // The states of a dive would have numbers of their own.
    temporal::Check check =
        temporal::check(checked.model.machine, checked.plan, progress.options, {.first_probe = UINT64_MAX});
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
    Simulator simulator(checked.model.machine);
    simulator.restart(trace.initial);
    std::set<StateNumber> results;
    std::vector<std::string> names;
    std::string path;
    for (std::size_t index = 0; index <= trace.steps.size(); ++index) {
        const StateNumber state = outcome.evidence->states[index];
        const bool starts_cycle =
            outcome.evidence->end != temporal::Evidence::End::open && index == outcome.evidence->prefix_steps;
        names.push_back(fmt::format("s{}", state));
        path += fmt::format("{}{}", starts_cycle ? "(cycle) " : "", names.back());
        if (results.insert(state).second) {
            files.add_result(state, [&] { return simulator.graph(); });
        }
        if (index < trace.steps.size()) {
            path += fmt::format(" --{}--> ", simulator.take(trace.steps[index].choice).label);
        }
    }
    generated.results = results.size();
    generated.conclusion =
        fmt::format("{} is violated; counterexample: [{}]\nPath: {}", outcome.text, fmt::join(names, ", "), path);
    return generated;
}

}  // namespace graft::cli

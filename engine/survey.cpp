#include "engine/survey.hpp"

#include <cassert>

#include "engine/search/sequential.hpp"
#include "engine/space/machine_space.hpp"

namespace graft {

Survey survey(const Machine& machine, const Limits& limits) {
    const engine::MachineSpace space(machine);
    const ExploreOptions options{.limits = limits};
    engine::SequentialSearch search(space, options);
    search.expand_all(search.start());
    const engine::Tally& tally = search.committer().own_tally();
    Survey result;
    for (engine::ErrorId error = 0; error < tally.per_error.size(); ++error) {
        if (tally.per_error[error].states != 0) {
            result.errors.insert(space.error_name(error));
        }
    }
    for (const auto& [outcome, found] : tally.per_outcome) {
        result.outcomes.insert(result.outcomes.end(), outcome);
    }
    const bool is_unsupported = result.errors.erase(std::string(unsupported_error)) != 0;
    const StopReason stop = search.committer().conclusion();
    result.stop = stop == StopReason::complete && is_unsupported ? StopReason::unsupported : stop;
    return result;
}

Survey survey_of(const Exploration& exploration) {
    Survey result{exploration.stop};
    for (const Finding& finding : exploration.errors) {
        result.errors.insert(finding.rule);
    }
    for (const Outcome& outcome : exploration.outcomes) {
        result.outcomes.insert(outcome.text);
    }
    return result;
}

Exploration explore_from(const Machine& machine, std::size_t initial, const Limits& limits) {
    const engine::MachineSpace space(machine);
    Expansions initial_states;
    space.expander({}, engine::Watchdog(limits))->add_initial_states(initial_states);
    assert(initial < initial_states.steps.size());
    const ExploreOptions options{.limits = limits};
    engine::SequentialSearch search(space, options);
    search.expand_all(search.start_at(initial_states.key(initial)));
    return search.finish();
}

GoalSearch find_nearest(const Machine& machine, std::string_view key, Goal goal, const Limits& limits) {
    const engine::MachineSpace space(machine);
    const ExploreOptions options{.limits = limits};
    engine::SequentialSearch search(space, options);
    const auto found = search.expand_all(search.start_at(key), [&](const engine::Batch& expanded) {
        return goal == Goal::error ? !expanded.errors.empty() : !expanded.stop && expanded.states.front().is_final;
    });
    const engine::Committer& committer = search.committer();
    return {found ? committer.group().path_to(found->state.id, committer.store()) : std::vector<std::string>(),
            committer.store().size(), committer.conclusion()};
}

}  // namespace graft

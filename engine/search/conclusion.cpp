#include "engine/search/conclusion.hpp"

#include "engine/hunt/shortening.hpp"

namespace graft::engine {

Finding finding_of(const Machine& machine, ErrorPath path, bool may_wander, const ExploreOptions& options) {
    const Limits limits = limits_for_replay(options.limits);
    // The searches that shorten a path give new nodes no numbers, so their keys would be others.
    const bool is_shortest =
        may_wander ? machine.program().numbered_types.empty() && shorten(path, machine, options.hunting, limits)
                   : options.order == SearchOrder::breadth_first;
    Execution run(machine, limits);
    return {.rule = machine.program().error_names[path.error],
            .states = 1,
            .trace = run.follow(views_of(path.keys), true, path.hints),
            .match = run.error(path.error),
            .graph = run.renderer().graph(),
            .is_shortest = is_shortest};
}

Exploration conclude(const StateSpace& space, const Tally& total, const ExploreOptions& options) {
    const Program& program = space.machine().program();
    Exploration result{.states = total.states(),
                       .open_states = total.states() - total.expanded,
                       .transitions = total.transitions(),
                       .final_states = total.final_states,
                       .error_states = total.error_states,
                       .states_per_depth = total.states_per_depth};
    while (!result.states_per_depth.empty() && result.states_per_depth.back() == 0) {
        result.states_per_depth.pop_back();
    }
    if (!result.states_per_depth.empty()) {
        result.initial_states = result.states_per_depth.front();
        result.depth = result.states_per_depth.size() - 1;
    }
    for (ActionId action = 0; action < total.per_action.size(); ++action) {
        if (total.per_action[action] != 0) {
            result.actions[program.action_name(action)] += total.per_action[action];
        }
        if (total.unfinished_actions.contains(action) && program.grammar.settings.strict) {
            result.warnings.push_back("a final state is final only because " + program.action_name(action) +
                                      " starts there and cannot finish");
        }
        if (total.endless_actions.contains(action) && !program.grammar.settings.strict) {
            result.warnings.push_back("recipe " + program.action_name(action) +
                                      " can run for ever; as in GROOVE, such a run counts as a failure");
        }
    }
    for (ErrorId error = 0; error < total.per_error.size(); ++error) {
        if (const Tally::Error& found = total.per_error[error]; found.states != 0) {
            Finding& finding = result.errors.emplace_back(finding_of(
                space.machine(), {error, space.machine_path(found.path)}, options.reduce.has_value(), options));
            finding.states = found.states;
            finding.messages = {found.messages.begin(), found.messages.end()};
        }
    }
    for (const auto& [outcome, found] : total.per_outcome) {
        const auto replay = [machine = space.machine(), path = space.machine_path(found.path), text = outcome,
                             limits = options.limits] {
            Execution run(machine, limits_for_replay(limits));
            return Finding{.rule = "outcome",
                           .states = 1,
                           .trace = run.follow(views_of(path)),
                           .match = {"outcome", text},
                           .graph = run.renderer().graph(),
                           .is_shortest = false};
        };
        result.outcomes.push_back({outcome, found.states, replay});
    }
    return result;
}

}  // namespace graft::engine

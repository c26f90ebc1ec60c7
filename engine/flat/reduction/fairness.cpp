#include "engine/flat/reduction/fairness.hpp"

#include "engine/program.hpp"
#include "engine/state_space.hpp"

namespace graft::engine {

void make_enablers_visible(FlatTransitions& transitions, const Program& program) {
    FieldSet shown;
    for (const FlatTransition& transition : transitions.all) {
        std::ranges::for_each(transition.commands, [&](CommandId id) { append(shown, transitions.command(id).shown); });
    }
    sort_distinct(shown);
    // The arguments of a recipe can come from any of its rules.
    const bool hides_names = std::ranges::any_of(program.grammar.procedures, [](const Procedure& procedure) {
        return procedure.kind == Procedure::Kind::recipe && !procedure.parameters.empty();
    });
    for (FlatTransition& transition : transitions.all) {
        const auto is_of_other_counter = [&](TransitionId other) {
            return !transitions[other].point || transitions[other].point->field != transition.point->field;
        };
        transition.is_visible |= hides_names || !transition.point || overlap(transition.writes, shown) ||
                                 std::ranges::any_of(transition.causes, [&](TriggerId trigger) {
                                     return std::ranges::any_of(transitions.waiting[trigger], is_of_other_counter);
                                 });
    }
}

void FairActionsByCounter::note(FieldId counter, const StepKind& kind) {
    const std::scoped_lock lock(mutex_);
    const std::string actions = actions_of_(kind);
    if (actions_.try_emplace(counter, actions).first->second != actions) {
        throw ReductionFailed("the steps of one process take different fair actions");
    }
}

}  // namespace graft::engine

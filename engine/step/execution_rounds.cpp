// The parts of `Execution` that go one rule at a time, also within a recipe.

#include <utility>

#include "engine/step/execution.hpp"

namespace graft::engine {

std::vector<ControlCall> Execution::calls_at(const ControlState& position) {
    const Program& program = machine_.program();
    Evaluator& evaluator = stepper_.workspace().evaluator;
    evaluator.load(position.variables());
    std::vector<ControlCall> calls;
    for (const ControlStep& step : position.location().steps) {
        ControlCall call{program.action_name(step.rule), program.action_name(step.action)};
        for (const ActionId procedure : step.procedures) {
            call.procedures.push_back(program.action_name(procedure));
        }
        for (const std::optional<TermId> input : step.rule_inputs) {
            call.arguments.push_back(input ? std::optional(renderer_.node_or_value(evaluator.value(*input)))
                                           : std::nullopt);
        }
        calls.push_back(std::move(call));
    }
    return calls;
}

ControlRound Execution::try_round(const ControlState& position, std::vector<Picked>& picked) {
    Workspace& workspace = stepper_.workspace();
    TransactionSearch transactions(workspace, nullptr);
    ControlRound round{.calls = calls_at(position),
                       .is_in_recipe = position.is_in_recipe(),
                       .is_in_transaction = position.transience() != 0};
    workspace.events.release({});
    workspace.match(position, {.with_variables = true});
    const WorkGraph::Mark mark = workspace.graph.mark();
    for (std::size_t index = 0; index < workspace.events.size(); ++index) {
        workspace.watchdog.tick();
        const Event event = workspace.events[index];
        const ControlStep& step = position.location().steps[event.call];
        Route route{{SavedEvent(workspace.events, event)}, position};
        workspace.apply(event, position, route.control);
        const bool in_recipe = position.is_in_recipe() || step.enters_recipe();
        const std::uint32_t lowest =
            transactions.run(route.control, in_recipe, {.first_end_only = true}).lowest_transience;
        workspace.graph.undo(mark);
        picked.push_back({picked.size(), step.action, {}, std::move(route)});
        round.steps.push_back({picked.back().position, event.call, apply(picked.back().route.moves.front()),
                               lowest <= position.transience(), lowest == 0});
        take_back(mark);
    }
    return round;
}

ControlRounds Execution::try_rounds(std::vector<Picked>& picked) {
    ControlRounds tried;
    ControlState position = stepper_.control();
    const WorkGraph::Mark mark = stepper_.workspace().graph.mark();
    try {
        while (position.location().status == Status::trial) {
            ControlRound& round = tried.rounds.emplace_back(try_round(position, picked));
            const bool success = std::ranges::any_of(round.steps, &RuleStep::succeeds);
            for (ControlState other = position; success;) {
                other.take_verdict(false);
                if (other.location().status != Status::trial) {
                    break;
                }
                std::ranges::move(calls_at(other), std::back_inserter(round.overruled));
            }
            position.take_verdict(success);
        }
    } catch (...) {
        take_back(mark);
        throw;
    }
    tried.leaves_recipes = !position.is_in_recipe();
    tried.leaves_transactions = position.transience() == 0;
    return tried;
}

ControlRounds Execution::rounds() {
    std::vector<Picked> picked;
    return try_rounds(picked);
}

RuleStep Execution::take_rule_step(std::size_t choice) {
    std::vector<Picked> picked;
    std::vector<RuleStep> steps;
    for (ControlRound& round : try_rounds(picked).rounds) {
        std::ranges::move(round.steps, std::back_inserter(steps));
    }
    Route& route = picked.at(choice).route;
    history_.push_back({committed_.size() + stepper_.workspace().graph.mark(),
                        std::exchange(stepper_.control(), route.control), applications_});
    apply(route.moves.front());
    return std::move(steps[choice]);
}

std::size_t Execution::first_rule_step(std::size_t choice) {
    std::optional<SavedEvent> first;
    std::size_t call = 0;
    ActionId action = 0;
    take([&](const Successor& successor, std::size_t position) {
        if (position == choice) {
            first.emplace(stepper_.workspace().events, *successor.first_event);
            call = successor.first_event->call;
            action = successor.action;
        }
        return false;
    });
    std::vector<Picked> picked;
    for (const ControlRound& round : try_rounds(picked).rounds) {
        for (const RuleStep& step : round.steps) {
            const SavedEvent& move = picked[step.choice].route.moves.front();
            if (first && !round.is_in_recipe && step.call == call && picked[step.choice].action == action &&
                move.rule == first->rule && move.records == first->records) {
                return step.choice;
            }
        }
    }
    throw std::out_of_range("there is no step " + std::to_string(choice));
}

}  // namespace graft::engine

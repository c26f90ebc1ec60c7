#include "engine/step/execution.hpp"

#include <utility>

#include "engine/step/numbering.hpp"

namespace graft::engine {
namespace {

template <typename Outcome>
Outcome reached(std::optional<Outcome> outcome) {
    if (!outcome) {
        throw InputError(
            {}, "a trace cannot be replayed: the result of a confluent procedure depends on the order of its steps");
    }
    return std::move(*outcome);
}

}  // namespace

/// Copies the transitions that a choice accepts: the first, or all.
class Execution::Picker : public SuccessorSink {
public:
    Picker(const EventStack& events, const Choice& choice, bool wants_all = false)
        : events_(events), choice_(choice), wants_all_(wants_all) {}

    bool accept(const Successor& successor) override {
        const std::size_t position = seen_++;
        if (!choice_(successor, position)) {
            return true;
        }
        Route route{{}, *successor.control};
        if (successor.first_event != nullptr) {
            route.moves.emplace_back(events_, *successor.first_event);
        }
        if (const Route* rest = successor.rest_of_recipe) {
            route.moves.insert(route.moves.end(), rest->moves.begin(), rest->moves.end());
        }
        picked.push_back(
            {position, successor.action, {successor.arguments.begin(), successor.arguments.end()}, std::move(route)});
        return wants_all_;
    }

    std::vector<Picked> picked;

private:
    const EventStack& events_;
    const Choice& choice_;
    bool wants_all_;
    std::size_t seen_ = 0;
};

Execution::Execution(Machine machine, const Limits& limits)
    : machine_(std::move(machine)),
      stepper_(machine_.program(), Watchdog(limits), nullptr),
      renderer_(stepper_.workspace()) {}

std::optional<std::size_t> Execution::restart(const Choice& choice, const Stepper::Mode& mode) {
    Picker picker(stepper_.workspace().events, choice);
    stepper_.find_initial_states(picker, mode);
    renderer_.forget_names(0);
    renderer_.name_new_nodes();
    if (!picker.picked.empty()) {
        apply(picker.picked.front());
        stepper_.control() = picker.picked.front().route.control;
        number_new_nodes(stepper_.workspace(), stepper_.control());
    }
    stepper_.workspace().graph.commit();
    history_.clear();
    return picker.picked.empty() ? std::nullopt : std::optional(picker.picked.front().position);
}

void Execution::expand(SuccessorSink& sink, const Stepper::Mode& mode) {
    WorkGraph& graph = stepper_.workspace().graph;
    const WorkGraph::Mark mark = graph.mark();
    try {
        stepper_.expand(sink, mode);
    } catch (...) {
        graph.undo(mark);
        throw;
    }
}

std::optional<Step> Execution::take(const Choice& choice, const Stepper::Mode& mode) {
    Picker picker(stepper_.workspace().events, choice);
    expand(picker, mode);
    if (picker.picked.empty()) {
        return {};
    }
    stepper_.workspace().graph.commit();
    stepper_.workspace().matcher.failure.reset();
    history_.assign(1, {0, std::exchange(stepper_.control(), picker.picked.front().route.control)});
    Step step = apply(picker.picked.front());
    number_new_nodes(stepper_.workspace(), stepper_.control());
    return step;
}

void Execution::undo() {
    if (!history_.empty()) {
        take_back(history_.back().mark);
        stepper_.control() = history_.back().control;
        history_.pop_back();
    }
}

void Execution::take_back(WorkGraph::Mark mark) {
    WorkGraph& graph = stepper_.workspace().graph;
    graph.undo(mark);
    renderer_.forget_names(graph.node_bound());
}

Application Execution::apply(SavedEvent& move) {
    Rewriter& rewriter = stepper_.workspace().rewriter;
    rewriter.apply(*move.rule, move.records);
    renderer_.name_new_nodes();
    for (const CreatedNode& node : machine_.grammar().rules[move.rule->rule].top.created_nodes) {
        move.variables[node.variable] = rewriter.operand(nullptr, ~static_cast<Slot>(node.variable));
    }
    return renderer_.application(move.rule->rule, move.variables);
}

Step Execution::apply(Picked& picked) {
    const Program& program = machine_.program();
    Step step{.choice = picked.position};
    for (SavedEvent& move : picked.route.moves) {
        step.applications.push_back(apply(move));
    }
    if (!picked.route.moves.empty()) {
        const SavedEvent& first = picked.route.moves.front();
        step.action = program.action_name(picked.action);
        step.label = renderer_.label(picked.action, first.rule->rule, first.variables, picked.arguments);
    }
    return step;
}

std::vector<Step> Execution::steps() {
    WorkGraph& graph = stepper_.workspace().graph;
    const Choice all = [](const Successor&, std::size_t) { return true; };
    Picker picker(stepper_.workspace().events, all, true);
    expand(picker, keyless);
    std::vector<Step> steps;
    for (Picked& picked : picker.picked) {
        stepper_.workspace().watchdog.tick();
        const WorkGraph::Mark mark = graph.mark();
        steps.push_back(apply(picked));
        take_back(mark);
    }
    return steps;
}

const StateReport& Execution::report() {
    take([](const Successor&, std::size_t) { return false; }, {.with_keys = false});
    return stepper_.report();
}

std::vector<Application> Execution::errors() {
    std::vector<Application> errors;
    std::set<ErrorId> seen;
    for (const StateError& error : report().errors) {
        if (seen.insert(error.error).second) {
            errors.push_back(renderer_.application(error));
        }
    }
    return errors;
}

Application Execution::error(ErrorId id) {
    const std::vector<StateError>& errors = stepper_.report().errors;
    const auto find = [&] { return std::ranges::find(errors, id, &StateError::error); };
    stepper_.inspect();
    if (find() == errors.end()) {
        // The search may have stopped in this state too, after it had seen the error.
        until_stopped([&] {
            take([](const Successor&, std::size_t) { return false; }, {.with_keys = false, .wanted_error = id});
        });
    }
    if (find() == errors.end()) {
        // The undefined operation of the error `arithmetic` can also be in an atom of a formula.
        Workspace& workspace = stepper_.workspace();
        for (const auto& [rule, plan] : workspace.program.watched) {
            workspace.matcher.find(plan, {.first_only = false});
        }
        stepper_.inspect();
    }
    return renderer_.application(errors.at(static_cast<std::size_t>(find() - errors.begin())));
}

Trace Execution::follow(std::span<const std::string_view> keys, bool with_applications) {
    const auto to = [](std::string_view key) {
        return [key](const Successor& successor, std::size_t) { return !successor.is_loop && successor.key == key; };
    };
    Trace trace{.initial = reached(restart(to(keys.front()), keyed))};
    trace.steps.reserve(keys.size() - 1);
    for (const std::string_view key : keys.subspan(1)) {
        trace.steps.push_back(follow_step(to(key)));
        if (!with_applications) {
            trace.steps.back().applications = std::vector<Application>();
        }
    }
    return trace;
}

Step Execution::follow_step(const Choice& choice) {
    return reached(take(choice, keyed));
}

}  // namespace graft::engine

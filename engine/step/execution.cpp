#include "engine/step/execution.hpp"

#include <random>
#include <utility>

#include "engine/step/numbering.hpp"
#include "rules/model/traversal.hpp"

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

/// With fewer events, a step's position costs little.
constexpr std::size_t fewest_events_for_direct_choice = 8;
/// An application takes most of a kilobyte, and a recipe may have hundreds. After so many, steps are abridged.
constexpr std::uint64_t most_applications_in_full = 20'000;

bool texts_read_graph(const Grammar& grammar) {
    bool has_call = false;
    const auto scan = [&](const Template& text) {
        for (const Expression& part : text) {
            for_each_subterm(part, [&](const Expression& term) { has_call |= term.is_call(); });
        }
    };
    for (const Rule& rule : grammar.rules) {
        scan(rule.label);
        scan(rule.output);
    }
    return has_call;
}

}  // namespace

/// Copies the transitions that a choice accepts: the first, or all.
class Execution::Picker : public SuccessorSink {
public:
    Picker(Execution& run, const Choice& choice, bool wants_all = false)
        : run_(run), choice_(choice), wants_all_(wants_all) {}

    bool accept(const Successor& successor) override {
        const std::size_t position = seen_++;
        if (!choice_(successor, position)) {
            return true;
        }
        picked.push_back(run_.pick(successor, position));
        return wants_all_;
    }

    std::vector<Picked> picked;

private:
    Execution& run_;
    const Choice& choice_;
    bool wants_all_;
    std::size_t seen_ = 0;
};

/// Tries the events of a state's first position in an order of its own, and copies the first result that is wanted.
class Execution::DirectPicker : public SuccessorSink, public EventChooser {
public:
    /// Gets the events' positions in order, and may drop some.
    using Arrange = std::function<void(std::vector<std::uint32_t>&)>;

    /// The choice is told the successor's position among the results of its event.
    DirectPicker(Execution& run, Arrange arrange, Choice choice)
        : run_(run), arrange_(std::move(arrange)), choice_(std::move(choice)) {}

    std::span<const std::uint32_t> choose(Workspace& workspace, std::size_t first) override {
        const std::size_t count = workspace.events.size() - first;
        if (std::exchange(has_chosen_, true) || count < fewest_events_for_direct_choice) {
            return {};
        }
        // The type graph has been tested, so the last step's edits are not needed any more.
        run_.commit();
        mark = 0;
        first_created_ = workspace.graph.node_bound();
        for (std::uint32_t index = 0; index < count; ++index) {
            beginnings_.push_back(workspace.events[first + index].begin);
            order_.push_back(index);
        }
        arrange_(order_);
        return order_;
    }

    bool accept(const Successor& successor) override {
        if (successor.is_condition) {
            return true;
        }
        const auto event = static_cast<std::size_t>(std::ranges::find(beginnings_, successor.first_event->begin) -
                                                    beginnings_.begin());
        result_ = std::exchange(event_, event) == event ? result_ + 1 : 0;
        if (!choice_(successor, result_)) {
            return true;
        }
        picked = run_.pick(successor, direct_choice * (1 + result_) + event);
        picked->route.moves.front().first_created = first_created_;
        return false;
    }

    std::optional<Picked> picked;
    WorkGraph::Mark mark = 0;  ///< Of the state's own graph.

private:
    Execution& run_;
    Arrange arrange_;
    Choice choice_;
    bool has_chosen_ = false;
    NodeId first_created_ = 0;
    std::vector<std::size_t> beginnings_;
    std::vector<std::uint32_t> order_;
    std::optional<std::size_t> event_;
    std::size_t result_ = 0;
};

Execution::Execution(Machine machine, const Limits& limits)
    : machine_(std::move(machine)),
      stepper_(machine_.program(), Watchdog(limits), nullptr),
      renderer_(stepper_.workspace()),
      texts_read_graph_(texts_read_graph(machine_.grammar())) {}

Execution::Picked Execution::pick(const Successor& successor, std::size_t position) {
    const Route* const rest = successor.rest_of_recipe;
    Route route{{}, *successor.control};
    route.moves.reserve(1 + (rest != nullptr ? rest->moves.size() : 0));
    if (successor.first_event != nullptr) {
        route.moves.emplace_back(stepper_.workspace().events, *successor.first_event);
    }
    if (rest != nullptr) {
        route.moves.insert(route.moves.end(), rest->moves.begin(), rest->moves.end());
    }
    return {position,
            successor.action,
            {successor.arguments.begin(), successor.arguments.end()},
            std::move(route),
            successor.is_in_graph};
}

std::optional<std::size_t> Execution::restart(const Choice& choice, const Stepper::Mode& mode) {
    Picker picker(*this, choice);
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
    committed_.clear();
    applications_ = 0;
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
    Picker picker(*this, choice);
    expand(picker, mode);
    if (picker.picked.empty()) {
        return {};
    }
    commit();
    return go_along(picker.picked.front());
}

void Execution::commit() {
    WorkGraph& graph = stepper_.workspace().graph;
    if (keeps_history_) {
        std::ranges::copy(graph.edits_since(0), std::back_inserter(committed_));
    } else {
        history_.clear();
    }
    graph.commit();
}

Step Execution::go_along(Picked& picked) {
    stepper_.workspace().matcher.failure.reset();
    history_.push_back({committed_.size(), std::exchange(stepper_.control(), picked.route.control), applications_});
    Step step = apply(picked, applications_ > most_applications_in_full && !texts_read_graph_);
    applications_ += picked.route.moves.size();
    number_new_nodes(stepper_.workspace(), stepper_.control());
    return step;
}

std::optional<Step> Execution::take_directly(DirectPicker& picker, bool with_keys) {
    const Program& program = machine_.program();
    const ControlState& control = stepper_.control();
    const Location& location = control.location();
    // If the position's success led to further steps, or inputs read the graph, it would matter what else is tried.
    const auto is_recipe = [&](const ControlStep& step) {
        return step.enters_recipe() && (step.recipe_inputs.empty() || program.code.functions.empty());
    };
    if (location.status != Status::trial || !location.ends_on_success || control.transience() != 0 ||
        control.is_in_recipe() || program.checks_confluence || !std::ranges::all_of(location.steps, is_recipe)) {
        return {};
    }
    WorkGraph& graph = stepper_.workspace().graph;
    picker.mark = graph.mark();
    try {
        stepper_.expand(picker, {.with_keys = with_keys,
                                 .with_details = true,
                                 .with_routes = true,
                                 .chooser = &picker,
                                 .may_stay = !texts_read_graph_});
    } catch (...) {
        graph.undo(picker.mark);
        throw;
    }
    return picker.picked ? std::optional(go_along(*picker.picked)) : std::nullopt;
}

std::optional<Step> Execution::take_directly(std::size_t choice) {
    const auto only_that_event = [&](std::vector<std::uint32_t>& order) {
        std::erase_if(order, [&](std::uint32_t event) { return event != choice % direct_choice; });
    };
    DirectPicker picker(*this, only_that_event,
                        [&](const Successor&, std::size_t result) { return 1 + result == choice / direct_choice; });
    return take_directly(picker, false);
}

std::optional<Step> Execution::take_directly_at_random(std::uint64_t seed) {
    std::minstd_rand random(static_cast<std::uint32_t>(scatter(seed)));
    const StateReport& report = stepper_.report();
    const auto shuffle = [&](std::vector<std::uint32_t>& order) { std::ranges::shuffle(order, random); };
    DirectPicker picker(*this, shuffle, [&](const Successor& successor, std::size_t result) {
        return report.errors.empty() && !report.endless_action && !stepper_.workspace().matcher.failure &&
               result == seed % successor.results;
    });
    return take_directly(picker, false);
}

void Execution::undo() {
    if (history_.empty()) {
        return;
    }
    const Earlier& earlier = history_.back();
    if (earlier.edits < committed_.size()) {
        stepper_.workspace().graph.undo_committed(std::span(committed_).subspan(earlier.edits));
        stepper_.workspace().was_well_typed = false;
        committed_.resize(earlier.edits);
    }
    take_back(earlier.edits - committed_.size());
    stepper_.control() = earlier.control;
    applications_ = earlier.applications;
    history_.pop_back();
}

void Execution::take_back(WorkGraph::Mark mark) {
    WorkGraph& graph = stepper_.workspace().graph;
    graph.undo(mark);
    renderer_.forget_names(graph.node_bound());
}

void Execution::rewrite(SavedEvent& move) {
    move.first_created = stepper_.workspace().graph.node_bound();
    stepper_.workspace().rewriter.apply(*move.rule, move.records);
}

Application Execution::render(SavedEvent& move) {
    renderer_.name_new_nodes();
    NodeId created = move.first_created;  // The top level's nodes are created first.
    for (const CreatedNode& node : machine_.grammar().rules[move.rule->rule].top.created_nodes) {
        move.variables[node.variable] = created++;
    }
    return renderer_.application(move.rule->rule, move.variables);
}

Application Execution::apply(SavedEvent& move) {
    rewrite(move);
    return render(move);
}

/// The first, those with words of their own and the one before each, and those that leave a new node behind.
bool Execution::is_worth_listing(std::span<const SavedEvent> moves, std::size_t index) {
    const auto rule_of = [&](std::size_t move) -> const Rule& {
        return machine_.grammar().rules[moves[move].rule->rule];
    };
    const auto has_words = [&](std::size_t move) {
        return move < moves.size() && (!rule_of(move).label.empty() || !rule_of(move).output.empty());
    };
    const WorkGraph& graph = stepper_.workspace().graph;
    bool leaves_node = false;
    for (NodeId node = 0; node < rule_of(index).top.created_nodes.size(); ++node) {
        leaves_node |= graph.is_alive(moves[index].first_created + node);
    }
    return index == 0 || leaves_node || has_words(index) || has_words(index + 1);
}

Step Execution::apply(Picked& picked, bool is_abridged) {
    const Program& program = machine_.program();
    std::vector<SavedEvent>& moves = picked.route.moves;
    if (is_abridged && !std::exchange(picked.is_applied, true)) {
        std::ranges::for_each(moves, [&](SavedEvent& move) { rewrite(move); });
    }
    Step step{.choice = picked.position};
    for (std::size_t index = 0; index < moves.size(); ++index) {
        if (!is_abridged || is_worth_listing(moves, index)) {
            step.applications.push_back(picked.is_applied ? render(moves[index]) : apply(moves[index]));
        }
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
    Picker picker(*this, all, true);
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

Trace Execution::follow(std::span<const std::string_view> keys, bool with_applications, const EventHints& hints) {
    const auto to = [](std::string_view key) {
        return [key](const Successor& successor, std::size_t) { return !successor.is_loop && successor.key == key; };
    };
    Trace trace{.initial = reached(restart(to(keys.front()), keyed))};
    trace.steps.reserve(keys.size() - 1);
    for (const std::string_view key : keys.subspan(1)) {
        std::optional<Step> step;
        if (const std::optional<std::uint32_t> hint = hints.event_to(key)) {
            const auto hint_first = [&](std::vector<std::uint32_t>& order) {
                std::swap(order.front(), order[*hint < order.size() ? *hint : 0]);
            };
            DirectPicker picker(*this, hint_first, to(key));
            step = take_directly(picker, true);
            // Among plain rules, the event's position is likely the step's, and the others need no key.
            const Choice is_hinted = [&](const Successor& successor, std::size_t position) {
                return position == *hint && !successor.is_loop && stepper_.workspace().key(*successor.control) == key;
            };
            if (!step && machine_.program().automaton->sites.empty()) {
                step = take(is_hinted);
            }
        }
        trace.steps.push_back(step ? std::move(*step) : follow_step(to(key)));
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

#include "engine/step/stepper.hpp"

#include <set>

#include "rules/operators.hpp"

namespace graft::engine {

Stepper::Stepper(const Program& program, const Watchdog& watchdog, RecipeMemo* memo)
    : program_(program),
      workspace_(program, watchdog),
      transactions_(workspace_, memo),
      control_(*program.automaton),
      position_(control_),
      target_(control_) {}

void Stepper::load(std::string_view key) {
    report_.errors.clear();
    workspace_.matcher.failure.reset();
    workspace_.rewriter.is_irreversible = false;
    is_from_tree_ = workspace_.tree && StateTree::is_tree_key(key);
    if (is_from_tree_) [[unlikely]] {
        load_tree(key);
    } else {
        workspace_.was_well_typed = program_.has_well_typed_base;
        is_symmetric_ = workspace_.codec.read(key, control_) && program_.optimisations.match_orbits;
    }
    well_typed_at_.reset();
    workspace_.clock.lap(&PhaseTimes::decode);
}

void Stepper::load_start() {
    workspace_.graph.load_start();
    workspace_.rewriter.is_irreversible = false;
    workspace_.matcher.failure.reset();

    workspace_.was_well_typed = false;
    control_.reset(program_.automaton->before_start.value_or(program_.automaton->start));
    is_symmetric_ = is_from_tree_ = false;
}

void Stepper::find_initial_states(SuccessorSink& sink, const Mode& mode) {
    load_start();
    if (!program_.automaton->before_start) {
        if (!workspace_.is_removed(0)) {
            sink.accept({.key = mode.with_keys ? workspace_.key(control_) : "", .control = &control_});
        }
        return;
    }
    sink_ = &sink;
    mode_ = mode;
    restart_ = program_.automaton->start;
    report_ = {};
    walk_positions();
    if (workspace_.matcher.failure) {
        throw InputError({}, "in the initial recipe, " + describe(*workspace_.matcher.failure));
    }
    if (order_dependent_action_) {
        throw InputError({}, "the result of the initial recipe " + *program_.grammar.initial_recipe +
                                 " depends on the order of the steps of a confluent procedure");
    }
    if (report_.endless_action && program_.grammar.settings.strict) {
        throw InputError({}, "the initial recipe " + *program_.grammar.initial_recipe + " can run for ever");
    }
    if (!has_step_) {
        throw InputError({}, "there is no initial state: the recipe " + *program_.grammar.initial_recipe +
                                 " has no result on the start graph");
    }
}

void Stepper::clear_report() {
    report_.is_final = false;
    report_.endless_action.reset();
    report_.diverges = false;
    report_.unfinished_action.reset();
    report_.outcome.reset();
    report_.errors.clear();
}

bool Stepper::inspect() {
    clear_report();
    workspace_.events.release({});
    workspace_.watchdog.tick();
    if (!program_.type_constraints.empty()) {
        if (const auto violation = workspace_.find_type_violation()) {
            report_.errors.push_back({.error = program_.error_named(type_error),
                                      .node = violation->node,
                                      .text = " " + std::string(violation->problem)});
            if (program_.grammar.settings.type_policy != Policy::report) {
                return false;
            }
        } else if (is_from_tree_) {
            well_typed_at_.emplace(workspace_.graph.epoch(), workspace_.graph.mark());
        }
    }
    // Under `report`, steps are also taken from ill-typed graphs.
    workspace_.was_well_typed = program_.grammar.settings.type_policy != Policy::report;
    bool goes_on = true;
    workspace_.try_rules(program_.errors, true, [&](ActionId rule, const Event* event) {
        goes_on &= event == nullptr || add_violation(rule, event);
    });
    add_arithmetic_error();
    return goes_on;
}

std::string Stepper::describe(const Matcher::Failure& failure) const {
    const auto [op, operands] = failure.operation;
    const auto text = [&](Word word) { return to_literal(workspace_.graph.values().value(word)); };
    if (op == Operator::call) {
        return program_.action_name(failure.rule) + " needs a value of " +
               workspace_.graph.values().string(operands[0]) + ", but the matches of one case give several";
    }
    const std::string symbol(name_of(op));
    return program_.action_name(failure.rule) + " needs " +
           (operands[1] == nothing ? symbol + "(" + text(operands[0]) + ")"
                                   : text(operands[0]) + " " + symbol + " " + text(operands[1])) +
           ", which is undefined or out of range";
}

void Stepper::add_arithmetic_error() {
    if (!workspace_.matcher.failure) [[likely]] {
        return;
    }
    const ErrorId error = program_.error_named(arithmetic_error);
    if (std::ranges::count(report_.errors, error, &StateError::error) == 0) {
        report_.errors.push_back({.error = error, .text = describe(*workspace_.matcher.failure)});
    }
    workspace_.matcher.failure.reset();
    report_.is_final = false;
    report_.outcome.reset();
}

bool Stepper::add_violation(ActionId rule, const Event* event) {
    const Rule& violated = program_.grammar.rules[rule];
    StateError& error =
        report_.errors.emplace_back(StateError{.error = program_.error_named(violated.name), .rule = rule});
    if (event != nullptr) {
        const std::span<const Word> variables = workspace_.events.variables(*event);
        error.variables.assign(variables.begin(), variables.end());
    } else {
        error.text = "the invariant " + violated.name + " does not hold";
    }
    return violated.policy == Policy::report;
}

void Stepper::expand(SuccessorSink& sink, const Mode& mode) {
    sink_ = &sink;
    mode_ = mode;
    restart_.reset();
    if (!inspect()) {
        return;
    }
    walk_positions();
    report_.is_final = !is_done_ && position_.location().status == Status::final;
    add_arithmetic_error();
    if (is_done_) {
        return;
    }
    if (order_dependent_action_) {
        report_.errors.push_back({.error = program_.error_named(confluence_error),
                                  .text = "the result of " + program_.action_name(*order_dependent_action_) +
                                          " depends on the order of the steps of a confluent procedure"});
    }
    if (report_.endless_action && program_.grammar.settings.strict) {
        report_.is_final = false;
        report_.errors.push_back({.error = program_.error_named(divergence_error),
                                  .text = program_.action_name(*report_.endless_action) + " can run for ever"});
    }
    if (!has_step_ && report_.errors.empty()) {
        add_errors_of_stuck_state();
        add_outcome();
        add_arithmetic_error();
        report_.unfinished_action = report_.is_final ? unfinished_action_ : std::nullopt;
    }
}

void Stepper::add_errors_of_stuck_state() {
    if (!report_.is_final && program_.grammar.settings.deadlock_policy != Policy::ignore) {
        report_.errors.push_back(
            {.error = program_.error_named(deadlock_error), .text = "the control program can neither go on nor end"});
    }
    workspace_.try_rules(program_.stuck_errors, true, [&](ActionId rule, const Event* event) {
        report_.is_final &= event == nullptr || add_violation(rule, event);
    });
}

void Stepper::add_outcome() {
    std::set<std::string> parts;
    workspace_.try_rules(program_.outcomes, true, [&](ActionId rule, const Event* event) {
        if (event != nullptr) {
            workspace_.evaluator.load(workspace_.events.variables(*event));
            std::string part;
            for (const TermId term : program_.texts[rule].label) {
                const Word word = workspace_.evaluator.value(term);
                part +=
                    tag_of(word) >= Tag::label || is_node(word) ? "?" : to_text(workspace_.graph.values().value(word));
            }
            parts.insert(std::move(part));
        }
    });
    for (const std::string& part : parts) {
        report_.outcome = report_.outcome ? *report_.outcome + "; " + part : part;
    }
}

/// Offers the steps of the state's control position. Their success or failure leads to another position, such as the
/// `else` of a `try`, whose steps are offered next.
void Stepper::walk_positions() {
    position_.restore(control_.summary(), control_.stack());
    has_step_ = is_done_ = has_stayed_ = false;
    unfinished_action_ = order_dependent_action_ = std::nullopt;
    // GROOVE tests no property inside an atomic block, although the states there count.
    if (position_.transience() != 0 && program_.grammar.settings.strict) {
        is_done_ = !test_properties(true);
    }
    for (bool has_tested = restart_.has_value(); !is_done_;) {
        if (!has_tested && position_.transience() == 0) {
            has_tested = true;
            is_done_ = !test_properties(false);
        }
        if (is_done_ || position_.location().status != Status::trial) {
            return;
        }
        if (!position_.is_in_recipe()) {
            position_.take_verdict(try_steps());
            continue;
        }
        // Steps inside a recipe belong to the transition that led here, and so do their undefined operations. They
        // need no trying if success and failure lead to the same position.
        const std::optional<Matcher::Failure> failure = workspace_.matcher.failure;
        position_.take_verdict(position_.location().on_success != position_.location().on_failure && try_steps());
        workspace_.matcher.failure = failure;
    }
}

bool Stepper::test_properties(bool is_in_transaction) {
    bool goes_on = true;
    workspace_.try_rules(program_.properties, true, [&](ActionId id, const Event* event) {
        const Rule& rule = program_.grammar.rules[id];
        if (event != nullptr && !is_done_ && !is_in_transaction) {
            offer_rule(*event, 1, true);
        }
        if (is_violation(rule, event != nullptr) && rule.policy != Policy::ignore &&
            !(is_in_transaction && rule.policy == Policy::remove)) {
            goes_on &= add_violation(id, event);
        }
    });
    return goes_on && !is_done_ && std::ranges::count(report_.errors, mode_.wanted_error, &StateError::error) == 0;
}

bool Stepper::try_steps() {
    const EventStack::Mark mark = workspace_.events.mark();
    const bool one_will_do = mode_.first_only && mode_.chooser == nullptr;
    const bool counts_twins = is_from_tree_ && may_weigh() && !mode_.first_only && mode_.chooser == nullptr &&
                              std::none_of(position_.stack().data(), position_.variables().data(), is_node);
    workspace_.match(position_, {.first_only = one_will_do,
                                 .with_variables = mode_.with_details,
                                 .resumes_scans = one_will_do,
                                 .counts_twins = counts_twins});
    bool success = try_events(mark.events);
    if (one_will_do && !is_done_ && workspace_.events.size() != mark.events) {
        workspace_.events.release(mark);
        workspace_.match(position_, {.with_variables = mode_.with_details});
        success = try_events(mark.events);
    }
    workspace_.events.release(mark);
    return success;
}

std::span<const std::uint32_t> Stepper::weigh_events(std::size_t first) {
    // Nothing says whether a large graph has symmetries, and finding them costs its size.
    constexpr std::size_t nodes_per_event = 16;
    const std::size_t count = workspace_.events.size() - first;
    if (is_from_tree_ && !workspace_.suspects_symmetry &&
        count * nodes_per_event < workspace_.graph.mobile_node_count()) {
        return {};
    }
    const std::span<const std::uint32_t> weights = orbits_.weigh(workspace_, control_, first);
    workspace_.suspects_symmetry = is_from_tree_ && std::ranges::count(weights, 0) != 0;
    workspace_.clock.lap(&PhaseTimes::canonise);
    return weights;
}

bool Stepper::try_events(std::size_t first) {
    std::span<const std::uint32_t> chosen;
    std::span<const std::uint32_t> weights;
    std::size_t count = workspace_.events.size() - first;
    if (mode_.chooser != nullptr) {
        chosen = mode_.chooser->choose(workspace_, first);
        count = chosen.size();
    } else {
        if (may_weigh() && count >= MatchOrbits::fewest_events) {
            weights = weigh_events(first);
        }
        if (is_from_tree_ && mode_.with_keys && count > 1) [[unlikely]] {
            chosen = order_events(first, weights);
            count = chosen.size();
        }
    }
    bool success = false;
    for (std::size_t turn = 0; turn < count && !is_done_; ++turn) {
        if (const std::size_t index = chosen.empty() ? turn : chosen[turn]; weights.empty() || weights[index] != 0) {
            const Event event = workspace_.events[first + index];
            const WorkGraph::Mark mark = workspace_.graph.mark();
            const bool abandons = is_from_tree_ && turn + 1 == count && is_large_last_step(event);
            workspace_.rewriter.is_irreversible = abandons;
            success |= try_event(event, weights.empty() ? event.weight : weights[index]);
            if (!has_stayed_ && !abandons) {
                workspace_.graph.undo(mark);
            }
        }
    }
    workspace_.clock.lap(&PhaseTimes::apply);
    return success;
}

bool Stepper::try_event(const Event& event, std::uint32_t weight) {
    workspace_.watchdog.tick_for(event.end - event.begin);
    const ControlStep& step = position_.location().steps[event.call];
    const WorkGraph::Mark before = workspace_.graph.mark();
    workspace_.apply(event, position_, target_);
    if (mode_.with_details) {  // Looking ahead applies other events, so read what this one created first.
        arguments_.clear();
        for (const Slot parameter : workspace_.events.rule_code(event).parameters) {
            arguments_.push_back(workspace_.rewriter.operand(workspace_.events.top_record(event).data(), parameter));
        }
    }
    const bool in_recipe = position_.is_in_recipe() || step.enters_recipe();
    if (!in_recipe && target_.transience() == 0) {
        if (workspace_.is_removed(0)) {
            return false;
        }
        offer_rule(event, weight, false);
        return true;
    }

    const TransactionSearch::Outcome outcome = transactions_.run(
        target_, in_recipe, {mode_.with_routes, mode_.first_only, restart_, mode_.may_stay && in_recipe});
    // The steps from a state in which a recipe may end, or go on, belong to the transitions that led here.
    if (!position_.is_in_recipe()) {
        if (outcome.diverges && in_recipe && !report_.endless_action) {
            report_.endless_action = step.action;
        }
        report_.diverges |= in_recipe ? outcome.diverges : outcome.is_cyclic && outcome.lowest_transience != 0;
        if (outcome.depends_on_order) {
            order_dependent_action_ = step.action;
        }
        if (outcome.lowest_transience != 0 && !outcome.diverges &&
            (outcome.has_changed_graph || workspace_.graph.mark() != before)) {
            unfinished_action_ = step.action;
        }
        if (in_recipe) {
            offer_recipe(event, weight);
        } else if (outcome.lowest_transience == 0) {
            offer_rule(event, weight, false);
        }
    }
    return outcome.lowest_transience <= position_.transience();
}

void Stepper::offer_rule(const Event& event, std::uint32_t weight, bool is_condition) {
    const RuleCode& rule = workspace_.events.rule_code(event);
    if (is_condition && mode_.with_details) {
        arguments_.clear();
        for (const Slot parameter : rule.parameters) {
            arguments_.push_back(workspace_.events.top_record(event)[static_cast<std::size_t>(parameter)]);
        }
    }
    // In GROOVE, a condition that is tested only after a transaction has ended leads to a state that is past that end.
    const bool is_loop = is_condition && (control_.transience() == 0 || program_.grammar.settings.strict);
    const ControlState& after = is_loop ? control_ : (is_condition ? position_ : target_);
    offer({.action = rule.rule,
           .key = mode_.with_keys && !is_loop ? workspace_.key(after) : "",
           .is_condition = is_condition,
           .is_loop = is_loop,
           .weight = weight,
           .control = &after,
           .is_in_graph = mode_.may_stay && !is_condition},
          event);
}

void Stepper::offer_recipe(const Event& event, std::uint32_t weight) {
    const ControlStep& step = position_.location().steps[event.call];
    for (const TransactionSearch::End& end : transactions_.ends()) {
        if (mode_.with_details) {
            const Procedure& recipe = program_.grammar.procedures[step.action - program_.grammar.rules.size()];
            workspace_.evaluator.load(position_.variables());
            arguments_.clear();
            for (std::size_t index = 0, result = 0; index < recipe.parameters.size(); ++index) {
                const std::optional<TermId> input = step.recipe_inputs[index];
                const bool is_result =
                    recipe.parameters[index].direction == Direction::out && result < end.results.size();
                arguments_.push_back(is_result ? end.results[result++]
                                               : (input ? workspace_.evaluator.value(*input) : nothing));
            }
        }
        if (!is_done_) {
            offer({.action = step.action,
                   .key = transactions_.has_stayed() && mode_.with_keys ? workspace_.key(end.route->control) : end.key,
                   .weight = weight,
                   .results = static_cast<std::uint32_t>(transactions_.ends().size()),
                   .rest_of_recipe = end.route,
                   .control = end.route != nullptr ? &end.route->control : nullptr,
                   .is_in_graph = transactions_.has_stayed()},
                  event);
        }
    }
}

inline void Stepper::offer(Successor successor, const Event& event) {
    successor.first_event = &event;
    successor.arguments = arguments_;
    has_step_ |= !successor.is_condition;
    is_done_ = !sink_->accept(successor);
    has_stayed_ = is_done_ && successor.is_in_graph;
    workspace_.clock.lap(&PhaseTimes::store);
}

}  // namespace graft::engine

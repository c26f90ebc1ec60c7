#include "engine/flat/reduction/transitions.hpp"

#include <set>

#include "engine/flat/reduction/recipe_reach.hpp"
#include "engine/match/rule_facts.hpp"
#include "engine/program.hpp"

namespace graft::engine {
namespace {

/// The positions of the main loop, from the highest priority down. Empty if the control program is anything else.
std::vector<PositionId> main_loop(const Automaton& automaton) {
    const auto comes_back = [&](const ControlStep& step) {
        if (step.frames.size() == 1) {
            return step.target == automaton.start;
        }
        const CallSite& site = automaton.sites[step.frames.front().site.value()];
        return site.is_recipe && site.resume == automaton.start && site.transience == 1;
    };
    // A call inside a recipe must not look as if it returned to the loop.
    std::set<SiteId> loop_sites;
    std::vector<PositionId> positions;
    for (PositionId position = automaton.start; automaton.locations[position].status == Status::trial;) {
        const Location& location = automaton.locations[position];
        if (location.variables != 0 || location.transience != 0 || !location.ends_on_success ||
            !std::ranges::all_of(location.steps, comes_back) || std::ranges::count(positions, position) != 0) {
            return {};
        }
        for (const ControlStep& step : location.steps) {
            loop_sites.insert(step.frames.front().site.value_or(automaton.sites.size()));
        }
        positions.push_back(std::exchange(position, location.on_failure));
    }
    for (SiteId site = 0; site < automaton.sites.size(); ++site) {
        if (automaton.sites[site].resume == automaton.start && !loop_sites.contains(site)) {
            return {};
        }
    }
    return positions;
}

void for_each_command(const FlatTransition& transition, const GuardedCommands& all, const auto& visit) {
    for (const std::vector<CommandId>* ids : {&transition.commands, &transition.later_commands}) {
        std::ranges::for_each(*ids, [&](CommandId id) { visit(all.commands[id]); });
    }
}

class TransitionBuilder {
public:
    TransitionBuilder(const Program& program, FlatTransitions& result)
        : program_(program), result_(result), source_(result.source) {
        result.of_rule_code.assign(program.code.rules.size(), FlatTransitions::none);
    }

    /// False if it cannot be done, as when a command is called in two ways: an event would not tell which is meant.
    bool build(const std::vector<PositionId>& loop) {
        const Automaton& automaton = *program_.automaton;
        std::vector<CommandId> outer_commands;
        std::vector<RecipeStart> starts;
        for (const PositionId position : loop) {
            const Location& location = automaton.locations[position];
            for (const auto [call, id] : source_.of_plan.at(location.plan)) {
                const bool is_recipe = location.steps[call].enters_recipe();
                TransitionId& transition = result_.of_rule_code[source_.commands[id].rule_code];
                if (transition != FlatTransitions::none) {
                    return false;
                }
                transition = add(id, location.steps[call], position == loop.front());
                is_recipe ? starts.push_back({id, &location.steps[call]}) : outer_commands.push_back(id);
            }
        }
        add_initial_commands(outer_commands);
        result_.inner_guards = find_later_commands(program_, source_, outer_commands, starts);
        for (RecipeStart& start : starts) {
            if (std::ranges::any_of(start.later_commands,
                                    [&](CommandId id) { return may_fail(source_.commands[id]); }) &&
                can_end_by_verdict(loop)) {
                return false;
            }
            result_.all[result_.of_rule_code[source_.commands[start.command].rule_code]].later_commands =
                std::move(start.later_commands);
        }
        std::ranges::for_each(result_.all, [&](FlatTransition& transition) { summarise(transition); });
        number_guards();
        mark_visible();
        return true;
    }

private:
    struct Variants {
        TransitionId transition = 0;
        std::set<std::vector<Guard>> guards;
    };

    [[nodiscard]] bool may_fail(const Command& command) const {
        const Rule& rule = program_.grammar.rules[command.rule];
        const bool is_total = command.is_exact && std::ranges::all_of(command.conditions, &Condition::is_defined) &&
                              std::ranges::all_of(command.updates, &Update::is_safe);
        return !is_total && can_fail_arithmetically(rule.top, rule, program_.grammar.settings);
    }

    /// A recipe that ends because nothing more applies leaves its position in the state, and its rules are tried again
    /// there. If they fail arithmetically, that state has an error which the other order of two steps would not show.
    [[nodiscard]] bool can_end_by_verdict(const std::vector<PositionId>& loop) const {
        const std::vector<Location>& locations = program_.automaton->locations;
        for (PositionId position = 0; position < locations.size(); ++position) {
            const Location& location = locations[position];
            if (location.status == Status::trial && std::ranges::count(loop, position) == 0 &&
                (!location.ends_on_success || locations[location.on_failure].status != Status::dead)) {
                return true;
            }
        }
        return false;
    }

    void add_initial_commands(std::vector<CommandId>& commands) const {
        if (const std::optional<PositionId> position = program_.automaton->before_start) {
            append(commands, commands_after(program_, source_, {.target = *position}));
        }
    }

    TransitionId add(CommandId id, const ControlStep& step, bool has_top_priority) {
        const bool is_recipe = step.enters_recipe();
        const Command& command = source_.commands[id];
        std::vector<Guard> common = command.guards;
        bool has_variants = false;
        for (Guard& guard : common) {
            if (guard.values.span == 0 && source_.fields[guard.field].kind == Field::Kind::cell &&
                !source_.fields[guard.field].enumerated && command.update_of(guard.field) != nullptr) {
                guard.values = any_word;
                has_variants = true;
            }
        }
        auto transition = static_cast<TransitionId>(result_.all.size());
        if (has_variants && !is_recipe && command.is_exact) {
            Variants& variants =
                variants_.try_emplace({command.rule, has_top_priority, std::move(common)}, Variants{transition})
                    .first->second;
            transition = variants.guards.insert(command.guards).second ? variants.transition : transition;
        }
        if (transition == result_.all.size()) {
            result_.all.push_back({.action = is_recipe ? step.action : command.rule,
                                   .is_recipe = is_recipe,
                                   .has_top_priority = has_top_priority});
        }
        result_.all[transition].commands.push_back(id);
        return transition;
    }

    void summarise(FlatTransition& transition) const {
        const Command& first = source_.commands[transition.commands.front()];
        transition.guards = first.guards;
        transition.point = source_.point_of(first);
        std::size_t combinations = 1;
        FieldSet varying;
        for (std::size_t index = 0; index < transition.guards.size(); ++index) {
            WordRange& values = transition.guards[index].values;
            for (const CommandId id : transition.commands) {
                if (const WordRange other = source_.commands[id].guards[index].values; !values.covers(other)) {
                    values = WordRange::between(std::min(values.lowest, other.lowest),
                                                std::max(values.highest(), other.lowest));
                }
            }
            if (values != first.guards[index].values) {
                varying.push_back(transition.guards[index].field);
                combinations =
                    std::min<std::size_t>(combinations * std::min<Word>(values.span + 1, 1U << 30U), 1U << 30U);
            }
        }
        const bool has_conditions = std::ranges::any_of(
            transition.commands, [&](CommandId id) { return !source_.commands[id].tested.empty(); });
        if (combinations != transition.commands.size() || has_conditions) {
            transition.tested = varying;
        }
        for (const CommandId id : transition.commands) {
            append(transition.tested, source_.commands[id].tested);
        }
        for_each_command(transition, source_, [&](const Command& command) {
            append(transition.reads, command.reads);
            append(transition.writes, command.writes);
        });
        for (FieldSet* fields : {&transition.tested, &transition.reads, &transition.writes}) {
            sort_distinct(*fields);
        }
    }

    /// Calls `visit` on those of the sorted guards that the transition can make true.
    void for_each_enabled(const FlatTransition& transition, const std::vector<Guard>& guards, const auto& visit) const {
        for_each_command(transition, source_, [&](const Command& command) {
            for (const FieldId field : command.writes) {
                for (auto guard = std::ranges::lower_bound(guards, field, {}, &Guard::field);
                     guard != guards.end() && guard->field == field; ++guard) {
                    if (source_.may_enable(command, *guard)) {
                        visit(static_cast<TriggerId>(guard - guards.begin()));
                    }
                }
            }
        });
    }

    void number_guards() {
        std::vector<Guard>& guards = result_.guards;
        std::vector<bool> is_tested(source_.fields.size());
        for (const FlatTransition& transition : result_.all) {
            append(guards, transition.guards);
            std::ranges::for_each(transition.tested, [&](FieldId field) { is_tested[field] = true; });
        }
        sort_distinct(guards);
        for (FlatTransition& transition : result_.all) {
            for (const Guard& guard : transition.guards) {
                // The point is the likeliest to be false.
                transition.needs.insert(
                    guard == transition.point ? transition.needs.begin() : transition.needs.end(),
                    static_cast<TriggerId>(std::lower_bound(guards.begin(), guards.end(), guard) - guards.begin()));
            }
            for_each_enabled(transition, guards, [&](TriggerId guard) { transition.causes.push_back(guard); });
            for (const FieldId field : transition.writes) {
                if (is_tested[field]) {
                    transition.causes.push_back(static_cast<TriggerId>(guards.size() + field));
                }
            }
            sort_distinct(transition.causes);
        }
    }

    /// Marks the transitions that can change the matches or messages of these commands.
    void mark(const std::vector<CommandId>& observers, bool FlatTransition::*flag) {
        std::vector<Guard> changes;
        FieldSet read;
        for (const CommandId id : observers) {
            const Command& command = source_.commands[id];
            for (const auto& [field, values] : command.guards) {
                changes.push_back({field, values});
                if (const WordRange whole = source_.fields[field].values; !values.covers(whole)) {
                    const WordRange others = values.complement();
                    changes.push_back({field, others.covers(whole.narrowed(others)) ? whole.narrowed(others) : others});
                }
            }
            append(read, command.tested);
            append(read, command.shown);
        }
        sort_distinct(changes);
        sort_distinct(read);
        for (FlatTransition& transition : result_.all) {
            transition.*flag |= overlap(transition.writes, read);
            for_each_enabled(transition, changes, [&](TriggerId) { transition.*flag = true; });
        }
    }

    void mark_visible() {
        std::set<Address> known{program_.errors.plan, program_.properties.plan, program_.stuck_errors.plan,
                                program_.outcomes.plan};
        std::ranges::transform(program_.automaton->locations, std::inserter(known, known.end()), &Location::plan);
        std::ranges::for_each(program_.watched, [&](const auto& watched) { known.erase(watched.second); });
        std::vector<CommandId> errors;
        std::vector<CommandId> observers;
        for (const auto& [plan, calls] : source_.of_plan) {
            for (const auto [call, id] : calls) {
                const Role role = program_.grammar.rules[source_.commands[id].rule].role;
                if (plan == program_.errors.plan || role == Role::forbidden || role == Role::invariant) {
                    errors.push_back(id);
                } else if (!known.contains(plan)) {
                    observers.push_back(id);
                }
            }
        }
        append(observers, errors);
        mark(errors, &FlatTransition::may_cause_error);
        mark(observers, &FlatTransition::is_visible);
    }

    const Program& program_;
    FlatTransitions& result_;
    const GuardedCommands& source_;
    std::map<std::tuple<ActionId, bool, std::vector<Guard>>, Variants> variants_;
};

void list_waiting(FlatTransitions& transitions, const auto& is_wanted) {
    transitions.waiting.assign(transitions.guards.size() + transitions.source.fields.size(), {});
    for (TransitionId id = 0; id < transitions.all.size(); ++id) {
        if (is_wanted(transitions[id])) {
            std::ranges::for_each(transitions[id].needs,
                                  [&](TriggerId guard) { transitions.waiting[guard].push_back(id); });
            std::ranges::for_each(transitions[id].tested, [&](FieldId field) {
                transitions.waiting[transitions.guards.size() + field].push_back(id);
            });
        }
    }
}

/// Takes a guard, once it can be true, to stay so.
void find_possible(FlatTransitions& transitions, const WorkGraph& graph) {
    list_waiting(transitions, [](const FlatTransition&) { return true; });
    std::vector<bool> can_hold(transitions.guards.size());
    for (TriggerId guard = 0; guard < can_hold.size(); ++guard) {
        can_hold[guard] = transitions.source.holds(transitions.guards[guard], graph);
    }
    std::vector<TransitionId> open;
    for (TransitionId id = 0; id < transitions.all.size(); ++id) {
        transitions.all[id].is_possible = false;
        open.push_back(id);
    }
    while (!open.empty()) {
        FlatTransition& next = transitions.all[open.back()];
        open.pop_back();
        if (next.is_possible ||
            !std::ranges::all_of(next.needs, [&](TriggerId guard) -> bool { return can_hold[guard]; })) {
            continue;
        }
        next.is_possible = true;
        for (const TriggerId guard : next.causes) {
            if (guard < can_hold.size() && !can_hold[guard]) {
                can_hold[guard] = true;
                append(open, transitions.waiting[guard]);
            }
        }
    }
}

}  // namespace

void FlatTransitions::index(const WorkGraph* before_choice) {
    if (before_choice != nullptr) {
        find_possible(*this, *before_choice);
    }
    const auto is_listed = [](const FlatTransition& transition) {
        return transition.is_possible && transition.has_top_priority;
    };
    list_waiting(*this, is_listed);
    readers.assign(source.fields.size(), {});
    writers.assign(source.fields.size(), {});
    for (TransitionId id = 0; id < all.size(); ++id) {
        if (is_listed(all[id])) {
            std::ranges::for_each(all[id].reads, [&](FieldId field) { readers[field].push_back(id); });
            std::ranges::for_each(all[id].writes, [&](FieldId field) { writers[field].push_back(id); });
            std::erase_if(all[id].causes, [&](TriggerId trigger) { return waiting[trigger].empty(); });
        }
    }
}

bool FlatTransitions::observe(const std::vector<std::string>& actions, const Program& program) {
    FieldSet shown;
    bool prints = false;
    for (FlatTransition& transition : all) {
        if (!actions.empty() && std::ranges::count(actions, program.action_name(transition.action)) != 0) {
            transition.is_visible = true;
            for_each_command(transition, source, [&](const Command& command) {
                append(shown, command.shown);
                prints |= !program.grammar.rules[command.rule].output.empty();
            });
        }
    }
    sort_distinct(shown);
    for (FlatTransition& transition : all) {
        transition.is_visible |= overlap(transition.writes, shown);
    }
    return !prints;
}

std::optional<FlatTransitions> flat_transitions(const Program& program, GuardedCommands commands) {
    const std::vector<PositionId> loop = main_loop(*program.automaton);
    const Settings& settings = program.grammar.settings;
    // Removed states, and constraints that look at more than one cell, would be readers that no command shows.
    const bool has_hidden_readers =
        !program.removals.rules.empty() ||
        (!program.type_constraints.empty() &&
         (!program.type_constraints.hold_if_regular() || settings.type_policy == Policy::remove || !settings.strict));
    FlatTransitions result{.source = std::move(commands)};
    if (loop.empty() || has_hidden_readers || !TransitionBuilder(program, result).build(loop)) {
        return {};
    }
    return result;
}

}  // namespace graft::engine

#include <map>
#include <set>

#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"
#include "rules/model/default_control.hpp"

namespace graft::gps_writer {
namespace {

Statement call_of(std::string callee) {
    return {.kind = StatementKind::call, .callee = std::move(callee)};
}

void remove_idle_functions(Grammar& grammar) {
    const auto is_idle = [](const Procedure& procedure) {
        return procedure.kind == Procedure::Kind::function && does_nothing(procedure.body);
    };
    for (std::set<std::string> idle; std::ranges::any_of(grammar.procedures, is_idle);) {
        std::erase_if(grammar.procedures, [&](const Procedure& procedure) {
            return is_idle(procedure) && idle.insert(procedure.name).second;
        });
        const auto drop_calls = [&](Procedure& procedure) {
            for_each_statement(procedure.body, [&](Statement& statement) {
                if (statement.kind == StatementKind::call && idle.contains(statement.callee)) {
                    statement = {};
                }
            });
        };
        std::ranges::for_each(grammar.procedures, drop_calls);
        drop_calls(*grammar.main);
    }
}

std::string add_marker_type(Grammar& grammar, const std::string& wish) {
    std::string name = fresh_type_name(grammar.types, wish);
    if (!grammar.types.nodes.empty()) {
        grammar.types.nodes.push_back({.name = name});
    }
    return name;
}

/// The start graph gets a `Root` node that a new recipe removes before it runs the initial one. That recipe so takes
/// at least one step, and no error rule ends the search at the extra root.
void add_root(Grammar& grammar) {
    const Variable root{.type = add_marker_type(grammar, "Uninitialised")};
    grammar.start.add_node(root.type);
    for (Rule& rule : grammar.rules) {
        const Level marked{.variables = {add_variable(rule, root)}};
        if (rule.role == Role::invariant) {
            rule.top = {.children = {{.quantifier = Quantifier::any_of, .children = {marked, rule.top}}}};
            rule.parameters.clear();
            rule.anchors.clear();
        } else if (rule.role != Role::step) {
            rule.top.children.emplace_back(marked).quantifier = Quantifier::none;
        }
    }
    const std::string begin = fresh_action_name(grammar, "begin");
    grammar.rules.push_back({.name = begin, .variables = {root}, .top = {.variables = {0}, .erased_nodes = {0}}});

    Procedure& recipe = *std::ranges::find(grammar.procedures, *grammar.initial_recipe, &Procedure::name);
    recipe.kind = Procedure::Kind::function;
    const std::string initialise = fresh_action_name(grammar, "initialise");
    grammar.procedures.push_back({.name = initialise,
                                  .kind = Procedure::Kind::recipe,
                                  .body = {.children = {call_of(begin), call_of(recipe.name)}}});
    grammar.main->body = {.children = {call_of(initialise), grammar.main->body}};
}

/// GROOVE rejects a recipe that can reach a `halt` or an endless `while`, so there a rule that never matches stands in.
void replace_halts_in_recipes(Grammar& grammar) {
    const std::string never = fresh_action_name(grammar, "never");
    bool is_needed = false;
    std::set<std::string> reached;
    std::vector<Procedure*> pending;
    for (Procedure& procedure : grammar.procedures) {
        if (procedure.kind == Procedure::Kind::recipe && reached.insert(procedure.name).second) {
            pending.push_back(&procedure);
        }
    }
    while (!pending.empty()) {
        Procedure& procedure = *pending.back();
        pending.pop_back();
        for_each_statement(procedure.body, [&](Statement& statement) {
            if (statement.kind == StatementKind::while_do && does_nothing(statement.children.front())) {
                statement = {.children = {{StatementKind::alap, {statement.children.back()}}, {StatementKind::halt}}};
            } else if (statement.kind == StatementKind::halt ||
                       (statement.kind == StatementKind::choice && statement.children.empty())) {
                statement = call_of(never);
                is_needed = true;
            } else if (const auto callee = std::ranges::find(grammar.procedures, statement.callee, &Procedure::name);
                       callee != grammar.procedures.end() && reached.insert(callee->name).second) {
                pending.push_back(&*callee);
            }
        });
    }
    if (is_needed) {
        const Variable absent{.type = add_marker_type(grammar, "Never")};
        const Level there_is_none{.quantifier = Quantifier::none, .variables = {1}};
        grammar.rules.push_back({.name = never,
                                 .variables = {absent, absent},
                                 .top = {.variables = {0}, .children = {there_is_none}, .erased_nodes = {0}}});
    }
}

/// What a statement does with one variable.
struct Usage {
    std::size_t count = 0;
    bool reads_old_value = false;
    bool may_set = false;
    bool surely_sets = false;

    void add(const Statement& statement, VariableId variable) {
        const bool was_set = surely_sets;
        for (const auto& [kind, value] : statement.arguments) {
            if (kind != Argument::Kind::ignored &&
                mentions(value, [&](VariableId other) { return other == variable; })) {
                ++count;
                reads_old_value = reads_old_value || (kind == Argument::Kind::in && !was_set);
                may_set = may_set || kind == Argument::Kind::out;
                surely_sets = surely_sets || kind == Argument::Kind::out;
            }
        }
        const StatementKind kind = statement.kind;
        const bool branches = kind == StatementKind::choice || kind == StatementKind::group ||
                              kind == StatementKind::try_else || kind == StatementKind::until_do;
        bool all_branches_set = true;
        for (std::size_t i = 0; i < statement.children.size(); ++i) {
            if (i > 0 && (branches || (kind == StatementKind::if_else && i == 2))) {
                all_branches_set = std::exchange(surely_sets, was_set) && all_branches_set;
            }
            add(statement.children[i], variable);
        }
        const bool is_loop =
            kind == StatementKind::while_do || kind == StatementKind::alap || kind == StatementKind::star;
        surely_sets = is_loop ? was_set : surely_sets && all_branches_set;
    }
};

Usage usage_of(VariableId variable, const Statement& statement) {
    Usage usage;
    usage.add(statement, variable);
    return usage;
}

class ControlLowering {
public:
    ControlLowering(Grammar& grammar, std::vector<std::string>& warnings) : grammar_(grammar), warnings_(warnings) {
        for (const Rule& rule : grammar.rules) {
            priorities_[rule.name] = rule.priority;
        }
        for (const Procedure& procedure : grammar.procedures) {
            priorities_[procedure.name] = procedure.priority;
        }
        for (std::size_t before = 1; std::exchange(before, skippable_.size()) != skippable_.size();) {
            for (const Procedure& procedure : grammar.procedures) {
                if (may_skip(procedure.body)) {
                    skippable_.insert(procedure.name);
                }
            }
        }
    }

    void run() {
        lower(*grammar_.main);
        // The list grows as statements become functions.
        std::size_t next = 0;
        while (next < grammar_.procedures.size()) {
            Procedure procedure = grammar_.procedures[next];
            if (procedure.kind == Procedure::Kind::recipe && skippable_.contains(procedure.name)) {
                throw refusal(procedure.place, procedure.name, "a recipe that may end without applying a rule");
            }
            lower(procedure);
            grammar_.procedures[next++] = std::move(procedure);
        }
    }

private:
    /// Whether the statement may end without a step.
    [[nodiscard]] bool may_skip(const Statement& statement) const {
        const auto skips = [&](const Statement& child) { return may_skip(child); };
        const std::vector<Statement>& children = statement.children;
        switch (statement.kind) {
            case StatementKind::call:
                return skippable_.contains(statement.callee);
            case StatementKind::sequence:
                return std::ranges::all_of(children, skips);
            case StatementKind::if_else:
                return (skips(children[0]) && skips(children[1])) || skips(children[2]);
            case StatementKind::until_do:
                return skips(children[0]);
            case StatementKind::while_do:
            case StatementKind::alap:
                return !does_nothing(children[0]);
            case StatementKind::star:
                return true;
            default:
                return std::ranges::any_of(children, skips);
        }
    }

    void lower(Procedure& procedure) {
        for_each_statement(procedure.body, [&](Statement& statement) {
            const StatementKind kind = statement.kind;
            if (kind == StatementKind::group) {
                statement = by_priority(statement.children);
            } else if (kind == StatementKind::if_else || kind == StatementKind::while_do ||
                       kind == StatementKind::until_do || kind == StatementKind::star) {
                lower_condition(statement, procedure);
            }
        });
    }

    /// The first child of these statements must be a call or a choice of calls.
    void lower_condition(Statement& statement, const Procedure& owner) {
        const StatementKind kind = statement.kind;
        Statement& first = statement.children.front();
        while (first.kind == StatementKind::sequence && first.children.size() == 1) {
            first = Statement(first.children.front());
        }
        if (first.kind == StatementKind::group) {
            first = by_priority(first.children);
        }
        if (does_nothing(first) && kind == StatementKind::star) {
            statement = {};
            return;
        }
        // GROOVE 7.5.3 crashes on an `if` that tests a procedure which it has not compiled yet.
        if (does_nothing(first) ||
            (is_call_or_calls(first) && !(kind == StatementKind::if_else && calls_procedure(first)))) {
            return;
        }
        if ((kind == StatementKind::if_else || kind == StatementKind::while_do) && !may_skip(first)) {
            first = {.children = {first, statement.children[1]}};
            statement.children.erase(statement.children.begin() + 1);
            statement.kind = kind == StatementKind::if_else ? StatementKind::try_else : StatementKind::alap;
        } else if (kind == StatementKind::if_else) {
            throw refusal(statement.place, owner.name, "an 'if' whose condition may end without applying a rule");
        } else {
            first = as_function(first, owner);
        }
    }

    [[nodiscard]] bool calls_procedure(const Statement& statement) const {
        return holds(grammar_.procedures, statement.callee, &Procedure::name) ||
               std::ranges::any_of(statement.children, [&](const Statement& child) { return calls_procedure(child); });
    }

    [[nodiscard]] Statement by_priority(const std::vector<Statement>& calls) const {
        std::map<int, std::vector<Statement>> ranks;
        for (const Statement& one : calls) {
            ranks[priorities_.at(one.callee)].push_back(one);
        }
        std::optional<Statement> lower;
        for (auto& [priority, options] : ranks) {
            Statement choice{.kind = StatementKind::choice, .children = std::move(options)};
            lower = lower ? Statement{.kind = StatementKind::try_else, .children = {choice, *lower}} : choice;
        }
        return lower.value_or(Statement{.kind = StatementKind::halt});
    }

    /// A call of a new function that has the statement for its body.
    Statement as_function(const Statement& statement, const Procedure& owner) {
        Procedure function{.name = fresh_action_name(grammar_, (owner.name.empty() ? "main" : owner.name) + "_part"),
                           .variables = owner.variables,
                           .body = statement,
                           .place = owner.place};
        Statement result = call_of(function.name);
        for (VariableId variable = 0; variable < owner.variables.size(); ++variable) {
            const Usage use = usage_of(variable, statement);
            const bool is_shared = use.reads_old_value || usage_of(variable, owner.body).count > use.count ||
                                   holds(owner.parameters, variable, &Parameter::variable);
            if (use.count == 0 || !is_shared) {
                continue;
            }
            if (use.may_set && (use.reads_old_value || !use.surely_sets)) {
                throw refusal(owner.place, owner.name,
                              "a compound 'repeat' or condition that may both keep and set a variable from outside");
            }
            function.parameters.push_back({variable, use.may_set ? Direction::out : Direction::in});
            result.arguments.push_back(
                {use.may_set ? Argument::Kind::out : Argument::Kind::in, Expression::of_variable(variable)});
        }
        warnings_.push_back("GROOVE needs the function " + function.name +
                            " for a compound condition or 'repeat', and may then count more states");
        grammar_.procedures.push_back(std::move(function));
        return result;
    }

    Grammar& grammar_;
    std::vector<std::string>& warnings_;
    std::map<std::string, int> priorities_;
    std::set<std::string> skippable_;  ///< The procedures that may end without a step.
};

/// Whether the program may be free to end in a state that has a step. Only `repeat` and a choice give that freedom.
bool may_end_beside_a_step(const Procedure& main, const Grammar& grammar) {
    bool found = false;
    const auto look = [&](const Statement& statement) {
        found = found || statement.kind == StatementKind::star ||
                (statement.kind == StatementKind::choice && !is_call_or_calls(statement));
    };
    for_each_statement(main.body, look);
    for (const Procedure& procedure : grammar.procedures) {
        if (procedure.kind == Procedure::Kind::function) {
            for_each_statement(procedure.body, look);
            found = found || does_nothing(procedure.body);
        }
    }
    return found;
}

bool matches_always(const Level& top) {
    return top.variables.empty() && top.tests.empty() && top.children.empty();
}

/// Makes the rule a step that creates a marker node, and adds an error rule that matches the marker.
/// Returns the step's name.
std::string split_into_mark_and_error(Grammar& grammar, std::size_t index) {
    const std::string name = grammar.rules[index].name;
    std::string step_name = fresh_action_name(grammar, "mark_" + name);
    const Variable marker{.type = add_marker_type(grammar, "Marked" + std::to_string(index))};
    Rule& rule = grammar.rules[index];
    rule = {.name = step_name,
            .variables = rule.variables,
            .top = rule.top,
            .injective = rule.injective,
            .place = rule.place};
    rule.top.created_nodes.push_back({add_variable(rule, marker)});
    grammar.rules.push_back({.name = name, .role = Role::error, .variables = {marker}, .top = {.variables = {0}}});
    return step_name;
}

/// GROOVE's default program calls every step rule, and rejects one that needs an argument.
bool default_control_fits(const Grammar& grammar) {
    return !grammar.main && grammar.procedures.empty() && std::ranges::none_of(grammar.rules, [](const Rule& rule) {
        return holds(rule.parameters, Direction::in, &Parameter::direction);
    });
}

}  // namespace

bool does_nothing(const Statement& statement) {
    return statement.kind == StatementKind::sequence && std::ranges::all_of(statement.children, does_nothing);
}

bool is_call_or_calls(const Statement& statement) {
    return statement.kind == StatementKind::call ||
           (statement.kind == StatementKind::choice && !statement.children.empty() &&
            std::ranges::all_of(statement.children, is_call_or_calls));
}

void lower_stuck_errors(Grammar& grammar, std::vector<std::string>& warnings) {
    const auto is_stuck_error = [](const Rule& rule) {
        return rule.only_when_stuck && (rule.policy == Policy::stop || rule.policy == Policy::report);
    };
    if (std::ranges::none_of(grammar.rules, is_stuck_error)) {
        return;
    }
    Procedure main = grammar.main ? *grammar.main : default_main(grammar);
    Statement ending{.kind = StatementKind::halt};
    if (std::ranges::any_of(grammar.rules,
                            [&](const Rule& rule) { return is_stuck_error(rule) && matches_always(rule.top); })) {
        // A program that never ends is deadlocked wherever it has no step.
        std::erase_if(grammar.rules, is_stuck_error);
        Policy& policy = grammar.settings.deadlock_policy;
        policy = policy == Policy::ignore ? Policy::stop : policy;
    } else if (may_end_beside_a_step(main, grammar)) {
        warnings.emplace_back(
            "GROOVE cannot tell where this control program is stuck, so the rules 'when stuck' are conditions");
        return;
    } else {
        Statement marks{.kind = StatementKind::choice};
        for (std::size_t index = 0; index < grammar.rules.size(); ++index) {
            if (is_stuck_error(grammar.rules[index])) {
                marks.children.push_back(call_of(split_into_mark_and_error(grammar, index)));
            }
        }
        ending = {.kind = StatementKind::try_else, .children = {std::move(marks), {}}};
        warnings.emplace_back(
            "GROOVE cannot restrict a rule to stuck states, so one more step leads from each to its error");
    }
    main.body = {.children = {std::move(main.body), std::move(ending)}};
    grammar.main = std::move(main);
}

void lower_control(Grammar& grammar, std::vector<std::string>& warnings) {
    if (default_control_fits(grammar)) {
        return;
    }
    if (!grammar.main) {
        grammar.main = default_main(grammar);
    }
    if (grammar.initial_recipe) {
        add_root(grammar);
    }
    remove_idle_functions(grammar);
    ControlLowering(grammar, warnings).run();
    replace_halts_in_recipes(grammar);
}

}  // namespace graft::gps_writer

#include "rules/model/epilogue.hpp"

#include <map>

#include "rules/model/default_control.hpp"
#include "rules/model/traversal.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft {
namespace {

std::string unused_action_name(std::string name, const Grammar& grammar) {
    while (std::ranges::count(grammar.rules, name, &Rule::name) +
               std::ranges::count(grammar.procedures, name, &Procedure::name) !=
           0) {
        name += "'";
    }
    return name;
}

class StepWrapper {
public:
    StepWrapper(Grammar& grammar, Rule epilogue) : grammar_(grammar), epilogue_(std::move(epilogue)) {
        epilogue_.name = unused_action_name(epilogue_.name, grammar);
    }

    std::set<std::string> run(const std::function<bool(const Rule&)>& needs_it) && {
        if (!grammar_.main) {
            grammar_.main = default_main(grammar_);
        }
        find_outer_calls(grammar_.main->body);
        if (grammar_.initial_recipe && epilogue_.parameters.empty()) {
            outer_calls_[*grammar_.initial_recipe];
        }
        std::set<std::string> wrapped = callers_of(needs_it);
        std::erase_if(wrapped, [&](const std::string& name) { return !outer_calls_.contains(name); });
        std::vector<Procedure> wrappers;
        for (Rule& rule : grammar_.rules) {
            if (rule.role == Role::step && wrapped.contains(rule.name)) {
                wrappers.push_back(wrap(rule, {}));
            }
        }
        for (Procedure& recipe : grammar_.procedures) {
            if (wrapped.contains(recipe.name)) {
                wrappers.push_back(wrap(recipe, recipe.label));
            }
        }
        redirect_calls(grammar_.main->body, true);
        for (Procedure& procedure : grammar_.procedures) {
            redirect_calls(procedure.body, outer_functions_.contains(procedure.name));
        }
        std::ranges::move(wrappers, std::back_inserter(grammar_.procedures));
        if (!wrapped.empty()) {
            grammar_.rules.push_back(std::move(epilogue_));
        }
        return wrapped;
    }

private:
    /// The chosen step rules, and the procedures that can get to one.
    [[nodiscard]] std::set<std::string> callers_of(const std::function<bool(const Rule&)>& is_chosen) const {
        std::set<std::string> callers;
        for (const Rule& rule : grammar_.rules) {
            if (rule.role == Role::step && is_chosen(rule)) {
                callers.insert(rule.name);
            }
        }
        for (std::size_t known = 0; std::exchange(known, callers.size()) != callers.size();) {
            for (const Procedure& procedure : grammar_.procedures) {
                for_each_statement(procedure.body, [&](const Statement& call) {
                    if (callers.contains(call.callee)) {
                        callers.insert(procedure.name);
                    }
                });
            }
        }
        return callers;
    }

    void find_outer_calls(const Statement& body) {
        for_each_statement(body, [&](const Statement& call) {
            const auto procedure = std::ranges::find(grammar_.procedures, call.callee, &Procedure::name);
            if (procedure == grammar_.procedures.end() || procedure->kind == Procedure::Kind::recipe) {
                outer_calls_[call.callee].push_back(call.arguments);
            } else if (outer_functions_.insert(call.callee).second) {
                find_outer_calls(procedure->body);
            }
        });
    }

    /// Recipes go on calling the originals. The control program calls the wrappers, and ignores their labels.
    void redirect_calls(Statement& body, bool is_outer) const {
        for_each_statement(body, [&](Statement& call) {
            const auto original = originals_.find(call.callee);
            if (original != originals_.end() && !is_outer) {
                call.callee = original->second;
            } else if (original != originals_.end() && !call.arguments.empty()) {
                call.arguments.resize(call.arguments.size() + epilogue_.parameters.size());
            }
        });
    }

    template <typename Action>
    Procedure wrap(Action& action, Template label) {
        Procedure recipe{
            .name = action.name, .kind = Procedure::Kind::recipe, .priority = action.priority, .place = action.place};
        const std::vector<std::vector<Argument>>& calls = outer_calls_.at(action.name);
        action.name = originals_[recipe.name] = unused_action_name(action.name, grammar_);
        Statement step{.kind = Statement::Kind::call, .callee = action.name, .place = action.place};
        for (VariableId index = 0; index < action.parameters.size(); ++index) {
            const auto passes = [&](const std::vector<Argument>& call) {
                return !call.empty() && call[index].kind == Argument::Kind::in;
            };
            const bool is_input = std::ranges::any_of(calls, passes);
            if (is_input && !std::ranges::all_of(calls, passes)) {
                throw InputError(action.place,
                                 "with 'garbage' or 'observable', the control program must pass a parameter of '" +
                                     recipe.name + "' in all its calls or in none");
            }
            recipe.variables.push_back(action.variables[action.parameters[index].variable]);
            recipe.parameters.push_back({index, is_input ? Direction::in : Direction::out});
            step.arguments.push_back(
                {is_input ? Argument::Kind::in : Argument::Kind::out, Expression::of_variable(index)});
        }
        for (Expression& part : label) {
            for_each_subterm(part, [&](Expression& term) {
                const auto parameter = std::ranges::find(action.parameters, term.variable, &Parameter::variable);
                term.variable = term.kind == Expression::Kind::variable
                                    ? static_cast<VariableId>(parameter - action.parameters.begin())
                                    : 0;
            });
        }
        Statement last{.kind = Statement::Kind::call, .callee = epilogue_.name, .place = epilogue_.place};
        for (const Parameter& result : epilogue_.parameters) {
            label = {Expression::of_variable(static_cast<VariableId>(recipe.variables.size()))};
            recipe.variables.push_back(epilogue_.variables[result.variable]);
            recipe.parameters.push_back({label.front().variable, Direction::out});
            last.arguments.push_back({Argument::Kind::out, label.front()});
        }
        recipe.label = std::move(label);
        recipe.body.children = {std::move(step), std::move(last)};
        return recipe;
    }

    Grammar& grammar_;
    Rule epilogue_;
    std::map<std::string, std::vector<std::vector<Argument>>> outer_calls_;  ///< Those outside all recipes, by callee.
    std::set<std::string> outer_functions_;
    std::map<std::string, std::string> originals_;  ///< The new names of the wrapped actions.
};

/// The type of the one node that gathers the labels of a step, and its attribute. No module can spell them by accident.
constexpr const char* event_log = "event log";

/// Makes the rule replace the log's text. Returns the variable that holds the old one.
VariableId rewrite_log(Rule& rule, const std::function<Expression(Expression old)>& new_text) {
    const auto log = static_cast<VariableId>(rule.variables.size());
    const Expression old = Expression::of_variable(log + 1);
    const LabelPattern text = LabelPattern::named(LabelKind::edge, event_log);
    rule.variables.insert(rule.variables.end(),
                          {{.type = event_log}, {.kind = Variable::Kind::value, .sort = Sort::string}});
    rule.top.variables.insert(rule.top.variables.end(), {log, old.variable});
    rule.top.edges.push_back({log, text, old, true});
    rule.top.created_edges.push_back({log, text, new_text(old)});
    return old.variable;
}

}  // namespace

std::set<std::string> append_to_steps(Grammar& grammar, Rule epilogue,
                                      const std::function<bool(const Rule&)>& needs_it) {
    return StepWrapper(grammar, std::move(epilogue)).run(needs_it);
}

/// For each type, the rule has `forall { - n: T; not { n -(~label)+-> root; root is ![T, ...] } }`.
void collect_garbage(Grammar& grammar, const std::vector<std::string>& types, const Place& place) {
    const TypeHierarchy hierarchy(grammar.types);
    std::set<std::string> labels;
    for (const EdgeType& field : grammar.types.edges) {
        const auto* target = std::get_if<std::string>(&field.target);
        if (target != nullptr &&
            std::ranges::any_of(types, [&](const std::string& type) { return hierarchy.overlap(*target, type); })) {
            labels.insert(field.label);
        }
    }
    const Path edge{Path::Kind::label, {LabelKind::edge, {labels.begin(), labels.end()}, !hierarchy.is_typed()}};
    const Path backwards{Path::Kind::plus, {}, {{Path::Kind::inverse, {}, {edge}}}};
    Rule rule{.name = "collect_garbage", .place = place};
    for (const std::string& type : types) {
        const auto node = static_cast<VariableId>(rule.variables.size());
        const VariableId root = node + 1;
        rule.variables.insert(rule.variables.end(), {{.type = type, .place = place}, {.place = place}});
        const Level unreachable{.quantifier = Quantifier::none,
                                .variables = {root},
                                .edges = {{root, {LabelKind::type, types, true}}},
                                .paths = {{node, backwards, root}}};
        rule.top.children.push_back(
            {.quantifier = Quantifier::forall, .variables = {node}, .children = {unreachable}, .erased_nodes = {node}});
    }
    if (hierarchy.is_typed() && labels.empty()) {  // Nothing can lead to such a node.
        for (Level& every : rule.top.children) {
            every.children.clear();
        }
    }
    append_to_steps(grammar, std::move(rule), [](const Rule& step) { return any_level(step.top, changes_graph); });
}

/// Each observable rule appends its label to a log in the graph, and the epilogue hands that out and empties it. So two
/// runs of a recipe with the same end but different labels are two transitions, and no state holds a log.
std::set<std::string> expose_observable_labels(Grammar& grammar) {
    const auto join = [](Expression left, Expression right) {
        return Expression::of_operation(Operator::concatenate, {std::move(left), std::move(right)});
    };
    for (Rule& rule : grammar.rules) {
        if (!rule.is_observable) {
            continue;
        }
        Expression label = Expression::of_constant(rule.label.empty() ? rule.name : "");
        for (const Expression& part : rule.label) {
            label = join(std::move(label), Expression::of_operation(Operator::to_string, {part}));
        }
        rewrite_log(rule, [&](Expression old) {
            return join(std::move(old), join(label, Expression::of_constant(std::string("\n"))));
        });
    }
    if (!grammar.types.nodes.empty()) {
        grammar.types.nodes.push_back({event_log});
        grammar.types.edges.push_back({event_log, event_log, Sort::string});
    }
    grammar.start.add_attribute(grammar.start.add_node(event_log), event_log, std::string());
    Rule hand_out{.name = "hand_out_events"};
    hand_out.parameters = {
        {rewrite_log(hand_out, [](const Expression&) { return Expression::of_constant(std::string()); }),
         Direction::out}};
    if (grammar.initial_recipe) {  // What it does is not observed.
        Statement& body = std::ranges::find(grammar.procedures, *grammar.initial_recipe, &Procedure::name)->body;
        body = {.children = {body, {.kind = Statement::Kind::call, .callee = "forget_events"}}};
        if (!grammar.main) {
            grammar.main = default_main(grammar);
        }
        grammar.rules.emplace_back(hand_out).name = "forget_events";
    }
    return append_to_steps(grammar, std::move(hand_out), &Rule::is_observable);
}

}  // namespace graft

#include <algorithm>

#include "engine/simulator.hpp"
#include "report/html/parts.hpp"
#include "report/text/graph_text.hpp"
#include "rules/print/expressions.hpp"

namespace graft::html {
namespace {

bool has_only_nameless_nodes(const Rule& rule) {
    const auto is_node = [&](VariableId id) { return rule.variables[id].kind == Variable::Kind::node; };
    return std::ranges::any_of(rule.top.variables, is_node) &&
           std::ranges::none_of(rule.top.variables,
                                [&](VariableId id) { return is_node(id) && !rule.variables[id].name.empty(); });
}

/// False unless it has the same labels and the same last graph as before.
bool take_again(Finding& run, Simulator& simulator) {
    simulator.restart(run.trace.initial);
    for (Step& step : run.trace.steps) {
        Step again = simulator.take(step.choice);
        if (again.label != step.label) {
            return false;
        }
        step = std::move(again);
    }
    for (Application& match : simulator.errors()) {
        if (match.rule == run.rule) {
            run.match = std::move(match);
            break;
        }
    }
    return change_text(run.graph, simulator.graph()).empty();
}

}  // namespace

std::optional<ShownModel> with_named_nodes(const ShownModel& model, const Limits& limits) {
    const std::vector<Rule>& rules = model.machine.grammar().rules;
    // Where most rules have names, their author has chosen what a match shows.
    const auto names_a_variable = [](const Rule& rule) {
        return !has_only_nameless_nodes(rule) && std::ranges::any_of(rule.variables, [](const Variable& variable) {
            return variable.kind == Variable::Kind::node && !variable.name.empty();
        });
    };
    const auto nameless = std::ranges::count_if(rules, has_only_nameless_nodes);
    if (model.runs.empty() || nameless <= std::ranges::count_if(rules, names_a_variable)) {
        return {};
    }
    Grammar grammar = model.machine.grammar();
    for (Rule& rule : grammar.rules) {
        print::Names names;
        for (const Variable& variable : rule.variables) {
            names.claim(variable.name);
        }
        for (const VariableId id : rule.top.variables) {
            if (Variable& variable = rule.variables[id];
                variable.kind == Variable::Kind::node && variable.name.empty()) {
                variable.name = names.after(variable.type.empty() ? "x" : variable.type);
            }
        }
    }
    ShownModel named = model;
    named.machine = Machine(std::move(grammar));
    Simulator simulator(named.machine, limits);
    try {
        const auto is_the_same = [&](ShownRun& run) {
            return run.single_rules.empty() && take_again(run.finding, simulator);
        };
        return std::ranges::all_of(named.runs, is_the_same) ? std::optional(std::move(named)) : std::nullopt;
    } catch (
        const std::out_of_range&) {  // The first machine was compiled with other options, and orders steps otherwise.
        return {};
    }
}

}  // namespace graft::html

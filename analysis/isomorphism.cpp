// The engine has keys only for the states of one grammar. So each graph gets a rule that creates it from nothing.

#include "analysis/isomorphism.hpp"

#include "engine/simulator.hpp"

namespace graft {
namespace {

Rule rule_that_creates(const HostGraph& graph, std::size_t number) {
    Rule rule{.name = std::to_string(number)};
    for (const HostNode& node : graph.nodes) {
        rule.top.created_nodes.push_back({static_cast<VariableId>(rule.variables.size())});
        rule.variables.push_back({.type = node.type});
    }
    for (const HostEdge& edge : graph.edges) {
        const bool is_flag = std::holds_alternative<Flag>(edge.target);
        Edge& created = rule.top.created_edges.emplace_back(
            Edge{static_cast<VariableId>(edge.source),
                 LabelPattern::named(is_flag ? LabelKind::flag : LabelKind::edge, edge.label)});
        if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
            created.target = Expression::of_variable(static_cast<VariableId>(*node));
        } else if (!is_flag) {
            created.target = Expression::of_constant(std::get<Value>(edge.target));
        }
    }
    return rule;
}

}  // namespace

std::vector<std::string> isomorphism_keys(std::span<const HostGraph> graphs, const Settings& settings) {
    Grammar grammar{.settings = {.algebra = settings.algebra}};
    for (const HostGraph& graph : graphs) {
        grammar.rules.push_back(rule_that_creates(graph, grammar.rules.size()));
    }
    std::vector<std::string> keys(graphs.size());
    Simulator simulator{Machine(std::move(grammar))};
    for (std::size_t choice = 0; choice < graphs.size(); ++choice) {
        simulator.restart();
        const std::size_t number = std::stoul(simulator.take(choice).action);
        keys[number] = simulator.key();
    }
    return keys;
}

}  // namespace graft

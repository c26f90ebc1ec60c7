#include "report/text/graph_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace graft {
namespace {

std::string declaration_of(const HostNode& node) {
    return node.name + ": " + (node.type.empty() ? "node" : node.type);
}

/// Empty for a flag.
std::string target_text(const HostGraph& graph, const HostEdge& edge) {
    if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
        return graph.node(*node).name;
    }
    const auto* value = std::get_if<Value>(&edge.target);
    return value != nullptr ? to_literal(*value) : "";
}

/// Nodes first.
std::set<std::pair<bool, std::string>> facts_of(const HostGraph& graph) {
    std::set<std::pair<bool, std::string>> facts;
    for (const HostNode& node : graph.nodes) {
        facts.emplace(false, declaration_of(node));
    }
    for (const HostEdge& edge : graph.edges) {
        const std::string& source = graph.node(edge.source).name;
        const std::string target = target_text(graph, edge);
        facts.emplace(true, std::holds_alternative<NodeIndex>(edge.target)
                                ? fmt::format("{} -{}-> {}", source, edge.label, target)
                                : fmt::format("{}.{}{}{}", source, edge.label, target.empty() ? "" : " = ", target));
    }
    return facts;
}

}  // namespace

std::string graph_text(const HostGraph& graph, const std::function<bool(NodeIndex)>& wants_node,
                       const std::function<bool(const HostEdge&)>& wants_edge) {
    std::vector<std::vector<std::string>> fields(graph.nodes.size());
    for (const HostEdge& edge : graph.edges) {
        if (wants_edge(edge)) {
            const std::string target = target_text(graph, edge);
            fields[static_cast<std::size_t>(edge.source)].push_back(edge.label +
                                                                    (target.empty() ? "" : " = " + target));
        }
    }
    std::string text;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        std::ranges::sort(fields[index]);
        if (!fields[index].empty()) {
            text += fmt::format("  {} {{ {} }}\n", declaration_of(graph.nodes[index]), fmt::join(fields[index], ", "));
        } else if (wants_node(static_cast<NodeIndex>(index))) {
            text += fmt::format("  {}\n", declaration_of(graph.nodes[index]));
        }
    }
    return text;
}

std::string change_text(const HostGraph& before, const HostGraph& after) {
    const auto old_facts = facts_of(before);
    const auto new_facts = facts_of(after);
    std::string text;
    for (const auto& fact : old_facts) {
        text += new_facts.contains(fact) ? "" : "  - " + fact.second + '\n';
    }
    for (const auto& fact : new_facts) {
        text += old_facts.contains(fact) ? "" : "  + " + fact.second + '\n';
    }
    return text;
}

}  // namespace graft

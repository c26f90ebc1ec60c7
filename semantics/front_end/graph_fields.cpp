#include "semantics/front_end/graph_fields.hpp"

#include <algorithm>

namespace graft {

GraphFields::GraphFields(const HostGraph& graph) : graph_(graph), edges_(graph.nodes.size()) {
    for (const HostEdge& edge : graph.edges) {
        edges_[static_cast<std::size_t>(edge.source)].push_back(&edge);
    }
}

std::vector<NodeIndex> GraphFields::nodes(std::string_view type_prefix) const {
    std::vector<NodeIndex> found;
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
        if (graph_.nodes[node].type.starts_with(type_prefix)) {
            found.push_back(static_cast<NodeIndex>(node));
        }
    }
    return found;
}

const HostEdge* GraphFields::find(NodeIndex node, std::string_view label) const {
    const auto found = std::ranges::find(edges(node), label, &HostEdge::label);
    return found == edges(node).end() ? nullptr : *found;
}

std::vector<NodeIndex> GraphFields::targets(NodeIndex node, std::string_view label) const {
    std::vector<NodeIndex> found;
    for (const HostEdge* edge : edges(node)) {
        if (const auto* target = std::get_if<NodeIndex>(&edge->target); target != nullptr && edge->label == label) {
            found.push_back(*target);
        }
    }
    return found;
}

std::string GraphFields::text(NodeIndex node, std::string_view label) const {
    const HostEdge* edge = find(node, label);
    const Value* value = edge != nullptr ? std::get_if<Value>(&edge->target) : nullptr;
    return value != nullptr ? to_text(*value) : "";
}

std::int64_t GraphFields::number(NodeIndex node, std::string_view label) const {
    const HostEdge* edge = find(node, label);
    const auto* value = edge != nullptr ? std::get_if<std::int64_t>(std::get_if<Value>(&edge->target)) : nullptr;
    return value != nullptr ? *value : 0;
}

std::string bound_to(const Application& application, std::string_view variable) {
    const auto found = std::ranges::find(application.bindings, variable, &Binding::variable);
    if (found == application.bindings.end()) {
        return "";
    }
    const auto* node = std::get_if<NodeName>(&found->value);
    return node != nullptr ? node->name : to_text(std::get<Value>(found->value));
}

}  // namespace graft

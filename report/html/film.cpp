#include "graft/report/html/film.hpp"

#include <algorithm>

namespace graft::html {
namespace {

constexpr std::size_t bytes_per_change = 5;

std::size_t position(NodeIndex node) {
    return static_cast<std::size_t>(node);
}

}  // namespace

std::uint32_t Film::Track::number(Json item) {
    const auto [entry, is_new] = numbers.try_emplace(compact(item), items.size());
    if (is_new) {
        bytes += entry->first.size();
        items.push_back(std::move(item));
    }
    return entry->second;
}

void Film::Track::advance(Numbers next) {
    std::ranges::sort(next);
    next.erase(std::unique(next.begin(), next.end()), next.end());
    Numbers changed;
    std::ranges::set_symmetric_difference(present, next, std::back_inserter(changed));
    bytes += bytes_per_change * changed.size();
    changes.emplace_back(changed);
    present = std::move(next);
}

Json Film::Track::finish() && {
    return {{"items", std::move(items)}, {"changes", std::move(changes)}};
}

/// `[source, label, target]`, where the target is a node's number, a value's text, or null for a flag.
std::uint32_t Film::number(const HostGraph& graph, const HostEdge& edge) {
    Json json = Json::array({number(graph, edge.source), edge.label, nullptr});
    if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
        json[2] = number(graph, *target);
    } else if (const auto* value = std::get_if<Value>(&edge.target)) {
        json[2] = shortened(to_literal(*value));
    }
    return edges_.number(std::move(json));
}

void Film::add(const HostGraph& graph, const std::vector<Json>& cards) {
    Numbers nodes;
    for (std::size_t index = 0; index < graph.nodes.size() && !is_over_budget(); ++index) {
        if (const auto node = static_cast<NodeIndex>(index); !static_part_.has(node)) {
            nodes.push_back(number(graph, node));
        }
    }
    Numbers edges;
    for (const HostEdge& edge : graph.edges) {
        if (!is_over_budget() && !static_part_.has(graph, edge)) {
            edges.push_back(number(graph, edge));
        }
    }
    Numbers shown;
    for (const Json& card : cards) {
        shown.push_back(cards_.number(card));
    }
    nodes_.advance(std::move(nodes));
    edges_.advance(std::move(edges));
    cards_.advance(std::move(shown));
}

std::vector<NodeIndex> Film::nearest_first(const HostGraph& graph,
                                           const std::vector<std::vector<const HostEdge*>>& edges) const {
    std::vector<NodeIndex> order;
    std::vector<bool> is_listed(graph.nodes.size());
    const auto list = [&](NodeIndex node) {
        if (static_part_.has(node) && !is_listed[position(node)]) {
            is_listed[position(node)] = true;
            order.push_back(node);
        }
    };
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        if (nodes_.numbers.contains(compact(node_json(graph.nodes[node])))) {
            list(static_cast<NodeIndex>(node));
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        for (const HostEdge* edge : edges[position(order[next])]) {
            if (const auto* target = std::get_if<NodeIndex>(&edge->target)) {
                list(*target);
            }
        }
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        list(static_cast<NodeIndex>(node));
    }
    return order;
}

Json Film::finish(const HostGraph& graph) && {
    std::vector<std::vector<const HostEdge*>> leaving(graph.nodes.size());
    for (const HostEdge& edge : graph.edges) {
        if (static_part_.has(graph, edge)) {
            leaving[position(edge.source)].push_back(&edge);
        }
    }
    budget_ = nodes_.bytes + edges_.bytes + cards_.bytes + budget_ / 4;
    const std::vector<NodeIndex> order = nearest_first(graph, leaving);
    Numbers edges;
    for (const NodeIndex node : order) {
        if (!is_over_budget()) {
            number(graph, node);
        }
        for (std::size_t edge = 0; edge < leaving[position(node)].size() && !is_over_budget(); ++edge) {
            edges.push_back(number(graph, *leaving[position(node)][edge]));
        }
    }
    Numbers nodes;
    for (const NodeIndex node : order) {
        if (const auto known = nodes_.numbers.find(compact(node_json(graph.node(node))));
            known != nodes_.numbers.end()) {
            nodes.push_back(known->second);
        }
    }
    return {{"static", {{"nodes", nodes}, {"edges", edges}, {"is_whole", !is_over_budget()}}},
            {"nodes", std::move(nodes_).finish()},
            {"edges", std::move(edges_).finish()},
            {"cards", std::move(cards_).finish()}};
}

}  // namespace graft::html

#include "semantics/nets/net.hpp"

#include <algorithm>

namespace graft::nets {
namespace {

NodeIndex add_named(HostGraph& graph, const char* type, const Named& named) {
    const NodeIndex node = graph.add_node(type, named.id);
    graph.add_attribute(node, "id", named.id);
    if (!named.name.empty()) {
        graph.add_attribute(node, "name", named.name);
    }
    return node;
}

/// The edges of a graph, by their source.
class Fields {
public:
    explicit Fields(const HostGraph& graph) : graph_(graph), edges_(graph.nodes.size()) {
        for (const HostEdge& edge : graph.edges) {
            edges_[static_cast<std::size_t>(edge.source)].push_back(&edge);
        }
    }

    template <typename Sort>
    [[nodiscard]] std::optional<Sort> find(std::size_t node, std::string_view label) const {
        for (const HostEdge* edge : edges_[node]) {
            const Sort* found = std::get_if<Sort>(std::get_if<Value>(&edge->target));
            if (found != nullptr && edge->label == label) {
                return *found;
            }
        }
        return {};
    }
    template <typename Sort = std::int64_t>
    [[nodiscard]] Sort value(std::size_t node, std::string_view label) const {
        return find<Sort>(node, label).value_or(Sort{});
    }
    [[nodiscard]] bool has(std::size_t node, std::string_view label) const {
        return std::ranges::count(edges_[node], label, &HostEdge::label) != 0;
    }
    [[nodiscard]] std::vector<std::size_t> targets(std::size_t node, std::string_view label) const {
        std::vector<std::size_t> targets;
        for (const HostEdge* edge : edges_[node]) {
            if (const auto* target = std::get_if<NodeIndex>(&edge->target); target != nullptr && edge->label == label) {
                targets.push_back(static_cast<std::size_t>(*target));
            }
        }
        return targets;
    }
    [[nodiscard]] Named named(std::size_t node) const {
        const auto id = value<std::string>(node, "id");
        return {id.empty() ? graph_.nodes[node].name : id, value<std::string>(node, "name")};
    }

private:
    const HostGraph& graph_;
    std::vector<std::vector<const HostEdge*>> edges_;
};

}  // namespace

bool Net::has_priorities() const {
    return std::ranges::adjacent_find(transitions, std::not_equal_to(), &NetTransition::priority) != transitions.end();
}

bool Net::is_extended() const {
    const auto is_special = [](const NetTransition& transition) {
        return transition.is_silent ||
               std::ranges::any_of(transition.arcs, [](const Arc& arc) { return arc.inhibits_at || arc.resets; });
    };
    return !final_markings.empty() || has_priorities() || std::ranges::any_of(transitions, is_special) ||
           std::ranges::any_of(places, [](const NetPlace& place) { return place.capacity.has_value(); });
}

HostGraph graph_of(const Net& net) {
    HostGraph graph;
    for (const NetPlace& place : net.places) {
        const NodeIndex node = add_named(graph, "Place", place);
        graph.add_attribute(node, "tokens", place.tokens);
        if (place.capacity) {
            graph.add_attribute(node, "capacity", *place.capacity);
        }
    }
    const bool has_priorities = net.has_priorities();
    for (const NetTransition& transition : net.transitions) {
        const NodeIndex source = add_named(graph, "Transition", transition);
        if (transition.is_silent) {
            graph.add_flag(source, "silent");
        }
        if (has_priorities) {
            graph.add_attribute(source, "priority", transition.priority);
        }
        for (const Arc& arc : transition.arcs) {
            const NodeIndex node = graph.add_node("Arc");
            graph.add_edge(source, "arcs", node);
            graph.add_edge(node, "place", static_cast<NodeIndex>(arc.place));
            graph.add_attribute(node, "takes", arc.takes);
            graph.add_attribute(node, "gives", arc.gives);
            if (arc.inhibits_at) {
                graph.add_attribute(node, "inhibits_at", *arc.inhibits_at);
            }
            if (arc.resets) {
                graph.add_flag(node, "resets");
            }
        }
    }
    for (const Marking& marking : net.final_markings) {
        const NodeIndex source = graph.add_node("FinalMarking");
        for (const auto& [place, tokens] : marking) {
            const NodeIndex node = graph.add_node("Share");
            graph.add_edge(source, "shares", node);
            graph.add_edge(node, "place", static_cast<NodeIndex>(place));
            graph.add_attribute(node, "needs", tokens);
        }
    }
    return graph;
}

Net net_of(const HostGraph& graph) {
    const Fields fields(graph);
    Net net;
    std::map<std::size_t, std::size_t> place_of_node;
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        if (graph.nodes[node].type == "Place") {
            place_of_node[node] = net.places.size();
            net.places.push_back(
                {fields.named(node), fields.value(node, "tokens"), fields.find<std::int64_t>(node, "capacity")});
        }
    }
    // Calls `add` with each arc or share of the node, and the position of its place.
    const auto for_each_link = [&](std::size_t node, std::string_view label, const auto& add) {
        for (const std::size_t link : fields.targets(node, label)) {
            for (const std::size_t place : fields.targets(link, "place")) {
                if (place_of_node.contains(place)) {
                    add(link, place_of_node[place]);
                }
            }
        }
    };
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        if (graph.nodes[node].type == "Transition") {
            net.transitions.push_back(
                {fields.named(node), {}, fields.has(node, "silent"), fields.value(node, "priority")});
            for_each_link(node, "arcs", [&](std::size_t arc, std::size_t place) {
                net.transitions.back().arcs.push_back({place, fields.value(arc, "takes"), fields.value(arc, "gives"),
                                                       fields.find<std::int64_t>(arc, "inhibits_at"),
                                                       fields.has(arc, "resets")});
            });
        } else if (graph.nodes[node].type == "FinalMarking") {
            Marking& marking = net.final_markings.emplace_back();
            for_each_link(node, "shares",
                          [&](std::size_t share, std::size_t place) { marking[place] = fields.value(share, "needs"); });
        }
    }
    return net;
}

}  // namespace graft::nets

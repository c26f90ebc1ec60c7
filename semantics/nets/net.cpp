#include "semantics/nets/net.hpp"

#include <algorithm>

#include "semantics/front_end/graph_fields.hpp"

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

Named named(const GraphFields& fields, NodeIndex node) {
    const std::string id = fields.text(node, "id");
    return {id.empty() ? fields[node].name : id, fields.text(node, "name")};
}

std::optional<std::int64_t> optional_number(const GraphFields& fields, NodeIndex node, std::string_view label) {
    return fields.has(node, label) ? std::optional(fields.number(node, label)) : std::nullopt;
}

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
    const GraphFields fields(graph);
    Net net;
    std::map<NodeIndex, std::size_t> place_of_node;
    for (const NodeIndex node : fields.nodes()) {
        if (fields[node].type == "Place") {
            place_of_node[node] = net.places.size();
            net.places.push_back(
                {named(fields, node), fields.number(node, "tokens"), optional_number(fields, node, "capacity")});
        }
    }
    // Calls `add` with each arc or share of the node, and the position of its place.
    const auto for_each_link = [&](NodeIndex node, std::string_view label, const auto& add) {
        for (const NodeIndex link : fields.targets(node, label)) {
            for (const NodeIndex place : fields.targets(link, "place")) {
                if (place_of_node.contains(place)) {
                    add(link, place_of_node[place]);
                }
            }
        }
    };
    for (const NodeIndex node : fields.nodes()) {
        if (fields[node].type == "Transition") {
            net.transitions.push_back(
                {named(fields, node), {}, fields.has(node, "silent"), fields.number(node, "priority")});
            for_each_link(node, "arcs", [&](NodeIndex arc, std::size_t place) {
                net.transitions.back().arcs.push_back({place, fields.number(arc, "takes"), fields.number(arc, "gives"),
                                                       optional_number(fields, arc, "inhibits_at"),
                                                       fields.has(arc, "resets")});
            });
        } else if (fields[node].type == "FinalMarking") {
            Marking& marking = net.final_markings.emplace_back();
            for_each_link(node, "shares",
                          [&](NodeIndex share, std::size_t place) { marking[place] = fields.number(share, "needs"); });
        }
    }
    return net;
}

}  // namespace graft::nets

#include "semantics/nets/net.hpp"

#include <map>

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
    [[nodiscard]] Sort value(std::size_t node, std::string_view label) const {
        for (const HostEdge* edge : edges_[node]) {
            const Sort* found = std::get_if<Sort>(std::get_if<Value>(&edge->target));
            if (found != nullptr && edge->label == label) {
                return *found;
            }
        }
        return {};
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

HostGraph graph_of(const Net& net) {
    HostGraph graph;
    for (const NetPlace& place : net.places) {
        graph.add_attribute(add_named(graph, "Place", place), "tokens", place.tokens);
    }
    for (const NetTransition& transition : net.transitions) {
        const NodeIndex source = add_named(graph, "Transition", transition);
        for (const Arc& arc : transition.arcs) {
            const NodeIndex node = graph.add_node("Arc");
            graph.add_edge(source, "arcs", node);
            graph.add_edge(node, "place", static_cast<NodeIndex>(arc.place));
            graph.add_attribute(node, "takes", arc.takes);
            graph.add_attribute(node, "gives", arc.gives);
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
            net.places.push_back({fields.named(node), fields.value<std::int64_t>(node, "tokens")});
        }
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        if (graph.nodes[node].type != "Transition") {
            continue;
        }
        net.transitions.push_back({fields.named(node)});
        for (const std::size_t arc : fields.targets(node, "arcs")) {
            for (const std::size_t place : fields.targets(arc, "place")) {
                if (place_of_node.contains(place)) {
                    net.transitions.back().arcs.push_back({place_of_node[place],
                                                           fields.value<std::int64_t>(arc, "takes"),
                                                           fields.value<std::int64_t>(arc, "gives")});
                }
            }
        }
    }
    return net;
}

}  // namespace graft::nets

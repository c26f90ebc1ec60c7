#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/components.hpp"
#include "gxl/read/graphs/graph_readers.hpp"

namespace graft::groove {

namespace {

using TypedEdges = std::map<const EdgeType*, std::vector<const HostEdge*>>;

bool is_constrained(const EdgeType& type) {
    return type.is_containment || type.outgoing != Multiplicity{} || type.incoming != Multiplicity{};
}

/// The edges of each constrained type, without repetitions.
TypedEdges constrained_edges(const HostGraph& graph, const Typing& typing) {
    TypedEdges found;
    for (const HostEdge& edge : graph.edges) {
        for (const EdgeType* type : typing.fields(graph.node(edge.source).type, edge.label)) {
            if (is_constrained(*type) && typing.admits(*type, end_of(graph, edge))) {
                found[type].push_back(&edge);
            }
        }
    }
    const auto ends = [](const HostEdge* edge) { return std::tie(edge->source, edge->target); };
    for (auto& [type, edges] : found) {
        std::ranges::sort(edges, std::less<>(), ends);
        const auto same = [&](const HostEdge* one, const HostEdge* other) { return ends(one) == ends(other); };
        edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
    }
    return found;
}

bool has_cycle(std::size_t nodes, const TypedEdges& edges) {
    std::vector<std::vector<std::uint32_t>> parts(nodes);
    for (const auto& [type, instances] : edges) {
        for (const HostEdge* edge : instances) {
            if (const auto* part = std::get_if<NodeIndex>(&edge->target); part != nullptr && type->is_containment) {
                parts[static_cast<std::size_t>(edge->source)].push_back(static_cast<std::uint32_t>(*part));
            }
        }
    }
    const auto next_part = [&](std::uint32_t node, ComponentFinder::EdgePosition& at) {
        return at.edge < parts[node].size() ? std::optional(parts[node][at.edge++]) : std::nullopt;
    };
    bool found = false;
    ComponentFinder(nodes).split_all(next_part, [&](auto /*nodes*/, bool is_cyclic) { found = found || is_cyclic; });
    return found;
}

class MultiplicityCheck {
public:
    MultiplicityCheck(const HostGraph& graph, const Typing& typing) : graph_(graph), typing_(typing) {
        for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
            by_type_[graph.nodes[index].type].push_back(static_cast<NodeIndex>(index));
        }
    }

    void check(const EdgeType& type, const std::vector<const HostEdge*>& edges, std::vector<std::string>& messages) {
        std::map<NodeIndex, std::uint32_t> outgoing;
        std::map<NodeIndex, std::uint32_t> incoming;
        for (const HostEdge* edge : edges) {
            ++outgoing[edge->source];
            if (const auto* target = std::get_if<NodeIndex>(&edge->target)) {
                ++incoming[*target];
            }
        }
        check_end(type.source, type.outgoing, outgoing, "outgoing '" + type.label + "'", messages);
        if (const auto* target = std::get_if<std::string>(&type.target)) {
            check_end(*target, type.incoming, incoming, "incoming '" + type.label + "'", messages);
        }
    }

private:
    /// Reports the first offender.
    void check_end(const std::string& type, const Multiplicity& allowed, std::map<NodeIndex, std::uint32_t>& counts,
                   const std::string& what, std::vector<std::string>& messages) {
        for (const std::string& subtype : typing_.subtypes(type)) {
            for (const NodeIndex node : by_type_[subtype]) {
                const std::uint32_t count = counts[node];
                if (count < allowed.lower || count > allowed.upper.value_or(count)) {
                    const std::string& name = graph_.node(node).name;
                    messages.push_back(fmt::format("{} of type {} has {} {} edges, outside the multiplicity {}..{}",
                                                   name.empty() ? "a node" : "node " + name, subtype, count, what,
                                                   allowed.lower,
                                                   allowed.upper ? std::to_string(*allowed.upper) : "*"));
                    return;
                }
            }
        }
    }

    const HostGraph& graph_;
    const Typing& typing_;
    std::map<std::string, std::vector<NodeIndex>> by_type_;
};

}  // namespace

std::vector<std::string> broken_constraints(const HostGraph& graph, const Typing& typing) {
    const TypeGraph& types = typing.graph();
    std::vector<std::string> messages;
    if (std::ranges::none_of(types.edges, is_constrained)) {
        return messages;
    }
    TypedEdges edges = constrained_edges(graph, typing);
    MultiplicityCheck multiplicities(graph, typing);
    for (const EdgeType& type : types.edges) {
        if (is_constrained(type)) {
            multiplicities.check(type, edges[&type], messages);
        }
    }
    if (has_cycle(graph.nodes.size(), edges)) {
        messages.emplace_back("the 'part:' edges form a cycle");
    }
    return messages;
}

}  // namespace graft::groove

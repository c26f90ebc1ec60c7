// For telling a state or a step in a language's own terms. Whatever is missing reads as empty, so that the graphs of a
// user's changed module can be described as far as they go.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/trace.hpp"
#include "rules/model/host_graph.hpp"

namespace graft {

/// A graph's edges by their source. The graph must outlive it.
class GraphFields {
public:
    explicit GraphFields(const HostGraph& graph);

    [[nodiscard]] const HostNode& operator[](NodeIndex node) const { return graph_.node(node); }
    /// Those whose type starts so.
    [[nodiscard]] std::vector<NodeIndex> nodes(std::string_view type_prefix = "") const;
    [[nodiscard]] std::span<const HostEdge* const> edges(NodeIndex node) const {
        return edges_[static_cast<std::size_t>(node)];
    }
    [[nodiscard]] bool has(NodeIndex node, std::string_view label) const { return find(node, label) != nullptr; }
    [[nodiscard]] std::vector<NodeIndex> targets(NodeIndex node, std::string_view label) const;
    [[nodiscard]] std::string text(NodeIndex node, std::string_view label) const;
    [[nodiscard]] std::int64_t number(NodeIndex node, std::string_view label) const;

private:
    [[nodiscard]] const HostEdge* find(NodeIndex node, std::string_view label) const;

    const HostGraph& graph_;
    std::vector<std::vector<const HostEdge*>> edges_;
};

/// The name of the node, or the value, that a rule's variable stands for.
std::string bound_to(const Application& application, std::string_view variable);

}  // namespace graft

#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "rules/value.hpp"

namespace graft {

/// A position in `HostGraph::nodes`.
enum class NodeIndex : std::uint32_t {};

struct HostNode {
    std::string name;  ///< For people only: names never tell two states apart. May be empty.
    std::string type;  ///< Empty for an untyped node.
};

/// The target of a flag, which is an edge that leads nowhere.
struct Flag {
    auto operator<=>(const Flag&) const = default;
};

struct HostEdge {
    NodeIndex source{};
    std::string label;
    std::variant<Flag, NodeIndex, Value> target;  ///< An edge to a value is an attribute.
};

/// A simple graph: equal edges count once. A flag and an edge of the same name are unrelated.
struct HostGraph {
    std::vector<HostNode> nodes;
    std::vector<HostEdge> edges;

    NodeIndex add_node(std::string type, std::string name = {}) {
        nodes.push_back({std::move(name), std::move(type)});
        return static_cast<NodeIndex>(nodes.size() - 1);
    }
    void add_edge(NodeIndex source, std::string label, NodeIndex target) {
        edges.push_back({source, std::move(label), target});
    }
    void add_attribute(NodeIndex source, std::string label, Value value) {
        edges.push_back({source, std::move(label), std::move(value)});
    }
    void add_flag(NodeIndex source, std::string label) { edges.push_back({source, std::move(label), Flag{}}); }

    [[nodiscard]] const HostNode& node(NodeIndex index) const { return nodes[static_cast<std::size_t>(index)]; }
};

}  // namespace graft

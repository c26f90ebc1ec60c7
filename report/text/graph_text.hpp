#pragma once

#include <functional>
#include <string>

#include "rules/model/host_graph.hpp"

namespace graft {

/// A line for each node that is wanted or has a wanted edge: `kant: Phil { left = a, meals = 0, hungry }`.
std::string graph_text(const HostGraph& graph, const std::function<bool(NodeIndex)>& wants_node,
                       const std::function<bool(const HostEdge&)>& wants_edge);

/// What was deleted and created, a line each. Nodes are known by their names.
std::string change_text(const HostGraph& before, const HostGraph& after);

}  // namespace graft

#pragma once

#include <vector>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/storage/gxl_graph.hpp"
#include "rules/model/host_graph.hpp"

namespace graft::groove {

/// Joins host graphs at the nodes that share an `id:`, and checks their labels against the types, if there are any.
/// An untyped grammar allows a node several types; it then has them as flags, see `type_flag`.
HostGraph read_host_graphs(const std::vector<GxlGraph>& sources, const Typing& typing, Diagnostics& problems);

/// Where an edge of the graph leads.
EdgeEnd end_of(const HostGraph& graph, const HostEdge& edge);

}  // namespace graft::groove

#pragma once

#include <string>
#include <vector>

#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/storage/gxl_graph.hpp"
#include "rules/model/host_graph.hpp"
#include "rules/model/type_graph.hpp"

namespace graft::groove {

/// Joins type graphs at the types that they share.
TypeGraph read_type_graphs(const std::vector<GxlGraph>& sources, Diagnostics& problems);

/// Joins host graphs at the nodes that share an `id:`, and checks their labels against the types, if there are any.
/// An untyped grammar allows a node several types; it then has them as flags, see `type_flag`.
HostGraph read_host_graphs(const std::vector<GxlGraph>& sources, const Typing& typing, Diagnostics& problems);

/// Where an edge of the graph leads.
EdgeEnd end_of(const HostGraph& graph, const HostEdge& edge);

/// A message for each multiplicity that a well-typed graph breaks, and for a cycle of containment.
/// GROOVE takes such a start graph for ill-formed, not for an error state.
std::vector<std::string> broken_constraints(const HostGraph& graph, const Typing& typing);

}  // namespace graft::groove

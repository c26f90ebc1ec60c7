#pragma once

#include <string>
#include <vector>

#include "gxl/read/graphs/typing.hpp"

namespace graft::groove {

/// A message for each multiplicity that a well-typed graph breaks, and for a cycle of containment.
/// GROOVE takes such a start graph for ill-formed, not for an error state.
std::vector<std::string> broken_constraints(const HostGraph& graph, const Typing& typing);

}  // namespace graft::groove

#pragma once

#include <vector>

#include "gxl/read/storage/gxl_graph.hpp"
#include "rules/model/type_graph.hpp"

namespace graft::groove {

/// Joins type graphs at the types that they share.
TypeGraph read_type_graphs(const std::vector<GxlGraph>& sources, Diagnostics& problems);

}  // namespace graft::groove

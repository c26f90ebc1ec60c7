#pragma once

#include "gxl/write/aspect_graph.hpp"
#include "rules/grammar.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::gps_writer {

/// Draws the rule's levels and parameters into an empty graph. The rule must have been through `lower_expressions`
/// and `lower_quantifiers`. Throws `Inexpressible`.
void draw_rule(const Rule& rule, const TypeHierarchy& types, Algebra algebra, AspectGraph& graph);

}  // namespace graft::gps_writer

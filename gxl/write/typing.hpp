#pragma once

#include <string>
#include <vector>

#include "graft/rules/grammar.hpp"
#include "graft/rules/type_hierarchy.hpp"

namespace graft::gps_writer {

/// Whether GROOVE, which goes by the types that the variables are declared with, finds the edge in the type graph.
bool is_declared(const Edge& edge, const Rule& rule, const TypeHierarchy& types);

/// Turns each merger so that the node with the more specific type remains, as GROOVE demands.
void orient_mergers(Rule& rule, const TypeHierarchy& types);

/// GROOVE wants a type on every node of a typed rule. Adds a common supertype if some variable has none.
void type_all_variables(Grammar& grammar);

/// Makes `forbidden` rules of the constraints that GROOVE's type graphs lack, or would check at the wrong moment.
void constraints_to_rules(Grammar& grammar);

}  // namespace graft::gps_writer

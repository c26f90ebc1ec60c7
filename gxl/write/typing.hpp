#pragma once

#include "gxl/read/graphs/typing.hpp"
#include "rules/grammar.hpp"

namespace graft::gps_writer {

using EdgeTarget = groove::EdgeEnd;

bool covers(const EdgeTarget& declared, const EdgeTarget& target, const TypeHierarchy& types);

/// Whether the type graph lets the rule create the edge, going by the types that its variables are declared with.
bool can_create(const Edge& edge, const Rule& rule, const TypeHierarchy& types);

/// Turns each merger so that the node with the more specific type remains, as GROOVE demands.
void orient_mergers(Rule& rule, const TypeHierarchy& types);

/// Throws `Inexpressible` if the types rule out a path of the rule, since GROOVE then rejects the grammar.
void require_possible_paths(const Rule& rule, const groove::Typing& types);

/// GROOVE wants one type on each node of a typed rule, and each edge declared for those very types. Narrows the
/// variables' types by their tests, and adds a common supertype and abstract edges where rules need them.
void fit_types(Grammar& grammar);

}  // namespace graft::gps_writer

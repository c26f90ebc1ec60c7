#pragma once

#include "rules/grammar.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// Whether the system's states are smaller, by far, under `interaction.pointers`.
bool prefers_pointers(const System& system);

/// Makes the system the start graph of rules that are built on `interaction.system`. With `symmetry`, it has only
/// the `name` attributes that some rule reads.
///
/// Nodes are named for people: `buffer`, its state `buffer@full`, its action `buffer:left.get`, and the interaction
/// `source.put|buffer.get`.
Grammar with_system(Grammar rules, const System& system, bool symmetry = false);

/// Likewise for a graph that `with_system` made earlier.
Grammar with_graph(Grammar rules, HostGraph start, bool symmetry);

/// Whether an edge says which state a component is in.
bool is_mark(const HostEdge& edge);

}  // namespace graft::interaction

#pragma once

#include <vector>

#include "rules/grammar.hpp"

namespace graft {

/// What is wrong with a grammar, whatever notation it came from: its type graph, the variables and sorts of its
/// rules, its control program, and its start graph as `check_graph` sees it.
std::vector<Diagnostic> check_grammar(const Grammar& grammar);

/// The nodes and edges that the type graph does not allow, each reported at `place`. Multiplicities, ranges and
/// containment are left to the search, under `Settings::type_policy`.
std::vector<Diagnostic> check_graph(const HostGraph& graph, const TypeGraph& types, const Place& place = {});

}  // namespace graft

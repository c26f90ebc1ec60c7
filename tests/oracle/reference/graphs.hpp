#pragma once

#include <vector>

#include "random.hpp"
#include "rules/grammar.hpp"

namespace graft::oracle {

/// The vocabulary of all generated graphs and rules: the types A, B (a subtype of A) and S, below the abstract Thing;
/// the edges a, b and s; the flags f and g; the integer attribute n.
TypeGraph vocabulary();

/// Without `typed`, some nodes have no type.
HostGraph random_graph(Random& random, std::size_t nodes, bool typed);

/// Graphs with many symmetries, among them pairs that colour refinement cannot tell apart. All nodes have `type` and
/// all edges `label`, and no graph has more than `most_nodes`.
std::vector<HostGraph> symmetric_graphs(const std::string& type, const std::string& label, std::size_t most_nodes);

HostGraph disjoint_union(HostGraph left, const HostGraph& right);
/// Adds clients, all alike, to some nodes, and tokens without edges.
HostGraph with_twins(HostGraph graph, Random& random);
/// The same graph with its nodes and edges in another order.
HostGraph permuted(const HostGraph& graph, Random& random);
/// With one small change, which may or may not keep it isomorphic.
HostGraph perturbed(HostGraph graph, Random& random);

}  // namespace graft::oracle

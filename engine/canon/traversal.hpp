// Canonical labelling of heaps by traversal, which is cheaper than colour refinement.
//
// A node whose shape no other has can be told from all the rest. So can the only target of one of its labels, or the
// only target with a certain shape, and so on from there. Nodes that are left over are told apart by their edges to
// those that have numbers. Each choice depends on the graph's structure alone, so isomorphic graphs get corresponding
// orders, or both get none.
#pragma once

#include "engine/canon/node_shapes.hpp"

namespace graft::engine {

class Traversal {
public:
    explicit Traversal(const WorkGraph& graph) : graph_(graph), fixed_(graph.layout().fixed) {}

    /// The free nodes in canonical order, which also shows that no symmetry moves them. Empty if it finds none.
    std::span<const NodeId> order(std::span<const NodeId> free_nodes, const NodeShapes& shapes);

private:
    static constexpr NodeId unnumbered = ~0U;

    struct Candidate {
        std::uint64_t hash = 0;
        NodeId node = 0;

        bool operator<(const Candidate& other) const { return hash < other.hash; }
    };

    void start_from_unique_shapes(std::span<const NodeId> free_nodes, const NodeShapes& shapes);
    void start_from_unique_neighbourhoods(std::span<const NodeId> free_nodes, const NodeShapes& shapes);
    void start_from(NodeId node, const NodeShapes& shapes);

    const WorkGraph& graph_;
    NodeId fixed_;
    std::vector<NodeId> numbers_;  ///< Per node.
    std::vector<NodeId> order_;
    NodeId numbered_ = 0;
    std::vector<std::uint32_t> uses_;  ///< Per shape; all 0 between calls.
    std::vector<Candidate> starts_;
    std::vector<Candidate> siblings_;
};

}  // namespace graft::engine

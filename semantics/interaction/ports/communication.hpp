#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "semantics/interaction/system.hpp"

namespace graft::interaction {

/// An interaction of k actions connects k(k-1)/2 pairs of ports. This many, beyond one each, are listed.
inline constexpr std::uint64_t most_further_links = 1'000'000;

/// Two connected ports, the lesser first.
struct Link {
    PortId left;
    PortId right;
    /// For each interaction that has an action of both, those two, counted within the ports. Sorted.
    std::vector<std::pair<Index, Index>> joint;
};

/// Who talks to whom.
struct Communication {
    struct ActionUse {
        Index interactions = 0;
        bool is_solo = false;
    };

    explicit Communication(const System& system);

    std::vector<Link> links;  ///< Sorted.
    /// If there are too many links, each member of an interaction is linked to the next two only. That still shows
    /// which ports are connected, which of them uniquely, and whether the graphs are trees.
    bool is_abridged = false;
    std::vector<std::vector<std::vector<PortId>>> partners;  ///< By component and port.
    std::vector<std::vector<ActionUse>> uses;                ///< By component and action.
};

/// An undirected graph without loops or parallel edges. The components are its first vertices.
struct CommunicationGraph {
    std::vector<std::string> vertices;
    std::vector<std::pair<Index, Index>> edges;
};

CommunicationGraph protocol_graph(const System& system, const Communication& communication);
CommunicationGraph component_graph(const System& system, const Communication& communication);

/// What keeps a graph from being a tree.
struct TreeDefects {
    std::vector<Index> islands;  ///< If it is not connected, the first vertex of each part.
    std::vector<Index> cycle;    ///< One of them, if there is any.

    [[nodiscard]] bool empty() const { return islands.empty() && cycle.empty(); }
};

TreeDefects tree_defects(const CommunicationGraph& graph);

}  // namespace graft::interaction

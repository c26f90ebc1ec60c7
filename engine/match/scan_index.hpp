#pragma once

// Lets a scan of a large graph cost what has changed since the last one.
//
// A scan is followed by tests of the node's own flags and edges. A node that fails them is struck from that scan's
// candidates until an edit touches it. The others come in the same order as in a plain scan.
//
// Free nodes with the same type, flags and edges are *twins*: swapping two is a symmetry of the graph. Where a scan has
// many candidates and its matches are only counted, one twin stands for all.

#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/graph/work_graph.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

/// A set of places in a list, as bits under a summary of the words that are not zero.
class PlaceSet {
public:
    static constexpr std::size_t none = ~std::size_t{0};

    /// To all places below `size`.
    void fill(std::size_t size);
    void add(std::size_t place);
    void remove(std::size_t place);
    /// The least member from `place` on.
    [[nodiscard]] std::size_t next(std::size_t place) const;

private:
    std::vector<std::uint64_t> words_;
    std::vector<std::uint64_t> summary_;
};

class ScanIndex {
public:
    /// What is known about one scan of one type.
    struct Scan {
        /// Plans that read only the scanned node. The rest of the scan's plan fails unless one of them succeeds.
        std::vector<std::vector<Op>> filters;
        /// Each match is an event of its own, so the events of twins correspond.
        bool can_count = false;
        bool has_many_matches = false;
        PlaceSet candidates;       ///< In `nodes_of`.
        PlaceSet twin_candidates;  ///< The same, where the first of its twins stands for a node.
    };

    ScanIndex(const Code& code, const WorkGraph& graph) : code_(code), graph_(graph) {}

    /// Up to date with the graph.
    Scan& scan(const Op* op, TypeId type);
    /// Makes `twins_of` work for the type.
    void find_twins(TypeId type);
    /// The node and its twins. Empty if it is known to have none.
    [[nodiscard]] std::span<const NodeId> twins_of(NodeId node) const {
        return node < memberships_.size() && memberships_[node].twins != nullptr ? *memberships_[node].twins
                                                                                 : std::span<const NodeId>();
    }

private:
    struct OfType {
        std::unordered_map<const Op*, Scan> scans;
        bool has_twins = false;
    };
    struct Membership {
        std::vector<NodeId>* twins = nullptr;
        std::uint64_t hash = 0;
        std::size_t place = 0;
    };

    void update();
    void add_candidate(NodeId node);
    void join_twins(NodeId node);
    /// Returns the twin that has become the first, if any has.
    std::optional<NodeId> leave_twins(NodeId node);

    const Code& code_;
    const WorkGraph& graph_;
    std::unordered_map<TypeId, OfType> types_;
    std::unordered_map<std::uint64_t, std::vector<NodeId>> twins_;  ///< By a hash of what they share.
    std::vector<Membership> memberships_;                           ///< Per node.
    std::vector<NodeId> promoted_;
};

}  // namespace graft::engine

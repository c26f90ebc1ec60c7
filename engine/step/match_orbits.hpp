#pragma once

#include "engine/canon/labeller.hpp"
#include "engine/match/events.hpp"

namespace graft::engine {

/// Events that a symmetry of the state maps to each other have isomorphic results, so one can stand for all.
class MatchOrbits {
public:
    /// Per event from `first` on, how many it stands for; 0 if an earlier one stands for it.
    /// `nodes` has the node of each of the generators' vertices.
    std::span<const std::uint32_t> weigh(const EventStack& events, std::size_t first, const Generators& generators,
                                         std::span<const NodeId> nodes, NodeId first_mobile, NodeId node_bound);

private:
    static constexpr std::uint32_t none = ~0U;

    struct Use {
        std::uint32_t event;
        std::uint32_t next;
    };

    /// The place in `table_` that holds the event with this call and top record, or would.
    std::uint32_t& place_of(const EventStack& events, std::size_t first, std::uint32_t call,
                            std::span<const Word> record);

    std::vector<std::uint32_t> table_;
    std::vector<std::uint32_t> first_use_;  ///< Per free node, a list of the events that mention it.
    std::vector<Use> uses_;
    std::vector<NodeId> image_;
    std::vector<Word> record_;
    DisjointSets orbits_;
    std::vector<std::uint32_t> weights_;
};

}  // namespace graft::engine

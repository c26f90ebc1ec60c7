#pragma once

#include "engine/step/workspace.hpp"

namespace graft::engine {

/// Events that a symmetry of the state maps to each other have isomorphic results, so one can stand for all.
class MatchOrbits {
public:
    /// With fewer events, finding the state's symmetries costs more than it can save.
    static constexpr std::size_t fewest_events = 3;

    /// Per event from `first` on, how many it stands for; 0 if an earlier one stands for it.
    std::span<const std::uint32_t> weigh(Workspace& workspace, const ControlState& control, std::size_t first);
    /// Takes away the events for which an earlier one stands.
    void keep_one_of_each(Workspace& workspace, const ControlState& control, std::size_t first);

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

#pragma once

#include <algorithm>

#include "engine/search/state_store.hpp"
#include "engine/state_space.hpp"

namespace graft::engine {

/// The target of a step that another process owns. No record is there.
constexpr StateRef elsewhere = 1;

/// A stored state that is to be expanded.
struct OpenState {
    StateRef ref = no_state;
    StateId id = no_parent;
};

/// Some states of one depth, what came of expanding them, and where the store has their successors. Its memory is used
/// again and again.
struct alignas(64) Batch : Expansions {
    struct Target {
        StateRef ref = no_state;  ///< If the store had it already; or `elsewhere`.
        std::uint64_t hash = 0;
    };

    void reset(std::uint64_t new_depth, Extent new_extent) {
        truncate(0);
        depth = new_depth;
        extent = new_extent;
        is_repeat = false;
        sources.clear();
        targets.clear();
        numbers.clear();
        std::ranges::for_each(outgoing, &RecordWriter::clear);
        senders.clear();
    }

    std::vector<OpenState> sources;  ///< After a `stop`, the later ones have no expansion.
    std::uint64_t depth = 0;
    Extent extent = Extent::all;
    bool is_repeat = false;  ///< The states have been expanded before, with fewer steps.

    std::vector<Target> targets;       ///< Per step,
    std::vector<StateNumber> numbers;  ///< as are these, if the store keeps numbers and had the target.
    // In a cluster.
    std::vector<RecordWriter> outgoing;  ///< Per process, the successors that it owns.
    std::string_view incoming;           ///< In place of sources, a message that has arrived.
    std::vector<StateId> senders;        ///< Per step of that message.
    double seconds = 0;
};

}  // namespace graft::engine

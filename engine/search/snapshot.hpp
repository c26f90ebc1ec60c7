#pragma once

// A breadth-first search as blocks of bytes, which engine/persist/saved_search.hpp describes. The states come depth by
// depth and the expanded ones first, so that they can be dealt out to any number of processes and each store again
// starts with its expanded states.
//
// All processes call these functions together, and the blocks pass through the leader.

#include "engine/archive.hpp"
#include "engine/search/committer.hpp"
#include "engine/search/worker_pool.hpp"

namespace graft::engine {

/// The sink is the leader's.
void save_snapshot(Committer& committer, LazyPool& pool, const Archive::Sink& sink);

struct Resumption {
    enum class Kind : std::uint8_t {
        afresh,
        going_on,
        finished,
        cut_short,  ///< A limit was reached first. The committer has the saved tally, but the store lacks states.
    };

    Kind kind = Kind::afresh;
    std::uint64_t states = 0;
    std::uint64_t depth = 0;  ///< Of the first state that is not expanded.
};

/// Throws `InputError` if the blocks are not those of a search of this program.
Resumption load_snapshot(Committer& committer, LazyPool& pool, Archive* archive);

}  // namespace graft::engine

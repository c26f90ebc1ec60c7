#pragma once

// What a reduction must preserve, read off a state space by a plain depth-first search.

#include <set>

#include "engine/state_space.hpp"

namespace graft::flat_tests {

struct Behaviour {
    std::set<std::string> errors;  ///< With their messages.
    /// The first few changes of the watched rules along each run, and where a run can go on for ever without another.
    std::set<std::string> runs;
    bool has_real_paths = true;  ///< The path to each error is one of the machine.

    bool operator==(const Behaviour&) const = default;
};

struct Search {
    Behaviour behaviour;
    std::size_t states = 0;
};

/// Empty if there are too many states. With the proviso, a state that closes a cycle is expanded in full.
std::optional<Search> search(const StateSpace& space, bool has_proviso = true);

}  // namespace graft::flat_tests

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explore.hpp"

namespace graft {

/// The states that a page shows, with a run to each.
struct StateSample {
    static constexpr std::uint64_t most_states = 150;
    static constexpr std::uint64_t most_transitions = 500;

    struct State {
        StateNumber number = 0;
        Trace trace;
        bool is_final = false;
        bool is_open = false;
        std::vector<std::string> errors;
    };
    struct Transition {
        StateNumber source = 0;
        Step step;  ///< It goes on from the run to `source`.
        StateNumber target = 0;
    };

    std::vector<State> states;
    std::vector<Transition> transitions;
    /// Otherwise it has only an initial state and some final ones, with numbers of their own and no transitions.
    bool is_whole = true;
};

/// Searches again for the states that `found` counted. If they are too many, or a limit is in the way, it takes a few
/// random runs instead. Empty if even the initial state is out of reach.
std::optional<StateSample> sample_states(const Machine& machine, const Exploration& found, const Limits& limits);

}  // namespace graft

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explore.hpp"

namespace graft {

/// A state space that is small enough to draw, with a run to each state.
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
        std::string label;  ///< It names nodes as the run to `source` does.
        StateNumber target = 0;
    };

    std::vector<State> states;
    std::vector<Transition> transitions;
};

/// Searches again for the states that `found` counted. Empty if they are too many, or if a limit is in the way.
std::optional<StateSample> sample_states(const Machine& machine, const Exploration& found, const Limits& limits);

}  // namespace graft

#pragma once

#include <unordered_map>

#include "engine/state_space.hpp"

namespace graft::engine {

/// Some states of a space, and the targets of the steps that each keeps.
struct Subspace {
    struct State {
        bool is_reduced = false;
        std::vector<std::uint32_t> targets;
    };

    std::unordered_map<std::string, std::uint32_t> numbers;  ///< By key.
    std::vector<State> states;
};

/// The full space, which must outlive it, with only those steps. Its expanders throw `ReductionFailed` if the full
/// space has other steps than the subspace was made for. The kinds of the steps that they leave out count as watched.
std::unique_ptr<StateSpace> restricted_space(const StateSpace& full, Subspace subspace);

}  // namespace graft::engine

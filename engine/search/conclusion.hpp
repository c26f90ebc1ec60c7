#pragma once

#include "engine/search/tally.hpp"
#include "engine/step/run.hpp"

namespace graft::engine {

/// What was found is worth reporting also when time or memory has run out.
inline Limits limits_for_replay(const Limits& limits) {
    return {.max_recipe_steps = limits.max_recipe_steps};
}

inline std::vector<std::string_view> views_of(std::span<const std::string> keys) {
    return {keys.begin(), keys.end()};
}

/// The counts, findings and warnings of a tally whose paths are known.
Exploration conclude(const Machine& machine, const Tally& total, const Limits& limits);

}  // namespace graft::engine

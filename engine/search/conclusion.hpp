#pragma once

#include "engine/search/tally.hpp"
#include "engine/state_space.hpp"
#include "engine/step/execution.hpp"

namespace graft::engine {

/// What was found is worth reporting also when time or memory has run out.
inline Limits limits_for_replay(const Limits& limits) {
    return {.max_recipe_steps = limits.max_recipe_steps};
}

inline std::vector<std::string_view> views_of(std::span<const std::string> keys) {
    return {keys.begin(), keys.end()};
}

/// A path of the machine to a state with an error.
struct ErrorPath {
    ErrorId error = 0;
    std::vector<std::string> keys;
    EventHints hints;
};

/// The counts, findings and warnings of a tally whose paths are known.
Exploration conclude(const StateSpace& space, const Tally& total, const ExploreOptions& options);

/// Replays the path, with no reduction. One that `may_wander` is shortened first.
Finding finding_of(const Machine& machine, ErrorPath path, bool may_wander, const ExploreOptions& options);

/// Keeps the errors sorted by rule.
inline void add_finding(Exploration& result, Finding finding) {
    const auto place = std::ranges::upper_bound(result.errors, finding.rule, {}, &Finding::rule);
    result.errors.insert(place, std::move(finding));
}

}  // namespace graft::engine

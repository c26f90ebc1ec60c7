#pragma once

#include <cstdint>

#include "cli/groove/plan.hpp"
#include "cli/groove/saved_files.hpp"

namespace graft::cli {

struct Generated {
    Exploration exploration;  ///< Only the counts, the warnings and the reason for stopping.
    std::uint64_t results = 0;
    std::string conclusion;  ///< In place of the count of results.
};

/// Adds the extensions that GROOVE lets its users leave out.
void complete_groove_paths(ModelRequest& request);

/// The `ltl` strategy. Its results are the states of a counterexample.
Generated generate_by_formula(const CheckedModel& checked, ExploreOptions options, SavedFiles& files);

/// The strategies that take all transitions of a state.
Generated generate_by_search(const Model& model, const GeneratorPlan& plan, ExploreOptions options, SavedFiles& files);

/// The linear and the random strategy.
Generated generate_by_walk(const Machine& machine, const GeneratorPlan& plan, const Limits& limits, std::uint64_t seed,
                           SavedFiles& files);

}  // namespace graft::cli

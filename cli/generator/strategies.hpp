#pragma once

#include <cstdint>

#include "graft/cli/generator/archive.hpp"
#include "graft/cli/generator/plan.hpp"
#include "graft/cli/search.hpp"

namespace graft::cli {

struct Generated {
    Exploration exploration;  ///< Only the counts, the warnings and the reason for stopping.
    std::uint64_t results = 0;
};

/// The strategies that take all transitions of a state.
Generated generate_by_search(const Subject& subject, const GeneratorPlan& plan, ExploreOptions options,
                             Archive& archive);

/// The linear and the random strategy.
Generated generate_by_walk(const Machine& machine, const GeneratorPlan& plan, const Limits& limits, std::uint64_t seed,
                           Archive& archive);

}  // namespace graft::cli

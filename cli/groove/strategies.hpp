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

/// GROOVE's other strategies. The seed is that of `random`.
Generated generate_by_search(const Model& model, const GeneratorPlan& plan, ExploreOptions options,
                             std::optional<std::uint64_t> seed, SavedFiles& files);

/// A short cut for `linear` and, with a seed, `random`. It gives nothing, and has done nothing, unless the path is long
/// or its graphs are large, and it never returns to a state.
std::optional<Generated> generate_in_place(const Machine& machine, const GeneratorPlan& plan, const Limits& limits,
                                           std::optional<std::uint64_t> seed, SavedFiles& files);

/// The `hunt` strategy, for a model in which the acceptor's rule is an error rule.
Generated generate_by_hunt(const Model& model, const GeneratorPlan& plan, ExploreOptions options,
                           std::optional<std::uint64_t> seed, SavedFiles& files);

inline std::string results_line(std::uint64_t results) {
    return "Exploration result: " + std::to_string(results) + " states, 0 transitions";
}

}  // namespace graft::cli

#pragma once

#include <doctest/doctest.h>

#include <cstdint>

#include "engine/options.hpp"
#include "reference/matching.hpp"
#include "reference/random.hpp"
#include "rules/printer.hpp"

namespace graft::oracle {

/// Half of the time all are on.
inline Optimisations random_optimisations(Random& random) {
    Optimisations optimisations;
    const bool all = random.chance(50);
    for (const OptimisationSwitch& one : optimisation_switches) {
        optimisations.*one.enabled = all || random.chance(50);
    }
    // The oracle can handle only small graphs, so some of those must count as large.
    optimisations.large_graph = random.pick({0U, 3U, 5U, optimisations.large_graph});
    return optimisations;
}

/// Runs `check(grammar, random)` on the grammar of each seed, which a failure then prints. Nearly all seeds must be
/// small enough for the oracle.
template <typename Generate, typename Check>
void for_random_grammars(std::size_t usual, const Generate& generate, const Check& check) {
    const std::vector<std::uint64_t> all = seeds(usual);
    std::size_t too_large = 0;
    for (const std::uint64_t seed : all) {
        const Grammar grammar = generate(seed);
        INFO("seed ", seed, ":\n", print_grammar(grammar));
        Random random(seed);
        try {
            check(grammar, random);
        } catch (const TooLarge&) {
            ++too_large;
        } catch (const std::exception& error) {
            FAIL_CHECK(std::string(error.what()));
        }
    }
    CHECK(too_large * 5 <= all.size());
}

}  // namespace graft::oracle

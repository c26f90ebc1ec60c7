#include <doctest/doctest.h>

#include <algorithm>

#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"
#include "property.hpp"
#include "reference/exploring.hpp"
#include "reference/grammars.hpp"
#include "reference/graphs.hpp"
#include "reference/isomorphism.hpp"
#include "round_trip.hpp"

namespace graft::testing {

using oracle::for_random_grammars;
using oracle::Random;

TEST_CASE("random graphs are read back as they were written") {
    for (const std::uint64_t seed : oracle::seeds(30)) {
        Random random(seed);
        const HostGraph graph = oracle::random_graph(random, random.between(1, 8), false);
        const ScratchFolder folder({{"start.gst", write_gst(graph)}});
        CHECK(oracle::isomorphic(read_host_graph(folder.path() / "start.gst"), graph));
    }
}

TEST_CASE("random grammars keep their counts through .graft") {
    for (const auto generate : {oracle::random_grammar, oracle::random_controlled_grammar}) {
        for_random_grammars(60, generate, [](const Grammar& grammar, Random&) {
            const auto depth = oracle::explore_naively(grammar, 12).max_depth;
            CHECK(size_of(through_graft(grammar), depth) == size_of(grammar, depth));
        });
    }
}

TEST_CASE("random grammars keep their counts through .gps, and few are refused") {
    std::size_t all = 0;
    std::size_t refused = 0;
    for (const auto generate : {oracle::random_grammar, oracle::random_controlled_grammar}) {
        for_random_grammars(60, generate, [&](Grammar grammar, Random&) {
            if (!grammar.procedures.empty()) {  // After some recipes, GROOVE's test of a property is a step.
                std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role == Role::error; });
            }
            // GROOVE's search stops at every error.
            const auto stop_at = [](Policy& policy) { policy = policy == Policy::report ? Policy::stop : policy; };
            std::ranges::for_each(grammar.rules, stop_at, &Rule::policy);
            stop_at(grammar.settings.type_policy);
            const auto depth = oracle::explore_naively(grammar, 12).max_depth;
            ++all;
            GpsFolder folder;
            try {
                folder = write_gps(grammar);
            } catch (const InputError&) {
                ++refused;
                return;
            }
            const std::string size = size_of(read_gps(ScratchFolder(folder.files).path()).grammar, depth);
            if (std::ranges::none_of(folder.warnings, [](const auto& text) {
                    return text.ends_with("more states") || text.ends_with("to its error");
                })) {
                CHECK(size == size_of(grammar, depth));
            }
        });
    }
    CHECK(refused * 10 < all);
}

}  // namespace graft::testing

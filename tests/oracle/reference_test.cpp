// The oracle's own tests, against numbers that are known without it.
#include <doctest/doctest.h>

#include "property.hpp"
#include "reference/exploring.hpp"
#include "reference/grammars.hpp"
#include "reference/graphs.hpp"
#include "reference/isomorphism.hpp"
#include "rules/check.hpp"

namespace graft::oracle {

TEST_CASE("the symmetric graphs differ from each other, and not from their permutations") {
    Random random(1);
    const std::vector<HostGraph> graphs = symmetric_graphs("A", "a", 16);
    GraphClasses classes;
    for (std::size_t i = 0; i < graphs.size(); ++i) {
        CHECK(classes.number(graphs[i]) == i);
        CHECK(classes.number(permuted(graphs[i], random)) == i);
    }
}

TEST_CASE("the oracle counts the necklaces of six beads in two colours") {
    const Edge mark{0, LabelPattern::named(LabelKind::flag, "f")};
    Grammar grammar;
    grammar.rules.push_back({.name = "mark",
                             .variables = {Variable{}},
                             .top = {.variables = {0},
                                     .children = {{.quantifier = Quantifier::none, .edges = {mark}}},
                                     .created_edges = {mark}}});
    for (std::uint32_t bead = 0; bead < 6; ++bead) {
        grammar.start.add_edge(grammar.start.add_node(""), "next", NodeIndex{(bead + 1) % 6});
    }
    const Space space = explore_naively(grammar, 100);
    CHECK(space.graphs.size() == 14);
    CHECK(space.transitions == 42);  // Half of the 14 * 6 beads are unmarked.
    CHECK(space.final_states == 1);
}

TEST_CASE("random grammars are well-formed, and most do something") {
    std::size_t all = 0;
    std::size_t lively = 0;
    for (const auto generate : {random_grammar, random_controlled_grammar}) {
        for_random_grammars(40, generate, [&](const Grammar& grammar, Random&) {
            for (const Diagnostic& problem : check_grammar(grammar)) {
                FAIL_CHECK(problem.message);
            }
            ++all;
            lively += explore_naively(grammar, 3).graphs.size() > 1 ? 1 : 0;
        });
    }
    CHECK(lively * 3 > all);
}

}  // namespace graft::oracle

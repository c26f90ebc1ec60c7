// Shapes on which a naive canonical form takes factorial or quadratic time.

#include <doctest/doctest.h>

#include "engine/program.hpp"
#include "support.hpp"

using graft::Exploration;

namespace {

const std::string marking = R"(
    type Node { next: Node*, marked: flag }
    rule mark { n: Node; not n.marked; + n.marked }
)";

}  // namespace

TEST_CASE("identical tokens are counted, not told apart") {
    const Exploration result = explored(marking + "start {" + repeated(50, ":Node") + "}");
    CHECK(result.states == 51);
    CHECK(result.transitions == 50 * 51 / 2);
}

TEST_CASE("a clique is as good as identical tokens") {
    std::string edges;
    for (int from = 0; from < 20; ++from) {
        edges += repeated(20, "n" + std::to_string(from) + " -next-> n@");
    }
    CHECK(explored(marking + "start {" + repeated(20, "n@: Node") + edges + "}").states == 21);
}

TEST_CASE("equal components are a multiset") {
    // Each of 12 pairs has 0, 1 or 2 marks.
    const Exploration result =
        explored(marking + "start {" + repeated(12, "a@: Node -next-> b@: Node -next-> a@") + "}");
    CHECK(result.states == 14 * 13 / 2);
}

TEST_CASE("one ring of six is not two rings of three") {
    const Exploration result = explored(R"(
        type Node { next: Node }
        rule swap injective { - a: Node -next-> b: Node, c: Node -next-> d: Node; + a -next-> d, c -next-> b }
        start {)" + repeated(6, "n@: Node -next-> n^") +
                                        "}");
    CHECK(result.states == 4);  // The partitions of 6 into rings of at least 2.
}

TEST_CASE("a ring of ten thousand nodes falls into a list in one way") {
    const Exploration result = explored(R"(
        type Node { next: Node? }
        rule cut { - n: Node }
        start {)" + repeated(10000, "n@: Node -next-> n^") +
                                            "}",
                                        {.limits = {.max_depth = 1}});
    CHECK(result.states == 2);
    CHECK(result.transitions == 10000);
}

TEST_CASE("equal robots on a ring leave the ring in the static part") {
    const std::string text = R"(
        type Place { next: Place }
        type Robot { at: Place }
        rule walk { r: Robot; r.at := r.at.next }
        start {)" + repeated(30, "p@: Place") +
                             repeated(30, "p@ -next-> p^") + repeated(3, ":Robot { at = p0 }") + "}";
    const graft::Machine machine(grammar_of(text));
    CHECK(machine.program().layout.permanent == 30);
    // By Burnside's lemma: 4,960 multisets of three places, and 10 that each of two rotations fixes.
    CHECK(graft::explore(machine).states == (4960 + 2 * 10) / 30);
}

TEST_CASE("a ring has the same states however its flags are matched and its rotations are found") {
    using graft::Optimisations;
    for (const auto left_out : {&Optimisations::hunting, &Optimisations::cells, &Optimisations::shared_plans,
                                &Optimisations::specialised_rules, &Optimisations::static_group}) {
        Optimisations optimisations;
        optimisations.*left_out = false;
        const Exploration result = graft::explore(graft::Machine(grammar_of(ring_of(14)), optimisations));
        CHECK(result.states == 16358);
        CHECK(result.transitions == 148043);
    }
}

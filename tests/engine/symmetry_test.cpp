// Shapes on which a naive canonical form takes factorial or quadratic time.

#include <doctest/doctest.h>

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

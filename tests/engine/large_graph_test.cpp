// Graphs of many nodes, on which a step must cost what it changes.

#include <doctest/doctest.h>

#include "engine/program.hpp"
#include "engine/simulator.hpp"
#include "support.hpp"

namespace {

const std::string cell_type = "type Cell { next: Cell?, here: flag }\n";

std::string list_of(int cells) {
    std::string edges;
    for (int cell = 1; cell < cells; ++cell) {
        edges += "c" + std::to_string(cell - 1) + " -next-> c" + std::to_string(cell) + "\n";
    }
    return "\nstart {" + repeated(cells, "c@: Cell") + edges + "c0.here }";
}

/// Explores with and without what large graphs get, and checks that the counts agree.
graft::Exploration explored_both_ways(const std::string& text) {
    graft::Optimisations small;
    small.large_graph = 40;
    graft::Optimisations plain;
    plain.state_trees = plain.scan_index = false;
    const graft::Exploration expected = graft::explore(graft::Machine(grammar_of(text), plain));
    const graft::Machine machine(grammar_of(text), small);
    REQUIRE(machine.program().parts != nullptr);
    graft::Exploration actual = graft::explore(machine, {.threads = 2});
    CHECK(actual.states_per_depth == expected.states_per_depth);
    CHECK(actual.transitions == expected.transitions);
    CHECK(actual.error_states == expected.error_states);
    return actual;
}

}  // namespace

TEST_CASE("the key of a large graph is short") {
    const graft::Machine machine(
        grammar_of(cell_type + "rule pop { - a: Cell; a.here; a -next-> b: Cell; + b.here }" + list_of(1000)));
    CHECK(graft::Simulator(machine).key().size() < 10);
    CHECK(graft::explore(machine).states == 1000);
}

TEST_CASE("a list that is shortened at either end is one state for each length") {
    const graft::Exploration result = explored_both_ways(cell_type + R"(
        rule pop { - a: Cell; a.here; a -next-> b: Cell; + b.here }
        rule drop { - a: Cell; not a.here; not { a -next-> :Cell } }
    )" + list_of(100));
    CHECK(result.states == 100);
    CHECK(result.transitions == 2 * 99);
}

TEST_CASE("large states that only their canonical forms tell apart stay apart") {
    const graft::Exploration result = explored_both_ways(cell_type + R"(
        rule forth { a: Cell -next-> b: Cell; - a.here; + b.here }
        rule back { a: Cell -next-> b: Cell; - b.here; + a.here }
        rule never { - a: Cell -next-> a }
    )" + list_of(60));
    CHECK(result.states == 60);
}

TEST_CASE("twins are counted for a rule that takes several of them") {
    const graft::Exploration result = explored_both_ways(R"(
        type Coin { up: flag }
        type Judge
        type Witness
        rule flip { :Judge; c: Coin; not c.up; + c.up }
        rule flip_back { :Witness; c: Coin; - c.up }
        rule flip_two { a, b: Coin; not a.up; not b.up; + a.up, b.up }
        rule pass injective { a, b: Coin; - a.up; not b.up; + b.up }
        start {)" + repeated(48, ":Coin") + ":Judge; :Witness; :Witness }");
    CHECK(result.states == 49);
}

TEST_CASE("nodes that differ only in the edges into them are not twins") {
    explored_both_ways(R"(
        type Coin { up: flag }
        type Purse { has: Coin* }
        rule flip { c: Coin; not c.up; + c.up }
        start { p: Purse
    )" + repeated(30, ":Coin") +
                       repeated(15, "p -has-> :Coin") + "}");
}

TEST_CASE("a step that rewrites all of a large graph leaves the next state intact") {
    const graft::Exploration result = explored_both_ways(cell_type + R"(
        type Clock { ticks: int }
        rule wait { c: Clock; c.ticks == 1; c.ticks := 2 }
        rule split {
            c: Clock; c.ticks < 8; c.ticks := c.ticks + 1
            forall { - a: Cell -next-> b: Cell; + a -next-> :Cell -next-> b }
        }
        start { :Clock { ticks = 0 }; :Cell -next-> :Cell -next-> :Cell }
    )");
    CHECK(result.states == 16);
    CHECK(result.error_states == 0);
}

TEST_CASE("a large graph that breaks its type graph is an error") {
    const graft::Exploration result = explored_both_ways(cell_type + R"(
        rule pop { - a: Cell; a.here; a -next-> b: Cell; + b.here }
        rule branch { a: Cell; a.here; + a -next-> :Cell }
    )" + list_of(60));
    CHECK(result.error_states == 59);
}

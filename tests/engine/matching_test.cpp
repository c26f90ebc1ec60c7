// Grammars that are too large for the random ones of the oracle to stand for.

#include <doctest/doctest.h>

#include "support.hpp"

namespace {

/// Two tokens on a ring of 200 places, however the places are written.
void check_two_tokens(const std::string& text) {
    for (const bool shared_plans : {true, false}) {
        const graft::Exploration result =
            graft::explore(graft::Machine(grammar_of(text), {.shared_plans = shared_plans}));
        CHECK(result.states == 200 * 201 / 2);
        CHECK(result.transitions == 2 * result.states);
    }
}

}  // namespace

TEST_CASE("hundreds of rules are told apart by a flag") {
    check_two_tokens(repeated(200, "rule r@ { p: P; - p.s@; + p.s^ }") + "start { p: P; p.s0; q: P; q.s0 }");
}

TEST_CASE("hundreds of rules are told apart by a value") {
    check_two_tokens("type P { at: int }\n" + repeated(200, "rule r@ { p: P; p.at == @; p.at := ^ }") +
                     "start { :P { at = 0 }; :P { at = 0 } }");
}

TEST_CASE("strings that rules compute are compared by content, in whatever order they arose") {
    const graft::Exploration result = explored(R"(
        type Bag { word: string* }
        rule grow { b: Bag -word-> w: string; length(w) < 3; not { b -word-> w + "x" }; + b -word-> w + "x" }
        start { b: Bag; b -word-> "a"; b -word-> "b" })");
    CHECK(result.states == 3 * 3);
}

TEST_CASE("a range is checked in every state") {
    const graft::Exploration result = explored(R"(
        type Counter { n: int(0..2) }
        rule up { c: Counter; c.n := c.n + 1 }
        start { :Counter { n = 0 } })");
    CHECK(result.states == 4);
    CHECK(result.errors.at(0).rule == "type");
}

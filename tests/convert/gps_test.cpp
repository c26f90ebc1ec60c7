#include <doctest/doctest.h>

#include <algorithm>

#include "engine/explore.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"
#include "reference/isomorphism.hpp"
#include "round_trip.hpp"

namespace graft::testing {
namespace {

void check_size_is_kept(const std::string& text, const std::string& size) {
    const Grammar grammar = from_text(text);
    CHECK(size_of(grammar) == size);
    CHECK(size_of(through_gps(grammar)) == size);
    CHECK(size_of(through_graft(through_gps(grammar))) == size);
}

std::string refusals_of(const std::string& text) {
    const Grammar grammar = from_text(text);
    std::string messages;
    try {
        write_gps(grammar);
    } catch (const InputError& error) {
        for (const Diagnostic& diagnostic : error.diagnostics()) {
            messages += std::to_string(diagnostic.line) + ": " + diagnostic.message + '\n';
        }
    }
    return messages;
}

bool warns(const std::string& text, const std::string& part) {
    return std::ranges::any_of(write_gps(from_text(text)).warnings,
                               [&](const std::string& warning) { return warning.find(part) != std::string::npos; });
}

}  // namespace

TEST_CASE("a node is created with the type of one that is known only by an abstract type") {
    check_size_is_kept(R"(
        abstract type Shape { fresh: flag }
        type Disc: Shape
        rule copy { a: Shape; a is $t; - a.fresh; + b: $t }
        start { :Disc { fresh } })",
                       "2 states, 1 steps");
}

TEST_CASE("a nested negation beside another level is kept") {
    // Of the boxes, only the one whose items are all ready is sealed; the one with no label stops nothing.
    check_size_is_kept(R"(
        rule seal {
            forall { b: Box; not { b -has-> i: Item; not i.ready }; + b.sealed; exists { b -label-> _ } }
        }
        rule ship { - b: Box; b.sealed }
        start { a, b: Box; i, j: Item; i.ready; a -has-> i; b -has-> j; a -label-> :Tag })",
                       "3 states, 4 steps");
}

TEST_CASE("a division is undefined only where it is needed") {
    check_size_is_kept(R"(
        type Cell { n: int, done: flag }
        rule lazy { c: Cell; not c.done; let n = c.n; (if n == 0 then 1 else 4 / n) > 0; + c.done }
        rule strict { c: Cell; c.done; c.n := 2 / c.n }
        start { :Cell { n = 0 } })",
                       "2 states, 1 steps");
}

TEST_CASE("a rule that changes nothing stays a step") {
    check_size_is_kept("rule look { :A }\ncontrol { look; look }\nstart { :A }", "3 states, 2 steps");
}

TEST_CASE("an integer beyond 32 bits keeps its value beside reals") {
    check_size_is_kept(R"(
        type Cell { n: int, x: real }
        rule halve { c: Cell; c.n > 1000000000; c.n := c.n / 2 }
        start { :Cell { n = 4294967296, x = 0.5 } })",
                       "4 states, 3 steps");
}

TEST_CASE("a recipe that may halt keeps its steps") {
    check_size_is_kept(R"(
        rule mark { a: A; not a.marked; + a.marked }
        function give_up { halt }
        recipe one { mark or give_up or { mark; while skip { mark } } }
        start { :A; :A; :Never })",
                       "3 states, 3 steps");
}

TEST_CASE("what GROOVE cannot express does no harm in a rule that never matches") {
    const std::string text = R"(
        type Cell { n: int }
        type Mask: Cell
        rule mask(c) { c: Mask; c.n := c.n & 1 }
        rule up { c: Cell; c.n < 2; c.n := c.n + 1 }
        start { :Cell { n = 0 } })";
    check_size_is_kept(text, "3 states, 2 steps");
    CHECK(warns(text, "mask never matches"));
    CHECK_FALSE(refusals_of(text + "\nrule make { + :Mask { n = 0 } }").empty());
}

TEST_CASE("negative priorities keep their order") {
    check_size_is_kept(R"(
        rule late priority -1 { a: A; not a.late; + a.late }
        rule early { a: A; not a.early; + a.early }
        start { :A })",
                       "3 states, 2 steps");
}

TEST_CASE("a rule may use what only a subtype has") {
    check_size_is_kept(R"(
        type Shape
        type Circle: Shape { round: flag, next: Circle? }
        type Other
        rule mark { s: Shape; not { s is Circle; s.round }; optional { s is Circle; + s.round } }
        rule cut { - x: node -next-> y: node }
        start { c: Circle; c -next-> c; :Other })",
                       "4 states, 4 steps");
}

TEST_CASE("one rule alone may check for dangling edges") {
    check_size_is_kept(R"(
        rule careful no_dangling { - a: A; a -to-> b: B }
        rule careless { - c: C }
        start { a: A -to-> :B; c: C -to-> a })",
                       "3 states, 2 steps");
}

TEST_CASE("a loop that an incoming edge matches does not dangle") {
    check_size_is_kept(R"(
        rule careful no_dangling { b: A -to-> a: A; - a }
        rule careless { - c: C }
        start { a: A; a -to-> a })",
                       "2 states, 1 steps");
}

TEST_CASE("ranges and multiplicities stop the same states, but not the graphs inside a recipe") {
    const std::string text = R"(
        type Counter { n: int(0..2), at: Place }
        type Place
        rule lift(out c) { - c: Counter -at-> :Place }
        rule drop(in c) { c: Counter; + c -at-> p: Place; c.n := c.n + 1 }
        recipe hop { lift(out c); drop(c) }
        start { :Counter { n = 0, at = p }; p: Place })";
    check_size_is_kept(text, "4 states, 3 steps");
    CHECK(explore(Machine(through_gps(from_text(text)))).error_states == 1);
}

TEST_CASE("error rules that share a name end their branches") {
    const std::string text = R"(
        type Counter { n: int }
        rule up { c: Counter; c.n := c.n + 1 }
        rule down { c: Counter; c.n := c.n - 1 }
        error out_of_bounds { c: Counter; c.n > 1 }
        error out_of_bounds { c: Counter; c.n < -1 }
        start { :Counter { n = 0 } })";
    check_size_is_kept(text, "5 states, 6 steps");
    CHECK(explore(Machine(through_gps(from_text(text)))).error_states == 2);
}

TEST_CASE("several initial states get one root, which no error rule stops") {
    const std::string text = R"(
        type Token { colour: int? }
        rule paint(in colour: int) { t: Token; not t.colour; t.colour := colour }
        rule fade { t: Token; t.colour > 1; t.colour := t.colour - 1 }
        error unpainted { t: Token; not t.colour }
        recipe choose { paint(1) or paint(2) }
        initial choose
        start { :Token })";
    CHECK(size_of(from_text(text)) == "2 states, 1 steps");
    CHECK(size_of(through_gps(from_text(text))) == "3 states, 3 steps");
    CHECK(warns(text, "extra root"));
}

TEST_CASE("compound conditions, repetitions and empty functions are kept") {
    check_size_is_kept(R"(
        rule a { x: X; not x.a; + x.a }
        rule b { - x: X is ?a; + x.b }
        rule c { x: X; x.b; + x.c }
        function nothing { skip }
        function both { a; b }
        control { nothing; if both { c } else { halt }; repeat { a; b }; until { c; c } { a } }
        start { :X })",
                       "7 states, 7 steps");
}

TEST_CASE("names that GROOVE cannot spell are changed, and stay apart and inside the folder") {
    const std::string text = R"(
        rule `../up` { x: `my type`; not x.`é ` ; + x.`é ` }
        rule `while` { x: `my type` -(`a b` . `a_b`)-> y: node; not y.seen; + y.seen }
        rule While { x: node -`new:c`-> y: `int`; not x.seen; + x.seen }
        start { x: `my type` -`a b`-> y: node -`a_b`-> z: `int`; y -`new:c`-> z })";
    check_size_is_kept(text, "8 states, 12 steps");
    CHECK(warns(text, "the type 'my type' is written as 'my_type'"));
    for (const auto& [path, content] : write_gps(from_text(text)).files) {
        CHECK(path.find("..") == std::string::npos);
        CHECK(path.front() != '/');
    }
}

TEST_CASE("a graph keeps its awkward labels and values") {
    HostGraph graph;
    const NodeIndex node = graph.add_node("A", "PHILOSOPHER#1");
    for (const char* label : {"new:x", "a <b> & \"c\"", "{d*}", "?", "né"}) {
        graph.add_edge(node, label, graph.add_node("", "PHILOSOPHER_1"));
    }
    for (const Value& value : {Value(std::string("say \"hi\" \\ <&>\nbye ")), Value(std::string()), Value(-1.5e-7),
                               Value(2.0), Value(std::int64_t{-7}), Value(true)}) {
        graph.add_attribute(node, "value", value);
    }
    const ScratchFolder folder({{"start.gst", write_gst(graph)}});
    CHECK(oracle::isomorphic(read_host_graph(folder.path() / "start.gst"), graph));

    graph.add_flag(node, "not a name");
    CHECK_THROWS_WITH_AS(write_gst(graph), doctest::Contains("the flag 'not a name'"), InputError);
}

TEST_CASE("all that GROOVE cannot express is refused at once, by name and place") {
    CHECK(refusals_of(R"(type Cell { n: int, s: string }
        rule mask { c: Cell; c.n := c.n & 1 }
        rule path { c: Cell; c.s := "C:\\" }
        rule get(out n) { c: Cell -n-> n: int }
        rule set(in n: int) { c: Cell; c.n := n }
        recipe next { get(out n); set(n + 1) }
        start { :Cell { n = 0, s = "" } })") ==
          "2: in 'mask': GROOVE cannot express the bit operator '&'\n"
          "3: in 'path': GROOVE cannot express the string \"C:\\\\\", which ends in a backslash\n"
          "6: in 'next': GROOVE cannot express an argument that is computed from a variable\n");
}

TEST_CASE("what GROOVE does differently gets a warning") {
    CHECK(warns("type A { n: int }\nstart { :A { n = 1 } }", "no 64-bit integers"));
    CHECK_FALSE(warns("setting algebra = int32", "no 64-bit integers"));
    CHECK(warns("error stuck when stuck { :A }", "stuck states"));
    CHECK(warns("error noted policy report { :A }", "does not search beyond an error"));
}

}  // namespace graft::testing

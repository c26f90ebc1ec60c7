// What the language's short forms mean, as the engine runs them.

#include <algorithm>

#include "engine/simulator.hpp"
#include "support.hpp"

namespace graft::testing {
namespace {

const std::string cells = R"(
type Cell { id: int, limit: int?, next: Cell?, busy: flag, on: bool?, tags: string* }
type Special: Cell { bonus: int }
start {
    a: Cell { id = 1, limit = 2, next = b, busy, tags = "x", tags = "y" }
    b: Special { id = 2, limit = 5, next = c, on = false, bonus = 7 }
    c: Cell { id = 3, on = true }
}
)";

/// The ids of the cells `x` for which the clauses hold.
std::string selected(const std::string& clauses, const std::string& declarations = "") {
    const Machine machine(read(cells + declarations + "\nrule pick(x: Cell) \"{x.id}\" { " + clauses + " }"));
    std::string ids;
    for (const Step& step : Simulator(machine).steps()) {
        ids += step.label;
    }
    std::ranges::sort(ids);
    return ids;
}

/// The fields of a cell after one step, sorted.
std::string after_step(const std::string& clauses, const std::string& cell) {
    const Machine machine(read(cells + "rule change { " + clauses + " }"));
    Simulator simulator(machine);
    REQUIRE(simulator.take_first().has_value());
    const HostGraph graph = simulator.graph();
    std::multiset<std::string> fields;
    for (const HostEdge& edge : graph.edges) {
        const auto* node = std::get_if<NodeIndex>(&edge.target);
        const auto* value = std::get_if<Value>(&edge.target);
        if (graph.node(edge.source).name == cell) {
            fields.insert(edge.label + (node != nullptr ? "=" + graph.node(*node).name : "") +
                          (value != nullptr ? "=" + to_text(*value) : ""));
        }
    }
    std::string text;
    for (const std::string& field : fields) {
        text += field + " ";
    }
    return text;
}

TEST_CASE("the literal -0.0 keeps its sign where reals are doubles") {
    const auto labels = [](const std::string& more) {
        const Machine machine(read(more + R"(
            type C { r: real, s: real }
            start { :C { r = -0.0, s = -0.00 } }
            rule negative "{c.r} {c.s}" { c: C -r-> -0.0 }
            rule positive "positive" { c: C -r-> 0.0 }
        )"));
        std::set<std::string> found;
        for (const Step& step : Simulator(machine).steps()) {
            found.insert(step.label);
        }
        return found;
    };
    CHECK(labels("") == std::set<std::string>{"-0.0 -0.0"});
    CHECK(labels("setting algebra = big") == std::set<std::string>{"0.0 0.00", "positive"});
}

TEST_CASE("a level can be an operand") {
    const std::string all_later_are_busy = "forall { x -next+-> y: Cell; exists { y.busy } }";
    CHECK(selected(all_later_are_busy) == "3");
    CHECK(selected("not " + all_later_are_busy) == "12");
    CHECK(selected("x.id == 1 or " + all_later_are_busy) == "13");
    CHECK(selected("not forall+ { x -next-> _ }") == "3");
    CHECK(selected("not not { x -next-> _ }") == "12");
    CHECK(selected("not exists { x -next-> _ }") == "3");
    CHECK(selected("not either { x.busy } or { x.on }") == "2");
    CHECK(selected("(exists { x -next-> :Special }) or x.on") == "13");
    CHECK(selected("x.id > 1 and exists { y: Cell; y.id > x.id }") == "2");
    CHECK(selected("let last = not exists { x.next }; let is_led_to = exists { _ -next-> x }; last != is_led_to") ==
          "2");
    CHECK(selected("not `forall` { x -next-> _ }") == "3");
}

TEST_CASE("a comparison that reads an absent field is false, and no more than that") {
    CHECK(selected("x.limit >= 3") == "2");
    CHECK(selected("not x.limit < 3") == "23");
    CHECK(selected("x.limit < 3 or x.id == 3") == "13");
    CHECK(selected("not (x.limit < 3 or x.id == 3)") == "2");
    CHECK(selected("x.next.next.id == 3") == "1");
    CHECK(selected("x.next == none") == "3");
    CHECK(selected("x.on") == "3");
    CHECK(selected("x.on != none") == "23");
    CHECK(selected("not x.on") == "12");
    CHECK(selected("x.limit; not x.limit < 3") == "2");
}

TEST_CASE("conditions on the graph combine, and stand for values") {
    CHECK(selected("x.busy or x is Special") == "12");
    CHECK(selected("not _ -next-> x") == "1");
    CHECK(selected("x -~next-> :Special") == "3");
    CHECK(selected("x.bonus == 7; x: Special") == "2");
    CHECK(selected("x.next is Special and x.next.bonus > 0") == "1");
    CHECK(selected("(if x.busy then 1 else 3) == x.id") == "13");
    CHECK(selected("if x.id < 3 then x.id == 2 else true") == "23");
    CHECK(selected("if x.busy then { x.id == 0 } else if x.next then { } else { false }") == "2");
    CHECK(selected("count { x -next+-> _ } == 1") == "2");
    CHECK(selected("x -(next? . :Special)-> _") == "12");
    CHECK(selected("twice > 3; let twice = 2 * x.id") == "23");
}

TEST_CASE("or selects the matches of forall, whereas an inner level is demanded of them") {
    CHECK(selected("count { y: Cell; y.busy or y.limit > 4 } == x.id") == "2");
    CHECK(selected("forall { x -next*-> y: Cell; exists { y.on != none } }") == "23");
}

TEST_CASE("a pattern has its own variables") {
    const std::string patterns = "pattern followed(c: Cell, id: int) { c -next-> x: Cell; x.id == id }";
    CHECK(selected("followed(x, 3)", patterns) == "2");
    CHECK(selected("not followed(x, _)", patterns) == "3");
    CHECK(selected("followed(x.next, n: int); n == 3", patterns) == "1");
}

TEST_CASE("assignment") {
    CHECK(after_step("x: Cell { id = 3 }; x.limit := 9; x.id := x.id + 1", "c") == "id=4 limit=9 on=true ");
    CHECK(after_step("x: Special; x.limit := 9; x.next := x; x.on := none", "b") == "bonus=7 id=2 limit=9 next=b ");
    CHECK(after_step("x: Cell { id = 1 }; x.next := x.next.next; x.busy := x.id > 1; x.tags == \"y\"; x.tags := \"z\"",
                     "a") == "id=1 limit=2 next=c tags=x tags=z ");
    CHECK(after_step("x: Cell { id = 3 }; x.busy := not x.next", "c") == "busy id=3 on=true ");
    CHECK(after_step("x: Cell { id = 3 }; if { x.limit > 0 } then { x.id := 0 } else { - x.on }", "c") == "id=3 ");
    CHECK(after_step("x: Special; n: int; forall { y: Cell; collect n = sum(y.id) }; x.bonus := n; - x.next", "b") ==
          "bonus=6 id=2 limit=5 on=false ");
}

TEST_CASE("control") {
    const auto states = [](const std::string& control) {
        return explored(read(R"(
            type Counter { n: int }
            rule add(in step: int) { c: Counter; c.n + step <= 4; c.n := c.n + step }
            rule get(out n: int) { c: Counter; n == c.n }
            function twice(step) { add(step); add(step) }
            recipe both(step) { twice(step) }
            start { :Counter { n = 0 } }
            control { )" + control +
                             " }"))
            .states;
    };
    CHECK(states("twice(1)") == 3);
    CHECK(states("both(1)") == 2);
    CHECK(states("add(1) or add(2); add(3)") == 4);
    CHECK(states("add(1); get(out n); loop { add(n + 1) }") == 4);
    CHECK(states("try { add(5) } else { add(1) }") == 2);
    CHECK(states("if add(5) { halt } else { twice(2) }") == 3);
}

}  // namespace
}  // namespace graft::testing

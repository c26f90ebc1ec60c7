#include <doctest/doctest.h>

#include "engine/simulator.hpp"
#include "support.hpp"

using graft::Exploration;

namespace {

std::string counter_with(const std::string& declarations) {
    return R"(
        type Counter { n: int }
        start { :Counter { n = 0 } }
        rule begin { c: Counter; c.n == 0; c.n := 1 }
        rule up(in limit: int) { c: Counter; c.n < limit; c.n := c.n + 1 }
        rule wrap(in size: int) { c: Counter; c.n := (c.n + 1) % size }
        rule at(in value: int) { c: Counter; c.n == value }
    )" + declarations;
}

}  // namespace

TEST_CASE("a long recipe is one transition and needs no deep stack") {
    const Exploration result = explored(counter_with("recipe run { begin; loop { up(300000) } }\ncontrol { run }"));
    CHECK(result.states == 2);
    CHECK(result.transitions == 1);
    CHECK(result.final_states == 1);
}

TEST_CASE("a recipe that goes round in circles is the error divergence, however long the circle") {
    for (const std::string size : {"1", "2", "997"}) {
        const Exploration result = explored(counter_with("recipe run { begin; loop { wrap(" + size +
                                                         ") } }"
                                                         "\ncontrol { loop { run } }"));
        CHECK(result.complete());
        CHECK(result.final_states == 0);
        REQUIRE(result.errors.size() == 1);
        CHECK(result.errors[0].rule == "divergence");
    }
}

TEST_CASE("as in GROOVE, a branch is left for its else if the recipe cannot finish, but only at the first step") {
    const auto transitions = [](const std::string& before) {
        return explored(counter_with("recipe run { " + before + "if begin { at(5) } else { up(9) } }\ncontrol { run }"))
            .transitions;
    };
    CHECK(transitions("") == 1);
    CHECK(transitions("at(0); ") == 0);
}

TEST_CASE("a recipe that can leave its circle keeps that transition") {
    const Exploration result =
        explored(counter_with("recipe run { begin; repeat { wrap(5) }; at(3) }\ncontrol { run }"));
    CHECK(result.transitions == 1);
    CHECK(result.errors.at(0).rule == "divergence");
}

TEST_CASE("a circle in an atomic block is not the fault of a recipe on it") {
    const Exploration result = explored(
        counter_with("recipe turn { wrap(3); wrap(3) }\ncontrol { atomic { begin; repeat { turn }; at(2) } }"));
    CHECK(result.errors.empty());
    CHECK(result.final_states == 1);
}

TEST_CASE("a recipe that never repeats itself stops the search") {
    const Exploration result = explored(counter_with("recipe run { begin; loop { up(1000000000) } }\ncontrol { run }"),
                                        {.limits = {.max_recipe_steps = 5000}});
    CHECK(result.stop == graft::StopReason::recipe_steps);
    CHECK(result.final_states == 0);
}

TEST_CASE("a recipe that fails half way has not happened") {
    const Exploration result =
        explored(counter_with("recipe run { begin; at(2) }\ncontrol { try { run } else { up(1) } }"));
    CHECK(result.actions == std::map<std::string, std::uint64_t>{{"up", 1}});
}

TEST_CASE("an atomic block keeps its inner states only if it can finish") {
    CHECK(explored(counter_with("control { atomic { begin; up(5); at(2) } }")).states == 4);
    CHECK(explored(counter_with("control { atomic { begin; up(5); at(3) } }")).states == 1);
}

TEST_CASE("a confluent procedure follows one order, and backtracks from a match that leads nowhere") {
    const std::string text = R"(
        type Job { id: int, done: flag }
        type Switch { on: flag }
        rule begin { s: Switch; not s.on; + s.on }
        rule pick(out j: Job) { not j.done }
        rule finish(in j: Job) { j.id != 0; + j.done }
        recipe one { pick(out j); finish(j) }
        recipe all confluent { begin; loop { one } }
        start { :Switch
    )" + repeated(40, ":Job { id = @ }") +
                             "}";
    const graft::Machine machine(grammar_of(text + "\ncontrol { all }"));
    CHECK(graft::explore(machine).states == 2);
    CHECK(graft::Simulator(machine).take(0).applications.size() == 1 + 2 * 39);
}

TEST_CASE("an initial recipe gives several initial states and is not counted") {
    const std::string text = counter_with("recipe setup { begin; repeat { up(3) } }\ninitial setup\ncontrol { up(3) }");
    const Exploration result = explored(text);
    CHECK(result.initial_states == 3);
    CHECK(result.transitions == 2);
    CHECK(graft::Simulator(graft::Machine(grammar_of(text))).initial_count() == 3);
}

TEST_CASE("a repetition whose body may do nothing still ends") {
    for (const std::string body : {"repeat { up(2) }", "try { up(2) }", "repeat { at(9) }; repeat { up(2) }"}) {
        const Exploration result = explored(counter_with("control { repeat { " + body + " } }"));
        CHECK(result.actions.at("up") >= 2);
        CHECK(result.final_states == result.states);
    }
}

TEST_CASE("a condition after a recipe that ends by itself is a loop, unless GROOVE's counts are wanted") {
    const std::string text =
        counter_with("condition any_counter { :Counter }\nrecipe run { begin; loop { up(2) } }\ncontrol { run }");
    CHECK(explored(text).states == 2);
    CHECK(explored(text + "\nsetting strict = false").states == 3);
}

TEST_CASE("a control variable is part of the state until it is dead") {
    const std::string rules = R"(
        type Token { id: int }
        rule pick(out t: Token) { }
        rule use(in t: Token) { }
        start { :Token { id = 1 }; :Token { id = 2 } }
    )";
    CHECK(explored(rules + "control { pick(out t); use(t) }").states == 1 + 2 + 1);
}

TEST_CASE("a recipe's end is found whichever step it falls on") {
    for (int steps = 1020; steps < 1030; ++steps) {
        const std::string limit = std::to_string(steps);
        const Exploration result = explored(counter_with("recipe run { begin; until at(" + limit + ") { up(" + limit +
                                                         ") } }\ncontrol { atomic { run; wrap(7) } }"));
        CHECK(result.transitions == 2);
        CHECK(result.final_states == 1);
    }
}

TEST_CASE("a recipe does not end where the atomic block around it cannot be finished") {
    const Exploration result =
        explored(counter_with("recipe run { begin; repeat { up(3) } }\ncontrol { atomic { run; at(3) } }"));
    CHECK(result.states == 3);
    CHECK(result.transitions == 2);
}

TEST_CASE("a way into a circle succeeds if the circle can be left anywhere") {
    // Each of the three ways in is a transition, and each can go round to the one way out.
    const Exploration result = explored(counter_with(R"(
        rule set(in value: int) { c: Counter; c.n := value }
        recipe run { begin; set(0) or set(1) or set(2) }
        control { atomic { run; repeat { wrap(3) or wrap(3) }; at(0) } })"));
    CHECK(result.actions.at("run") == 3);
}

TEST_CASE("an initial recipe without a result is refused") {
    CHECK_THROWS_AS(explored(counter_with("recipe run { at(7) }\ninitial run")), graft::InputError);
}

TEST_CASE("a false promise of confluence hides no error, unless it is trusted") {
    const auto errors_of = [](int jobs, const std::string& promise) {
        const Exploration result = explored(R"(
            type S { x: int, a: flag, b: flag, on: flag }
            type Job { id: int, done: flag }
            rule begin { s: S; not s.on; + s.on }
            rule add { s: S; - s.a; s.x := s.x + 1 }
            rule double { s: S; - s.b; s.x := s.x * 2 }
            rule work { j: Job; not j.done; + j.done }
            error bad { s: S; s.x == 3 }
            control { all }
            recipe all )" + promise + R"( { begin; loop { add or double or work } }
            start { :S { x = 1, a, b }
        )" + repeated(jobs, ":Job { id = @ }") +
                                            "}");
        std::string names;
        for (const graft::Finding& error : result.errors) {
            names += error.rule + ' ';
        }
        return names;
    };
    CHECK(errors_of(3, "confluent") == "bad ");
    CHECK(errors_of(40, "confluent") == "bad confluence ");
    CHECK(errors_of(3, "confluent trusted").empty());
}

TEST_CASE("a state that is final only because a recipe cannot finish is pointed out") {
    const Exploration result = explored(counter_with("recipe run { begin; at(7) }\ncontrol { loop { run } }"));
    CHECK(result.final_states == 1);
    CHECK(result.warnings ==
          std::vector<std::string>{"a final state is final only because run starts there and cannot finish"});
    CHECK(explored(counter_with("recipe run { at(0); at(7) }\ncontrol { loop { run } }")).warnings.empty());
}

TEST_CASE("a deep recursion without variables returns as often as it was called") {
    const std::string rules = R"(
        type Counter { n: int, back: int }
        start { :Counter { n = 0, back = 0 } }
        rule add { c: Counter; c.n < 20000; c.n := c.n + 1 }
        rule back { c: Counter; c.back := c.back + 1 }
        error home when stuck { c: Counter; c.back == 19999 }
        control { descend }
    )";
    const Exploration by_function = explored(rules + "function descend { add; try { descend; back } }");
    CHECK(by_function.states == 40000);
    CHECK(by_function.error_states == 1);
    const Exploration by_recipe = explored(rules + "recipe descend { add; try { descend; back } }");
    CHECK(by_recipe.states == 2);
    CHECK(by_recipe.error_states == 1);
}

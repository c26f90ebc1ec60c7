// Searches that remember stretches of recipes and have sparse keys, against those that do without.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/explore.hpp"
#include "property.hpp"
#include "reference/grammars.hpp"
#include "rules/reader.hpp"

namespace graft::oracle {
namespace {

Exploration search(const Grammar& grammar, Optimisations optimisations, bool is_on, Limits limits) {
    optimisations.stretch_memo = optimisations.sparse_keys = is_on;
    limits.max_recipe_steps = 500;
    return explore(Machine(grammar, optimisations), {.threads = 1, .limits = limits});
}

std::string counts_of(const Exploration& result) {
    std::string text =
        std::to_string(result.transitions) + " transitions, " + std::to_string(result.final_states) + " final;";
    for (const std::uint64_t states : result.states_per_depth) {
        text += ' ' + std::to_string(states);
    }
    for (const Finding& error : result.errors) {
        text += "; " + error.rule + " in " + std::to_string(error.states);
    }
    return text;
}

/// Processes that run random programs over a shared heap. Each rule reaches its nodes from its process.
Grammar random_processes(std::uint64_t seed) {
    Random random(seed);
    const std::vector<std::string> bodies{
        "not p.holds; + p -holds-> :Box { n = 0 }",
        "p -holds-> b: Box; b.n < 2; b.n := b.n + 1",
        "p -holds-> b: Box; - b",
        "p -holds-> b: Box; not b.marked; + b.marked",
        "forall { p -holds-> b: Box; - b.marked }",
        "p -peer-> q: Process; q -holds-> b: Box; + p -holds-> b",
        "p -peer-> q: Process; - p -holds-> b: Box; + q -holds-> b",
        "p -holds-> b: Box; not { q: Process -holds-> b; q != p }; b.n := 0",
        "p -holds-> a: Box; p -holds-> b: Box; a.n < b.n; + a -next-> b",
        "p -(holds . next+)-> b: Box; b.marked; + p -holds-> b",
        "p -peer-> q: Process; + q.busy",
        "- p.busy",
        "not p.busy; p -peer-> q: Process; not q.holds",
        "+ p -peer-> p",
        "- p -peer-> p",
        "length(p.text) < 3; p.text := p.text + to_string(count { p -holds-> :Box })",
        "p -peer-> q: Process; q != p; p.text := q.text",
        "b: Box; not { :Process -holds-> b }; - b",
        "i: Item; i.id < 3; not i.taken; + i.taken, p -has-> i",
        "p -has-> i: Item; - i",
        "p -has-> i: Item; p -holds-> b: Box; + i -covers-> b",
    };
    std::string text = R"(
        type Process { holds: Box*, peer: Process*, busy: flag, text: string, has: Item* }
        type Item { id: int, taken: flag, after: Item?, covers: Box* }
        type Box { n: int, marked: flag, next: Box* }
        rule pick(out p: Process) {}
        rule quit(in p: Process) { p.text == "222"; - p }
        start { a: Process { text = "" }; b: Process { text = "" }; c: Process { text = "" }
            a -peer-> b -peer-> c -peer-> a
            i0: Item { id = 0 }
    )";
    for (std::size_t item = 1, items = random.chance(50) ? 70 : 3; item < items; ++item) {
        const std::string id = std::to_string(item);
        text += "i" + id + ": Item { id = " + id + ", after = i" + std::to_string(item - 1) + " }\n";
    }
    text += random.chance(20) ? "}\nsetting symmetry = false\n" : "}\n";
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        text += "rule r" + std::to_string(index) + "(in p: Process) { " + bodies[index] + " }\n";
    }
    const auto call = [&] { return "r" + std::to_string(random.between(0, bodies.size() - 1)) + "(p)"; };
    text += "recipe help { pick(out p); " + call() + "; " + call() + " }\n";
    for (const std::string name : {"one", "two", "three"}) {
        text += "recipe " + name + " { pick(out p); try { quit(p) } else { try { r0(p) }";
        for (std::size_t count = random.between(2, 6); count > 0; --count) {
            text += random.chance(15) ? "; " + call() : "; try { " + call() + " } else { try { " + call() + " } }";
        }
        text += " }; try { help } }\n";
    }
    return read_modules({SourceFile("processes.graft", text + "control { loop { one or two or three } }")}).grammar;
}

/// Kahn's networks, which are confluent: processes compute on their own data, and wait at channels that have one writer
/// and one reader. A channel does not lead to its processes, so a step wakes some that it never sees.
Grammar random_network(std::uint64_t seed) {
    Random random(seed);
    const std::vector<std::string> bodies{
        "p.x := (p.x + 1) % 5",
        "p.y := (p.x * 2 + p.y) % 4",
        "p.x := p.y; p.y := p.x",
        "p.x := p.id",
        "if { p.x < p.y } then { p.x := 3 } else { p.y := 2 }",
        "p -x-> v: int; if { p -y-> v } then { p.y := 4 } else { p.y := v }",
        "p -x-> v: int; forall { - p -tags-> v }",
        "+ p -tags-> p.x",
        "+ p -tags-> p.x, p -tags-> p.y",
        "+ p -tags-> 2",
        "p.y := count { p -tags-> v: int }",
        "forall { - p -tags-> v: int }",
        "p.x := count { k: int in 0..p.y; k != p.x } % 5",
        "p.y := 4 / (p.x - 3) % 5 + 4",
        "p.x := triangle(p.y) % 5",
        "p.y := either_of(p)",
        "e: Entry { key = p.x % 3 }; p.y := e.key + 1",
        "p.text := substring(to_string(p.x) + p.text, 0, 1)",
        "if { p.text == to_string(p.y) } then { p.x := 1 } else { p.text := to_string(p.x) }",
        "p.x := count { v: int; p -(x | y)-> v }",
        "p.holds := :Box { n = p.x }",
        "if { p -holds-> b: Box } then { p.holds := :Box { n = p.y, next = b }; b.next := none } else { p.x := 2 }",
        "forall { p -holds-> b: Box; p.x := b.n }",
        "p.holds := none",
    };
    const std::string put = "p -output-> c: Channel; not c.value; + c -value-> p.x";
    const std::string take = "p -input-> c: Channel; - c -value-> v: int; p.y := v";
    std::string text = R"(
        type Process { id: int, at: int, x: int, y: int, tags: int*, text: string, holds: Box?
                       input: Channel, output: Channel }
        type Channel { value: int? }
        type Box { n: int, next: Box? }
        type Entry { key: int }
        def triangle(n: int): int = if n <= 0 then 0 else n + triangle(n - 1)
        def agreed(p: Process): int = b.n when { p -(holds . next*)-> b: Box }
        def either_of(p: Process): int = 1 when { agreed(p) >= 0 }
        def either_of(p: Process): int = 2
        rule pick(out p: Process) {}
        rule quit(in p: Process) { p.at == 0; p.x == 4; p.y == 4; - p }
        rule rest {}
        rule wind(in p: Process) { p.at == 0; p.at := 1 }
        rule rewind(in p: Process) { p.at == 0; p.at := 4 }
        rule look(in p: Process, out n: int) { p -x-> n }
        rule note(in p: Process, in n: int) { p.y := (p.y + n) % 5 }
        rule collect { - b: Box; not { :Process -(holds . next*)-> b } }
        start { :Entry { key = 0 }; :Entry { key = 1 }; :Entry { key = 2 }
    )";
    const std::size_t processes = random.between(2, 4);
    for (std::size_t id = 0; id < processes; ++id) {
        text += fmt::format(
            "c{0}: Channel; :Process {{ id = {0}, at = 0, x = {1}, y = 1, text = \"\", "
            "input = c{0}, output = c{2} }}\n",
            id, random.between(0, 3), (id + 1) % processes);
    }
    text += "}\n";
    std::string actions = "r1(p)";
    const std::size_t length = random.between(4, 9);
    for (std::size_t at = 1; at <= length; ++at) {
        const std::string& body = at == 2 ? put : (at == length ? take : bodies[random.between(0, bodies.size() - 1)]);
        text += fmt::format("rule r{0}(in p: Process) {{ p.at == {0}; p.at := {1}; {2} }}\n", at,
                            at == length ? 0 : at + 1, body);
        actions += at == 1 ? "" : fmt::format(" or r{}(p)", at);
    }
    text += "function act(p) { " + actions + R"( }
        recipe run confluent trusted { pick(out p); act(p); loop { act(p) } }
        function settle confluent trusted { loop { run }; loop { collect } }
        recipe one { pick(out p); try { quit(p) } else { wind(p) }; settle; rest }
        recipe four { pick(out p); rewind(p); settle }
        recipe two { pick(out p); look(p, out n); rewind(p); note(p, n); settle; look(p, out m); note(p, m + n) }
        recipe three { pick(out p); wind(p); act(p) }
        control { loop { one or two or three or four } }
    )";
    return read_modules({SourceFile("network.graft", text)}).grammar;
}

}  // namespace

TEST_CASE("remembered stretches and sparse keys change no count") {
    for (const auto generate : {random_processes, random_network, random_controlled_grammar}) {
        for_random_grammars(40, generate, [](const Grammar& grammar, Random& random) {
            const Optimisations optimisations = random_optimisations(random);
            const Limits limits{.max_depth = search(grammar, optimisations, false, {.max_states = 100}).depth};
            const Exploration expected = search(grammar, optimisations, false, limits);
            if (expected.stop != StopReason::recipe_steps) {
                CHECK(counts_of(search(grammar, optimisations, true, limits)) == counts_of(expected));
            }
        });
    }
}

TEST_CASE("a stretch that reads a counter is learnt once, and still computes what the rules do") {
    const Grammar grammar = read_modules({SourceFile("counter.graft", R"(
        type Process { n: int, phase: int, holds: Box? }
        type Box { n: int }
        rule pick(out p: Process) {}
        rule wind(in p: Process) { p.phase < 9; p.phase := p.phase + 1 }
        rule box(in p: Process) { p.phase == 9; p.n < 300; + p -holds-> :Box { n = p.n + 1 } }
        rule unbox(in p: Process) { p -holds-> b: Box; p.n := b.n; - b; p.phase := 0 }
        recipe round { pick(out p); loop { wind(p) }; box(p); unbox(p) }
        control { loop { round } }
        start { :Process { n = 0, phase = 0 } }
    )")})
                                .grammar;
    const Exploration result = explore(Machine(grammar), {.threads = 1, .measure_phases = true});
    CHECK(result.states == 301);
    CHECK(result.inner_applications.at("box") < 10);
}

TEST_CASE("a long run uses stretches throughout, and its circle is noticed within the limit on steps") {
    const auto run = [](const std::string& next, std::uint64_t limit) {
        const std::string text = "rule count_up(in c: Counter) { c.n < 300000; c.n := " + next + R"( }
            type Counter { n: int }
            rule make(out c: Counter) { not { :Counter }; + c: Counter { n = 1 } }
            recipe all { make(out c); loop { count_up(c) } }
            control { loop { all } }
            start {}
        )";
        return explore(Machine(read_modules({SourceFile("long.graft", text)}).grammar),
                       {.threads = 1, .limits = {.max_recipe_steps = limit}, .measure_phases = true});
    };
    const Exploration ending = run("c.n + 1", 400'000);
    CHECK(ending.states == 2);
    CHECK(ending.inner_applications.at("count_up") < 10'000);
    CHECK(run("c.n + 1", 250'000).stop == StopReason::recipe_steps);
    // The length of the circle is prime, so keys that are far apart go round it many times before they meet.
    const Exploration endless = run("c.n % 1009 + 1", 250'000);
    REQUIRE(endless.errors.size() == 1);
    CHECK(endless.errors.front().rule == "divergence");
}

}  // namespace graft::oracle

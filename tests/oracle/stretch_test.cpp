// Searches that remember stretches of recipes and have sparse keys, against those that do without.

#include <doctest/doctest.h>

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

}  // namespace

TEST_CASE("remembered stretches and sparse keys change no count") {
    for (const auto generate : {random_processes, random_controlled_grammar}) {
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

TEST_CASE("a stretch that reads a counter is cut there, and still computes what the rules do") {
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
    CHECK(explore(Machine(grammar)).states == 301);
}

}  // namespace graft::oracle

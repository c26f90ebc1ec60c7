// Remembered steps must be the stepper's, in the same order.

#include "engine/flat/step_memo.hpp"

#include <doctest/doctest.h>

#include <set>

#include "engine/flat/reduction/flat_reduction.hpp"
#include "engine/simulator.hpp"
#include "models.hpp"
#include "reference/random.hpp"

namespace graft::flat_tests {
namespace {

using namespace engine;

constexpr std::size_t most_compared_states = 1500;

class StepList final : public SuccessorSink {
public:
    bool accept(const Successor& successor) override {
        steps.emplace_back(successor.action, successor.key);
        return true;
    }

    std::vector<std::pair<ActionId, std::string>> steps;
};

/// The memo sees each later state once, so it has learnt what it knows of one from others. Returns its hits.
std::uint64_t compare_with_stepper(const Program& program) {
    Stepper plain(program, Watchdog({}), nullptr);
    Stepper remembering(program, Watchdog({}), nullptr);
    SharedCommandGroups groups(program);
    groups.get();  // Otherwise the memo would let a short search pass.
    StepMemo memo(groups, remembering);
    StepList initial;
    plain.find_initial_states(initial, {});
    std::vector<std::string> keys{initial.steps.front().second};
    std::set<std::string> known{keys.front()};
    for (std::size_t next = 0; next < std::min(keys.size(), most_compared_states); ++next) {
        StepList expected;
        StepList found;
        plain.load(keys[next]);
        plain.expand(expected, {});
        remembering.load(keys[next]);
        memo.expand(found);
        REQUIRE((found.steps == expected.steps));
        REQUIRE(remembering.report().errors.size() == plain.report().errors.size());
        REQUIRE(remembering.report().is_final == plain.report().is_final);
        for (const auto& [action, key] : expected.steps) {
            if (!key.empty() && known.insert(key).second) {
                keys.push_back(key);
            }
        }
    }
    return memo.hits();
}

/// The memo leaves a grammar with conditions to the stepper.
Grammar without_conditions(Grammar grammar) {
    std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role == Role::condition; });
    return grammar;
}

/// An expander of a reduced space whose memo, if it has one, starts at once.
class ReducedSteps {
public:
    ReducedSteps(const MachineSpace& full, FlatAnalysis analysis)
        : space_(reduced_flat_space(full, std::move(analysis))) {
        Expansions out;
        expander_->add_initial_states(out);
        start = out.key(0);
        const Program& program = full.machine().program();
        for (std::size_t times = 0; program.optimisations.step_memo && times <= 16 * program.code.rules.size();
             ++times) {
            of(start, Extent::all);
        }
        expander_ = space_->expander({}, watchdog_);
    }

    std::multiset<std::string> of(const std::string& key, Extent extent) {
        Expansions out;
        expander_->expand(key, extent, out);
        std::multiset<std::string> targets;
        for (std::size_t step = 0; step < out.steps.size(); ++step) {
            targets.emplace(out.key(step));
        }
        return targets;
    }

    std::string start;

private:
    std::unique_ptr<StateSpace> space_;
    Watchdog watchdog_{Limits{}};
    std::unique_ptr<Expander> expander_ = space_->expander({}, watchdog_);
};

/// Returns how many states it has compared.
std::size_t compare_reduced_steps(const Grammar& grammar) {
    const MachineSpace with_memo{Machine(grammar)};
    const MachineSpace without_memo{Machine(grammar, {.step_memo = false})};
    std::optional<FlatAnalysis> analysis = analyse_flat(with_memo);
    if (!analysis) {
        return 0;
    }
    std::size_t next = 0;
    try {
        ReducedSteps remembering(with_memo, std::move(*analysis));
        ReducedSteps plain(without_memo, analyse_flat(without_memo).value());
        std::vector<std::string> keys{plain.start};
        for (std::set<std::string> known{plain.start}; next < std::min(keys.size(), most_compared_states); ++next) {
            std::multiset<std::string> targets;
            for (const Extent extent : {Extent::reduced, Extent::all}) {
                const std::multiset<std::string> found = remembering.of(keys[next], extent);
                targets = plain.of(keys[next], extent);
                REQUIRE((found == targets));
            }
            std::ranges::copy_if(targets, std::back_inserter(keys),
                                 [&](const std::string& key) { return known.insert(key).second; });
        }
    } catch (const ReductionFailed&) {
        // A recipe has gone on after an overflow.
    }
    return next;
}

TEST_CASE("remembered steps are those of the stepper") {
    for (const auto generate : {random_grammar, random_promela, random_net}) {
        const std::vector<std::uint64_t> seeds = oracle::seeds(40);
        std::size_t with_hits = 0;
        for (const std::uint64_t seed : seeds) {
            INFO("seed ", seed);
            const Model model = generate(seed);
            INFO(model.text);
            const Machine machine(without_conditions(model.machine.grammar()));
            const Program& program = machine.program();
            with_hits += program.layout.is_flat && compare_with_stepper(program) > 1 ? 1 : 0;
        }
        CHECK(with_hits * 4 > seeds.size());
    }
}

TEST_CASE("remembered steps of a reduced search are those that it works out") {
    for (const auto generate : {random_grammar, random_promela, random_net}) {
        const std::vector<std::uint64_t> seeds = oracle::seeds(generate == random_grammar ? 100 : 25);
        std::size_t compared = 0;
        for (const std::uint64_t seed : seeds) {
            INFO("seed ", seed);
            const Model model = generate(seed);
            INFO(model.text);
            compared += compare_reduced_steps(without_conditions(model.machine.grammar()));
        }
        CHECK(compared > 4 * seeds.size());
    }
}

TEST_CASE("so are those of the rare cases") {
    for (const Model& model : rare_cases()) {
        INFO(model.text);
        compare_reduced_steps(model.machine.grammar());
    }
}

TEST_CASE("a step is remembered by the element that it reads, and by the tests after an undefined one") {
    for (const std::string body :
         {"s: S; s.index == (g.a + g.b) % 2; g.seen := s.value", "2 / g.b > 0; g.a * g.n > 1"}) {
        const Machine machine = grammar_machine(R"(
            type G { a: int(0..2), b: int(0..2), n: int(0..2), pc: int(0..1), seen: int(0..2) }
            type S { index: int, value: int(0..2) }
            start { :G { a = 0, b = 0, n = 0, pc = 0, seen = 0 }; :S { index = 0, value = 0 }; :S { index = 1, value = 0 } }
            rule count_a { g: G; g.a := (g.a + 1) % 3 }
            rule count_b { g: G; g.b := (g.b + 1) % 3 }
            rule count_n { g: G; g.n := (g.n + 1) % 3 }
            rule count_s { s: S; s.value := (s.value + 1) % 3 }
            rule read { g: G; g.pc == 0; g.pc := 1; )" +
                                                body + " }");
        CHECK(compare_with_stepper(machine.program()) > 1);
    }
}

TEST_CASE("a recipe is not looked up where an overflow has left another process inside it") {
    // Only `slip` gives q the value 1 outside the recipe, and it has no command: no x in the range passes its test.
    const Machine machine = grammar_machine(R"(
        setting type_policy = ignore
        type G { p: int(0..2), q: int(0..2), x: int(0..1), m: int(0..3), n: int(0..3), seen: int(0..3) }
        start { g: G { p = 0, q = 0, x = 0, m = 0, n = 0, seen = 0 } }
        rule grow { g: G; g.x < 2; g.x := g.x + 1 }
        rule slip { g: G; g.x > 1; g.x := 0; g.q := 1 }
        rule count { g: G; g.n := (g.n + 1) % 4 }
        rule tick { g: G; g.m := (g.m + 1) % 4 }
        rule open_p { g: G; g.p == 0; g.p := 1 }
        rule close_p { g: G; g.p == 1; g.p := 0 }
        rule close_q { g: G; g.q == 1; g.q := 0; g.seen := g.n }
        recipe turn { open_p; close_p or close_q })");
    CHECK(compare_with_stepper(machine.program()) > 1);
}

TEST_CASE("matches of different processes that make the same event are remembered as one step") {
    const Machine machine = grammar_machine(R"(
        type Process { id: int, pc: int(0..3) }
        type Shared { n: int(0..20) }
        rule move { p: Process; p.pc == 0; p.pc := 1 }
        rule back { p: Process; p.pc == 1; p.pc := 0 }
        rule count { p: Process; p.pc == 1; s: Shared; s.n < 20; s.n := s.n + 1 + p.id / 2 }
        start { a: Process { id = 0, pc = 0 }; b: Process { id = 1, pc = 0 }; c: Process { id = 2, pc = 0 }
                s: Shared { n = 0 } })");
    CHECK(compare_with_stepper(machine.program()) > 1);
}

TEST_CASE("a trace replays through states where the reduction was idle") {
    // Nothing can be left out until the counter is full. After that, steps are fused and a variable dies.
    const Machine machine = promela_machine(R"(
        short n; byte done;
        active proctype P() {
            byte own;
            do :: d_step { n < 9000 -> n++ } :: d_step { n > 8990 -> n-- } :: n == 9000 -> break od;
            own = 3; own++; done = own;
            assert(done == 0)
        }
        active proctype Q() { end: do :: d_step { n > 0 -> n-- } od })");
    const Exploration result = explore(machine, {.threads = 1, .reduce = Preserved{}});
    REQUIRE(result.errors.size() == 1);
    Simulator simulator(machine);
    for (const Step& step : result.errors.front().trace.steps) {
        simulator.take(step.choice);
    }
    CHECK(std::ranges::count(simulator.errors(), "assertion", &Application::rule) != 0);
}

}  // namespace
}  // namespace graft::flat_tests

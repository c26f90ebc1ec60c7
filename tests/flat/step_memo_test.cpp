// Remembered steps must be the stepper's, in the same order.

#include "engine/flat/step_memo.hpp"

#include <doctest/doctest.h>

#include <set>

#include "engine/simulator.hpp"
#include "models.hpp"
#include "reference/random.hpp"

namespace graft::flat_tests {
namespace {

using namespace engine;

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
    constexpr std::size_t most_states = 1500;
    Stepper plain(program, Watchdog({}), nullptr);
    Stepper remembering(program, Watchdog({}), nullptr);
    SharedCommandGroups groups(program);
    StepMemo memo(groups, remembering);
    StepList initial;
    plain.find_initial_states(initial, {});
    std::vector<std::string> keys{initial.steps.front().second};
    std::set<std::string> known{keys.front()};
    // The memo lets a short search pass, so it is first shown one state many times.
    for (std::size_t times = 0; times <= 20 * program.code.rules.size(); ++times) {
        remembering.load(keys.front());
        memo.expand(initial);
    }
    const std::uint64_t earlier_hits = memo.hits();
    for (std::size_t next = 0; next < std::min(keys.size(), most_states); ++next) {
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
    return memo.hits() - earlier_hits;
}

TEST_CASE("remembered steps are those of the stepper") {
    for (const auto generate : {random_grammar, random_promela, random_net}) {
        const std::vector<std::uint64_t> seeds = oracle::seeds(40);
        std::size_t with_hits = 0;
        for (const std::uint64_t seed : seeds) {
            INFO("seed ", seed);
            const Model model = generate(seed);
            INFO(model.text);
            Grammar grammar = model.machine.grammar();
            // The memo leaves a grammar with conditions to the stepper.
            std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role == Role::condition; });
            const Machine machine(std::move(grammar));
            const Program& program = machine.program();
            with_hits += program.layout.is_flat && compare_with_stepper(program) > 1 ? 1 : 0;
        }
        CHECK(with_hits * 4 > seeds.size());
    }
}

TEST_CASE("matches of different processes that make the same event are remembered as one step") {
    const Machine machine = grammar_machine(R"(
        type Process { id: int, pc: int(0..3) }
        type Shared { n: int(0..20) }
        rule move { p: Process; p.pc == 0; p.pc := 1 }
        rule back { p: Process; p.pc == 1; p.pc := 0 }
        rule count { p: Process; p.pc == 1; s: Shared; s.n < 20; s.n := s.n + 1 }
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

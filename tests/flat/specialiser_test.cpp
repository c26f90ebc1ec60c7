// Specialised rules must take the steps of the rules that they come from.

#include <doctest/doctest.h>

#include "engine/explore.hpp"
#include "engine/flat/commands.hpp"
#include "engine/program.hpp"
#include "models.hpp"
#include "reference/random.hpp"

namespace graft::flat_tests {

TEST_CASE("specialised rules reach the states of the generic ones") {
    for (const auto generate : {random_grammar, random_promela}) {
        for (const std::uint64_t seed : oracle::seeds(40)) {
            INFO("seed ", seed);
            const Model model = generate(seed);
            INFO(model.text);
            const ExploreOptions options{.threads = 1, .limits = {.max_states = 3000}};
            const Exploration found = explore(Machine(model.machine.grammar()), options);
            const Exploration expected =
                explore(Machine(model.machine.grammar(), {.specialised_rules = false, .cells = false}), options);
            CHECK(found.complete() == expected.complete());
            if (expected.complete()) {
                CHECK(found.states == expected.states);
                CHECK(found.transitions == expected.transitions);
                CHECK(found.error_states == expected.error_states);
            }
        }
    }
}

TEST_CASE("a step with offsets in its indices becomes exact commands") {
    const Machine machine = promela_machine(R"(
        byte a[13], b[13], i = 1, j = 1;
        active proctype P() {
            do
            :: d_step { a[i - 1] <= b[j - 1]; b[j] = a[i - 1]; j++; a[i - 1] = 0; i++ }
            :: a[i + 1] == 0
            od
        })");
    CHECK(machine.grammar().procedures.empty());
    const engine::GuardedCommands all = engine::guarded_commands(machine.program()).value();
    CHECK(std::ranges::all_of(
        all.commands, [](const engine::Command& command) { return command.writes.empty() || command.is_exact; }));
}

}  // namespace graft::flat_tests

#include <doctest/doctest.h>

#include <atomic>

#include "engine/simulator.hpp"
#include "support.hpp"

using graft::Exploration;
using graft::ExploreOptions;
using graft::StopReason;

namespace {

const std::string endless_counter = R"(
    type Counter { n: int }
    rule up { c: Counter; c.n := c.n + 1 }
    error three { c: Counter; c.n == 3; c.n < 0 }
    start { :Counter { n = 0 } })";

/// Everything that a search reports, in the order in which it does.
std::string transcript(const graft::Machine& machine, ExploreOptions options) {
    std::string text;
    options.on_state = [&](const graft::StateView& state) {
        text += std::to_string(state.number) + ":";
        for (const graft::Transition& transition : state.transitions) {
            text += " " + std::string(transition.label) + ">" + std::to_string(transition.target);
        }
        return true;
    };
    const Exploration result = graft::explore(machine, options);
    for (const graft::Finding& finding : result.errors) {
        for (const graft::Step& step : finding.trace.steps) {
            text += " " + std::to_string(step.choice);
        }
    }
    return text + " " + std::to_string(result.states) + " " + std::to_string(result.open_states);
}

}  // namespace

TEST_CASE("a ring has as many states as there are necklaces") {
    const Exploration folded = explored(ring_of(14));
    CHECK(folded.complete());
    CHECK(folded.states == 16358);
    CHECK(folded.transitions == 148043);
    REQUIRE(folded.errors.size() == 1);
    CHECK(folded.errors[0].trace.steps.size() == 14);

    const Exploration named = explored(ring_of(14) + "\nsetting symmetry = false");
    CHECK(named.states == 228486);
    CHECK(named.transitions == 2067856);
}

TEST_CASE("depth first finds the same states") {
    const Exploration result = explored(ring_of(8), {.order = graft::SearchOrder::depth_first});
    const Exploration expected = explored(ring_of(8));
    CHECK(result.states == expected.states);
    CHECK(result.actions == expected.actions);
}

TEST_CASE("a trace replays to a state with the error") {
    const graft::Machine machine(grammar_of(ring_of(5)));
    const graft::Finding finding = graft::explore(machine).errors.at(0);
    graft::Simulator simulator(machine);
    for (const graft::Step& step : finding.trace.steps) {
        CHECK(simulator.errors().empty());
        CHECK(simulator.take(step.choice).label == step.label);
    }
    CHECK(simulator.errors().at(0).rule == "deadlock");
    simulator.undo();
    CHECK(simulator.errors().empty());
}

TEST_CASE("each limit stops an infinite search and says so") {
    const std::atomic<bool> interrupt = true;
    CHECK(explored(endless_counter, {.limits = {.timeout = 0.01}}).stop == StopReason::timeout);
    CHECK(explored(endless_counter, {.limits = {.max_memory = 1}}).stop == StopReason::max_memory);
    CHECK(explored(endless_counter, {.limits = {.interrupt = &interrupt}}).stop == StopReason::interrupted);

    const Exploration by_states = explored(endless_counter, {.limits = {.max_states = 10}});
    CHECK(by_states.stop == StopReason::max_states);
    CHECK(by_states.states == 10);
    CHECK(by_states.final_states == 0);

    const Exploration by_depth = explored(endless_counter, {.limits = {.max_depth = 4}});
    CHECK(by_depth.stop == StopReason::max_depth);
    CHECK(by_depth.states == 5);
    CHECK(by_depth.transitions == 4);
}

TEST_CASE("a limit that the state space just fits leaves the search complete") {
    const std::uint64_t states = explored(ring_of(4)).states;
    CHECK(explored(ring_of(4), {.limits = {.max_states = states}}).complete());
    CHECK_FALSE(explored(ring_of(4), {.limits = {.max_states = states - 1}}).complete());
}

TEST_CASE("a state at the depth limit is not taken for a stuck one") {
    CHECK(explored(ring_of(3), {.limits = {.max_depth = 2}}).errors.empty());
}

TEST_SUITE("parallel") {
    TEST_CASE("numbers, traces and cuts do not depend on the threads") {
        const graft::Machine machine(grammar_of(ring_of(12)));
        for (const graft::Limits& limits : {graft::Limits{}, graft::Limits{.max_states = 2000}}) {
            const std::string expected = transcript(machine, {.threads = 1, .limits = limits});
            for (const unsigned threads : {2U, 4U}) {
                CHECK(transcript(machine, {.threads = threads, .limits = limits}) == expected);
            }
        }
    }

    TEST_CASE("threads that store states together give the counts, traces and cuts of one thread") {
        // Its levels are wide and its states cheap, and it has errors in some batches but not in all.
        const graft::Machine machine(grammar_of(R"(
            type Lamp { on: flag, number: int }
            rule turn { l: Lamp; not l.on; + l.on }
            error bright policy report { count { l: Lamp; l.on; l.number < 9 } == 9 }
            start {)" + repeated(14, ":Lamp { number = @ }") +
                                                "}"));
        const auto summary = [&](const ExploreOptions& options) {
            const Exploration result = graft::explore(machine, options);
            std::vector<std::uint64_t> numbers = result.states_per_depth;
            numbers.insert(numbers.end(),
                           {result.transitions, result.open_states, result.error_states, result.final_states});
            for (const graft::Step& step : result.errors.at(0).trace.steps) {
                numbers.push_back(step.choice);
            }
            return numbers;
        };
        CHECK(summary({.threads = 3}).at(7) == 3432);
        for (const graft::Limits& limits : {graft::Limits{}, graft::Limits{.max_states = 15500}}) {
            CHECK(summary({.threads = 3, .limits = limits}) == summary({.threads = 1, .limits = limits}));
        }
    }

    TEST_CASE("threads share what they learn about recipes") {
        const graft::Machine machine(grammar_of(R"(
            type Girl { knows: Secret*, calls: Girl? }
            type Secret
            rule dial { a, b: Girl; a != b; + a -calls-> b, b -calls-> a }
            rule tell { a: Girl -calls-> b: Girl; a -knows-> s: Secret; not b -knows-> s; + b -knows-> s }
            rule hang_up { - a: Girl -calls-> b: Girl, b -calls-> a }
            recipe call { dial; loop { tell }; hang_up }
            start {)" + repeated(6, "g@: Girl -knows-> s@: Secret") +
                                                "}"));
        const std::string expected = transcript(machine, {.threads = 1});
        CHECK(transcript(machine, {.threads = 4}) == expected);
    }
}

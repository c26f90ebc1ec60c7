#include "engine/explore.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "engine/simulator.hpp"
#include "property.hpp"
#include "reference/exploring.hpp"
#include "reference/grammars.hpp"
#include "reference/isomorphism.hpp"

namespace graft::oracle {
namespace {

std::string counted(const std::map<std::string, std::uint64_t>& counts) {
    std::string text;
    for (const auto& [name, count] : counts) {
        text += count == 0 ? "" : name + '=' + std::to_string(count) + ' ';
    }
    return text;
}

/// The trace replays to the finding's graph, in which the simulator finds the error too.
void check_replay(const Machine& machine, const Finding& finding) {
    Simulator simulator(machine);
    simulator.restart(finding.trace.initial);
    for (const Step& step : finding.trace.steps) {
        CHECK(simulator.take(step.choice).label == step.label);
    }
    CHECK(isomorphic(simulator.graph(), finding.graph));
    CHECK(std::ranges::count(simulator.errors(), finding.rule, &Application::rule) == 1);
}

void check_counts(const Machine& machine, const Space& expected, unsigned threads) {
    INFO(threads, " threads, depth ", expected.max_depth.value_or(0));
    const Exploration actual = explore(machine, {.threads = threads, .limits = {.max_depth = expected.max_depth}});
    CHECK(actual.states == expected.graphs.size());
    CHECK(actual.transitions == expected.transitions);
    CHECK(counted(actual.actions) == counted(expected.actions));
    for (const Finding& finding : actual.errors) {
        check_replay(machine, finding);
    }
    if (expected.max_depth) {
        return;
    }
    CHECK(actual.complete());
    CHECK(actual.final_states == expected.final_states);
    CHECK(actual.error_states == expected.error_states);
    std::map<std::string, std::uint64_t> errors;
    for (const Finding& finding : actual.errors) {
        errors[finding.rule] = finding.states;
        CHECK(finding.trace.steps.size() == expected.error_depth.at(finding.rule));
    }
    CHECK(counted(errors) == counted(expected.errors));
}

/// The whole state space in the engine's own numbering.
std::string numbered_space(const Machine& machine, std::optional<std::uint64_t> max_depth, unsigned threads) {
    std::string text;
    ExploreOptions options{.threads = threads, .limits = {.max_depth = max_depth}};
    options.on_state = [&](const StateView& state) {
        text += '\n' + std::to_string(state.number) + ':';
        for (const Transition& transition : state.transitions) {
            text += ' ' + std::string(transition.action) + "->" + std::to_string(transition.target);
        }
        return true;
    };
    explore(machine, options);
    return text;
}

}  // namespace

TEST_CASE("a search counts what the naive one does, whatever the optimisations and threads") {
    for_random_grammars(80, random_grammar, [](const Grammar& grammar, Random& random) {
        const Space expected = explore_naively(grammar, 25);
        check_counts(Machine(grammar), expected, 1);
        for (const unsigned threads : {1U, 2U, 4U}) {
            check_counts(Machine(grammar, random_optimisations(random)), expected, threads);
        }
    });
}

TEST_CASE("a specialised rule that has taken a value for a node has no match") {
    const std::uint64_t seed = 700155;
    const Grammar grammar = random_grammar(seed);
    const Space expected = explore_naively(grammar, 25);
    check_counts(Machine(grammar), expected, 1);
    Random random(seed);
    for (int times = 0; times < 3; ++times) {
        check_counts(Machine(grammar, random_optimisations(random)), expected, 1);
    }
}

TEST_CASE("a control program reaches the graphs that the naive one does") {
    for_random_grammars(120, random_controlled_grammar, [](const Grammar& grammar, Random& random) {
        const Space expected = explore_naively(grammar, 25);
        GraphClasses classes;
        std::set<std::size_t> naive;
        for (const HostGraph& graph : expected.graphs) {
            naive.insert(classes.number(graph));
        }

        std::set<std::size_t> reached;
        ExploreOptions options{.threads = random.pick({1U, 2U, 4U}), .limits = {.max_depth = expected.max_depth}};
        options.on_open_state = [&](const StateView& state) { reached.insert(classes.number(state.graph())); };
        options.on_state = [&](const StateView& state) {
            options.on_open_state(state);
            return true;
        };
        const Machine machine(grammar, random_optimisations(random));
        const Exploration actual = explore(machine, options);
        CHECK(reached.size() == naive.size());
        CHECK(reached == naive);
        for (const Finding& finding : actual.errors) {
            check_replay(machine, finding);
        }
        if (!expected.max_depth) {
            CHECK((actual.final_states > 0) == (expected.final_states > 0));
            CHECK(actual.errors.size() == expected.errors.size());
        }
    });
}

TEST_CASE("states have the same numbers on any number of threads") {
    for (const auto generate : {random_grammar, random_controlled_grammar}) {
        for_random_grammars(25, generate, [](const Grammar& grammar, Random& random) {
            const std::optional<std::uint64_t> depth = explore_naively(grammar, 40).max_depth;
            const Machine machine(grammar, random_optimisations(random));
            const std::string alone = numbered_space(machine, depth, 1);
            CHECK(numbered_space(machine, depth, 2) == alone);
            CHECK(numbered_space(machine, depth, 4) == alone);
        });
    }
}

}  // namespace graft::oracle

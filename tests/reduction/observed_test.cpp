// A reduced search of a flat graph must keep the weak traces of the observed steps.

#include <doctest/doctest.h>

#include <boost/algorithm/string/replace.hpp>

#include "analysis/lts/equivalence.hpp"
#include "analysis/lts/from_machine.hpp"
#include "processes.hpp"
#include "rules/model/epilogue.hpp"
#include "tests/flat/models.hpp"

namespace graft::reduction_tests {
namespace {

/// Compares the labels of the actions' steps, and tells whether the reduced search was the smaller.
bool compare_weak_traces(const Machine& machine, const std::vector<std::string>& actions) {
    const Observer observer = [&](const Transition& step, std::vector<std::string>& events) {
        events.resize(static_cast<std::size_t>(std::ranges::count(actions, step.action)), std::string(step.label));
    };
    const ExploredLts full = explore_lts(machine, {.threads = 1, .limits = {.max_states = 2500}}, {}, observer);
    if (!full.lts) {
        return false;
    }
    const Preserved preserved{
        .errors = Preserved::Errors::each, .runs = Preserved::Runs::up_to_stuttering, .observed_actions = actions};
    const ExploredLts reduced = explore_lts(machine, {.threads = 1, .reduce = preserved}, {}, observer);
    CHECK(equivalent(*full.lts, reduced.lts.value(), Equivalence::weak_trace));
    return reduced.exploration.states < full.exploration.states;
}

}  // namespace

TEST_CASE("flat reduction keeps the weak traces of observed steps") {
    const std::vector<std::uint64_t> seeds = oracle::seeds(60);
    std::size_t smaller = 0;
    std::size_t smaller_with_events = 0;
    for (const std::uint64_t seed : seeds) {
        oracle::Random random(seed);
        std::string text = random_processes(random, true, random.chance(50));
        const std::vector<std::string> actions{"r" + std::to_string(random.below(3)),
                                               "r" + std::to_string(random.between(3, 6))};
        for (const std::string& rule : {actions[0], actions[1], actions[0] + "b", actions[1] + "c"}) {
            const std::string head = "rule " + rule + (rule.back() > '9' ? "(in p)" : "(p)");
            boost::replace_all(text, head,
                               head + " \"" + rule + random.pick<std::string>({"", " {g.a}", " {p.x}"}) + "\"");
        }
        INFO("seed ", seed, ": ", actions[0], ", ", actions[1], "\n", text);
        const Machine machine = flat_tests::grammar_machine(text);
        smaller += compare_weak_traces(machine, actions) ? 1 : 0;

        Grammar grammar = machine.grammar();
        for (Rule& rule : grammar.rules) {
            rule.is_observable = rule.role != Role::error && !rule.label.empty();
        }
        const std::set<std::string> exposed = expose_observable_labels(grammar);
        smaller_with_events +=
            compare_weak_traces(Machine(std::move(grammar)), {exposed.begin(), exposed.end()}) ? 1 : 0;
    }
    CHECK(smaller * 5 > seeds.size());
    CHECK(smaller_with_events * 5 > seeds.size());
}

TEST_CASE("additions to a counter do not commute if an observed label shows it") {
    const Machine machine = flat_tests::grammar_machine(R"(
        type G { n: int, p: int(0..1), q: int(0..1) }
        start { g: G { n = 0, p = 0, q = 0 } }
        rule add { g: G; g.p == 0; g.p := 1; g.n := g.n + 2 }
        rule show "{g.n}" { g: G; g.q == 0; g.q := 1; g.n := g.n + 1 })");
    std::ignore = compare_weak_traces(machine, {"show"});
}

}  // namespace graft::reduction_tests

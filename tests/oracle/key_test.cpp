#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "engine/explore.hpp"
#include "engine/simulator.hpp"
#include "property.hpp"
#include "reference/graphs.hpp"
#include "reference/isomorphism.hpp"

namespace graft::oracle {
namespace {

/// A rule that adds a copy of the graph.
Rule builder_of(const HostGraph& graph, std::size_t number) {
    Rule rule{.name = "build" + std::to_string(number)};
    for (const HostNode& node : graph.nodes) {
        rule.top.created_nodes.push_back({static_cast<VariableId>(rule.variables.size())});
        rule.variables.push_back({.type = node.type});
    }
    for (const HostEdge& edge : graph.edges) {
        Edge& created = rule.top.created_edges.emplace_back(
            Edge{static_cast<VariableId>(edge.source), LabelPattern::named(LabelKind::edge, edge.label)});
        if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
            created.target = Expression::of_variable(static_cast<VariableId>(*node));
        } else if (const auto* value = std::get_if<Value>(&edge.target)) {
            created.target = Expression::of_constant(*value);
        } else {
            created.label.kind = LabelKind::flag;
        }
    }
    return rule;
}

/// Each rule builds a symmetric or random graph, a permutation of it, or one with a change or two.
Grammar builders(std::uint64_t seed) {
    Random random(seed);
    const std::vector<HostGraph> symmetric = symmetric_graphs("A", "a", 16);
    // Neighbours in the list are the hardest to tell apart.
    const std::size_t first = seed % symmetric.size();
    Grammar grammar;
    for (HostGraph graph : {symmetric[first], symmetric[(first + 1) % symmetric.size()],
                            random_graph(random, random.between(2, 6), true)}) {
        if (graph.nodes.size() <= 6 && random.chance(50)) {
            graph = random.chance(50) ? disjoint_union(graph, graph) : with_twins(graph, random);
        }
        const HostGraph changed = perturbed(graph, random);
        for (const HostGraph& variant : {graph, changed, perturbed(graph, random), perturbed(changed, random)}) {
            for (int copy = 0; copy < 2; ++copy) {
                grammar.rules.push_back(builder_of(permuted(variant, random), grammar.rules.size()));
            }
        }
    }
    return grammar;
}

/// The rules put marks, arcs and new nodes on a symmetric graph that itself never changes.
Grammar decorators(std::uint64_t seed) {
    Random random(seed);
    const std::vector<HostGraph> symmetric = symmetric_graphs("S", "s", 16);
    Grammar grammar{.start = permuted(symmetric[seed % symmetric.size()], random)};
    const Variable place{.type = "S"};
    const auto arc = [](const char* label) {
        return Edge{0, LabelPattern::named(LabelKind::edge, label), Expression::of_variable(1)};
    };
    const Rule mark{.name = "mark",
                    .variables = {place},
                    .top = {.variables = {0}, .created_edges = {{0, LabelPattern::named(LabelKind::flag, "f")}}}};
    const Rule link{.name = "link",
                    .variables = {place, place},
                    .top = {.variables = {0, 1}, .edges = {arc("s")}, .created_edges = {arc("a")}}};
    const Rule put{.name = "put",
                   .variables = {{.type = "A"}, place},
                   .top = {.variables = {1}, .created_nodes = {{0}}, .created_edges = {arc("b")}}};
    grammar.rules = random.pick<std::vector<Rule>>({{mark}, {link}, {put}, {mark, put}});
    return grammar;
}

/// Keys and isomorphism classes must correspond one to one.
class KeyCheck {
public:
    void add(Simulator& simulator) {
        const std::size_t number = classes_.number(simulator.graph());
        const std::string key = simulator.key();
        INFO("at ", print_grammar({.start = simulator.graph()}));
        const bool isomorphic_states_share_a_key = keys_.try_emplace(number, key).first->second == key;
        const bool other_states_do_not = numbers_.try_emplace(key, number).first->second == number;
        CHECK(isomorphic_states_share_a_key);
        CHECK(other_states_do_not);
    }

private:
    GraphClasses classes_;
    std::map<std::size_t, std::string> keys_;
    std::map<std::string, std::size_t> numbers_;
};

}  // namespace

TEST_CASE("keys agree with isomorphism on permuted and perturbed graphs") {
    for_random_grammars(34, builders, [](const Grammar& grammar, Random& random) {
        const Machine machine(grammar, random_optimisations(random));
        Simulator simulator(machine);
        KeyCheck keys;
        REQUIRE(simulator.steps().size() == grammar.rules.size());
        for (std::size_t choice = 0; choice < grammar.rules.size(); ++choice) {
            simulator.restart();
            simulator.take(choice);
            keys.add(simulator);
        }
    });
}

TEST_CASE("keys agree with isomorphism on a symmetric static part") {
    for_random_grammars(34, decorators, [](const Grammar& grammar, Random& random) {
        const Machine machine(grammar, random_optimisations(random));
        Simulator simulator(machine);
        KeyCheck keys;
        for (int walk = 0; walk < 10; ++walk) {
            simulator.restart();
            for (int step = 0; step < 3; ++step) {
                REQUIRE(simulator.take_random(random.below(1'000'000)).has_value());
                keys.add(simulator);
            }
        }
    });
}

TEST_CASE("a search on a symmetric static part counts the same with no optimisation") {
    for_random_grammars(34, decorators, [](const Grammar& grammar, Random& random) {
        Optimisations none;
        for (const OptimisationSwitch& one : optimisation_switches) {
            none.*one.enabled = one.enabled == &Optimisations::components;
        }
        const ExploreOptions options{.threads = 1, .limits = {.max_depth = 2}};
        const Exploration expected = explore(Machine(grammar, none), options);
        const Exploration actual = explore(Machine(grammar, random_optimisations(random)), options);
        CHECK(actual.states_per_depth == expected.states_per_depth);
        CHECK(actual.transitions == expected.transitions);
    });
}

}  // namespace graft::oracle

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/simulator.hpp"
#include "property.hpp"
#include "reference/exploring.hpp"
#include "reference/grammars.hpp"
#include "reference/isomorphism.hpp"
#include "rules/model/default_control.hpp"

namespace graft::oracle {
namespace {

/// Each step as its action and the class of its target, sorted.
using StepList = std::multiset<std::string>;

std::string listed(const StepList& steps) {
    std::string text;
    for (const std::string& step : steps) {
        text += step + ' ';
    }
    return text;
}

void check_steps_along_a_walk(const Grammar& grammar, Random& random) {
    const Machine machine(grammar);
    const Procedure main = default_main(grammar);
    Simulator simulator(machine);
    GraphClasses classes;
    CHECK(isomorphic(simulator.graph(), grammar.start));

    for (int taken = 0; taken < 4 && simulator.graph().nodes.size() < 12; ++taken) {
        INFO("at ", print_grammar({.start = simulator.graph()}));
        const Outlook expected = outlook(grammar, {simulator.graph(), {}, {&main.body}});
        std::set<std::string> errors;
        for (const Application& error : simulator.errors()) {
            errors.insert(error.rule);
        }
        CHECK(errors == expected.errors);

        if (expected.moves.size() > 100) {
            return;
        }
        StepList naive;
        for (const Move& move : expected.moves) {
            naive.insert(move.action + "->" + std::to_string(classes.number(move.target.graph)));
        }
        StepList actual;
        const std::size_t count = simulator.steps().size();
        for (std::size_t choice = 0; choice < count; ++choice) {
            const std::string action = simulator.take(choice).action;
            actual.insert(action + "->" + std::to_string(classes.number(simulator.graph())));
            simulator.undo();
        }
        CHECK(listed(actual) == listed(naive));
        if (count == 0 || actual != naive) {
            return;
        }
        simulator.take(random.below(count));
    }
}

}  // namespace

TEST_CASE("the engine's steps and errors are the naive ones") {
    for_random_grammars(200, random_grammar, check_steps_along_a_walk);
}

}  // namespace graft::oracle

#include <doctest/doctest.h>

#include <algorithm>

#include "analysis/debug/explain.hpp"
#include "property.hpp"
#include "reference/grammars.hpp"

namespace graft::oracle {
namespace {

using Status = CheckedClause::Status;

/// With the names of its nodes.
std::string spelt_out(Session& session) {
    return print_grammar({.start = session.simulator().graph()});
}

void check_each_failure_has_a_reason(const PartialMatch& match) {
    CHECK(match.count(Status::fails) > 0);
    for (const CheckedClause& clause : match.clauses) {
        INFO(clause.text);
        CHECK((clause.status == Status::fails) == (!clause.reason.empty() || !clause.parts.empty()));
        std::ranges::for_each(clause.parts, check_each_failure_has_a_reason);
    }
}

void check_partial_matches(const Grammar& grammar, Random& random) {
    HostGraph graph = grammar.start;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        graph.nodes[index].name = "n" + std::to_string(index);
    }
    const debug::Probe probe(grammar, graph, {});
    for (const Rule& rule : grammar.rules) {
        INFO(rule.name);
        debug::Match fixed;
        Valuation given(rule.variables.size());
        for (const VariableId id : rule.top.variables) {
            if (rule.variables[id].kind == Variable::Kind::node && !graph.nodes.empty() && random.chance(20)) {
                const auto node = static_cast<NodeIndex>(random.below(graph.nodes.size()));
                fixed[id] = NodeName{graph.node(node).name};
                given[id] = node;
            }
        }
        const PartialMatch match = debug::match_partly(grammar, rule, probe, fixed);
        CHECK(match.is_whole() == !events(grammar, rule, graph, given).empty());
        if (!match.is_whole()) {
            check_each_failure_has_a_reason(match);
        }
    }
}

/// Some random recipes run for ever, on a graph that grows.
constexpr Limits short_recipes{.max_recipe_steps = 8};

template <typename Check>
void for_grammars_with_short_recipes(std::size_t usual, const Check& check) {
    const auto check_unless_long = [&](const Grammar& grammar, Random& random) {
        try {
            check(grammar, random);
        } catch (const Stopped&) {
            throw TooLarge();
        }
    };
    for_random_grammars(usual, random_grammar, check_unless_long);
    for_random_grammars(usual, random_controlled_grammar, check_unless_long);
}

bool is_small(Session& session) {
    return session.simulator().graph().nodes.size() < 12 && session.simulator().steps().size() < 60;
}

void check_verdicts(const Grammar& grammar, Random& random) {
    Session session(Machine(grammar), short_recipes);
    std::mt19937_64 dice(random.below(1000));
    for (int taken = 0; taken < 3 && is_small(session); ++taken, session.take_random(1, dice)) {
        const std::string before = spelt_out(session);
        INFO("at ", before);
        std::set<std::string> applied;
        for (const Step& step : session.simulator().steps()) {
            applied.insert(step.action);
            for (const Application& application : step.applications) {
                applied.insert(application.rule);
            }
        }
        for (const Rule& rule : grammar.rules) {
            const Explanation explanation = explain(session, rule.name);
            INFO(explanation.verdict);
            // Of a recipe's runs to one state, a step shows only one.
            if (rule.role == Role::step && (applied.contains(rule.name) || grammar.procedures.empty())) {
                CHECK((explanation.cause == Explanation::Cause::none) == applied.contains(rule.name));
            }
            if (explanation.cause == Explanation::Cause::no_match) {
                check_each_failure_has_a_reason(explanation.attempts.at(0).match);
            }
        }
        CHECK(spelt_out(session) == before);
    }
}

void check_stepping_into(const Grammar& grammar, Random& random) {
    const Machine machine(grammar);
    Session session(machine, short_recipes);
    std::mt19937_64 dice(random.below(1000));
    for (int taken = 0; taken < 4 && is_small(session); ++taken) {
        const std::vector<Offer> offers = session.outlook().offers;
        if (offers.empty()) {
            break;
        }
        std::set<std::string> targets;
        for (const Step& step : session.simulator().steps()) {
            session.simulator().take(step.choice);
            targets.insert(session.simulator().key());
            session.simulator().undo();
        }
        const Offer offer = random.pick(offers);
        session.enter(offer);
        REQUIRE(session.finish_recipe(dice) == offer.can_finish);
        if (!offer.can_finish) {
            break;
        }
        CHECK((offer.is_single_rule || targets.contains(session.simulator().key())));
    }
    Session again(machine, {});
    again.follow(session.walk());
    CHECK(spelt_out(again) == spelt_out(session));
}

void check_going_back(const Grammar& grammar, Random& random) {
    Session session(Machine(grammar), short_recipes);
    session.keep_history();
    std::mt19937_64 generator(random.below(1000));
    const auto snapshot = [&] {
        const Outlook outlook = session.outlook();
        std::string text = spelt_out(session) + session.simulator().key() + (outlook.is_in_recipe ? "inside" : "");
        std::ranges::for_each(outlook.offers, [&](const Offer& offer) { text += offer.step.label + ";"; });
        std::ranges::for_each(outlook.errors, [&](const ErrorHere& error) { text += error.rule + ";"; });
        return text;
    };
    std::vector<std::string> earlier;
    for (int move = 0; move < 12 && is_small(session); ++move) {
        earlier.resize(session.length());
        earlier.push_back(snapshot());
        const std::vector<Offer> offers = session.outlook().offers;
        if (offers.empty() || move % 6 == 5) {
            session.rewind(random.below(session.length() + 1));
            CHECK(snapshot() == earlier[session.length()]);
        } else if (session.is_stepping_inside() || random.below(2) == 0) {
            session.enter(random.pick(offers));
        } else {
            session.take_random(1, generator);
        }
    }
}

}  // namespace

TEST_CASE("going back any number of steps restores the graph, the steps on offer and the errors") {
    for_grammars_with_short_recipes(100, check_going_back);
}

TEST_CASE("a partial match is whole exactly if the naive matcher finds a match, and otherwise says what fails") {
    for_random_grammars(200, random_grammar, check_partial_matches);
}

TEST_CASE("explain calls a rule enabled exactly if a step applies it") {
    for_grammars_with_short_recipes(40, check_verdicts);
}

TEST_CASE("a recipe that is taken rule by rule ends where one of its steps does, and the run replays") {
    for_grammars_with_short_recipes(100, check_stepping_into);
}

}  // namespace graft::oracle

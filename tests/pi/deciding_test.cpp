#include <doctest/doctest.h>

#include <algorithm>

#include "support.hpp"

namespace graft::pi::testing {
namespace {

const std::string server = "AGENT Server(a,b) := a(x).(b<x> | Server(a,b));";
const TestRequest thousand_states{.limits = {.max_states = 1000}};

TEST_CASE("all ten are told apart, also when most follow from others") {
    const std::string either = "(a(x).c<c> + a(x))";
    CHECK(ten_answers(test_of("a(x).[x=b]c<c>", "a(x)")) == "ynnnnynnnn");
    CHECK(ten_answers(test_of(either, "(" + either + " + a(x).[x=b]c<c>)")) == "yynynyynyn");
    CHECK(ten_answers(test_of("_t.a<a> | b()", "(a<a>.b() + b().a<a>)")) == "nnnnnyyynn");
    CHECK(ten_answers("AGENT Spin() := _t.Spin;" + test_of("Spin | a<b>", "a<b>")) == "nnnnnyyyyy");
}

TEST_CASE("a defender that only idles has not answered") {
    CHECK(answer_to("AGENT Spin() := _t._t.Spin;" + test_of("Spin", "a<b>"), "weak-ground").holds == false);
}

TEST_CASE("the laws of replication hold in finitely many states") {
    for (const char* other : {"!a<b> | !c(x)", "!!(a<b> | c(x))", "c(x) | !(c(x) | a<b>) | !(a<b> | c(x))"}) {
        const TestRequest request{.takes_shortcuts = false, .limits = thousand_states.limits};
        CHECK(answer_to(test_of("!(a<b> | c(x))", other), "strong-late-congruence", request).holds == true);
    }
    // Two copies have different private names.
    CHECK(answer_to(test_of("^a !^z (a<z> + a(x).[x#z]b<b>)", "0"), "weak-ground").holds == false);
}

TEST_CASE("cancelling components proves what exceeds a thousand states without it") {
    TestRequest without = thousand_states;
    without.takes_shortcuts = false;
    const std::string same_components = server + test_of("!a(x).b<x>", "Server(a,b)");
    const std::string equivalent_components = server + test_of("!a(x).^z (z<x> | z(y).b<y>)", "Server(a,b)");
    for (const auto& [text, name] :
         {std::pair(same_components, "strong-early"), {equivalent_components, "weak-late"}}) {
        const Answer proved = answer_to(text, name, thousand_states);
        CHECK(proved.holds == true);
        CHECK(proved.took_shortcuts);
        const Answer stopped = answer_to(text, name, without);
        CHECK(!stopped.holds.has_value());
        CHECK(stopped.stop == StopReason::max_states);
    }
}

TEST_CASE("a ground game cancels nothing, though a process is equivalent to itself") {
    const TestRequest request{.limits = {.max_states = 150}};
    CHECK(!answer_to(server + test_of("!a(x).b<x>", "Server(a,b)"), "strong-ground", request).holds.has_value());
    const std::string hidden = "^m (Server(a,m) | Server(m,b))";
    CHECK(answer_to(server + test_of(hidden, hidden), "strong-ground", request).holds == true);
}

TEST_CASE("components that differ are not the end: the rest may make up for it") {
    const std::string text = server + test_of("!a(x).b<x> | !c<c> | c<c>.c<c>", "Server(a,b) | !c<c>");
    CHECK(answer_to(text, "strong-late", thousand_states).holds == true);
}

TEST_CASE("a difference at finite depth is found among infinitely many states") {
    const std::string agents = "AGENT Two(a,b) := a(x).(b<x> | a(y).(b<y> | a(z).(b<x> | Two(a,b))));" + server;
    CHECK(answer_to(agents + test_of("Two(a,b)", "Server(a,b)"), "weak-ground").holds == false);
    // The defender could idle for ever in the first round; the attacker's win lies elsewhere.
    CHECK(answer_to(test_of("(a<a> + b<b>.c<c>.d<d>)", "(_t.!_t.e<e> + (a<a> + b<b>.c<c>))"), "weak-early").holds ==
          false);
}

TEST_CASE("each pair of a strategy reads back, and differs") {
    const std::string text = test_of("^x a<x>.a(b).(x<b> | ^b c(y).[y=d]b<y>.a<b> | [b=x]a<b>)",
                                     "^x a<x>.a(b).(x<b> | c(y) | [b=x][a#c]a<b>)");
    const Strategy strategy = answer_to(text, "weak-early-congruence").strategy.value();
    REQUIRE(strategy.substitution.size() == 1);
    CHECK(std::minmax(strategy.substitution[0].name, strategy.substitution[0].by) ==
          std::minmax<std::string>("a", "c"));
    REQUIRE(strategy.rounds.size() >= 3);
    for (const Strategy::Round& round : strategy.rounds) {
        CHECK(answer_to(test_of(round.pair.left, round.pair.right), "weak-early").holds == false);
    }
    CHECK(strategy.rounds.back().next.empty());
}

TEST_CASE("each pair of a relation reads back, and is equivalent") {
    const std::string text = test_of("^c (c<b> | c(x).^b a<b>.a<x>)", "^z a<z>._t.a<b>");
    const Relation relation = answer_to(text, "weak-late", {.wants_relation = true}).relation.value();
    CHECK(relation.pairs.size() >= 4);
    for (const Pair& pair : relation.pairs) {
        CHECK(answer_to(test_of(pair.left, pair.right), "weak-late").holds == true);
    }
}

}  // namespace
}  // namespace graft::pi::testing

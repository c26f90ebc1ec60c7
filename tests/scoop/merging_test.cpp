#include "rules/merging.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "rules/reader.hpp"
#include "support.hpp"

namespace graft::scoop::test {
namespace {

/// Runs the function `action` of these declarations, with its steps merged unless they are `fine`.
Exploration explore_actions(const std::string& declarations, bool fine) {
    const std::string scheduler = R"(
        rule rest {}
        merge action
        recipe first confluent trusted { rest; loop { merged action }; rest }
        recipe step { unmerged action; loop { merged action }; rest }
        control { first; loop { step } }
    )";
    return explore(Machine(resolve_steps(read_modules({{"actions.graft", scheduler + declarations}}).grammar, fine)));
}

/// Two counters that count to 3 independently, under one error rule.
Exploration counters(const std::string& error, bool fine) {
    const std::string text = R"(
        type Counter { name: string, n: int, token: Token?, stage: string? }
        type Token
        rule count(out c: Counter) { c.n < 3; c.n := c.n + 1; forall { c -token-> t: Token; - t } }
        rule mark(out c: Counter) { c.n == 3; not c.token; + c -token-> :Token }
        rule label(out c: Counter) { c.n == 3; c.name == "b"; not c.stage; + c -stage-> "c" }
        function action { count(_) or mark(_) or label(_) }
        start { :Counter { name = "a", n = 0, token = :Token }; :Counter { name = "b", n = 0 } }
    )";
    return explore_actions(text + error, fine);
}

TEST_CASE("merging keeps each way in which a rule can match for a moment") {
    for (
        const char* pattern :
        {R"(:Counter { name = "a", n = 1 })", R"(:Counter { name = "a", n = 1 }; :Counter { name = "b", n = 2 })",
         R"(:Counter { name = "b", n = 3 }; not { :Token })", R"(c: Counter { n = 3 }; not c.token)",
         R"(:Counter { name = "b", n = 2 }; c: Counter { name = "a" } -(token . ~token)-> c; c.n < 9; not { c.n > 0 })",
         "forall { c: Counter; exists { c.n == 2 } }", "count { :Counter { n = 1 } } == 2",
         R"(:Counter { n = 3, token = :Token }; not { :Counter { n = 0 } }; not { :Counter { stage = "c" } })"}) {
        INFO(std::string(pattern));
        const std::string error = std::string("error seen { ") + pattern + " }";
        CHECK(counters(error, true).errors.size() == 1);
        CHECK(counters(error, false).errors.size() == 1);
    }
    CHECK(counters("error seen { :Counter { n = 4 } }", false).errors.empty());
}

TEST_CASE("merging keeps a match that involves a function or an injective step") {
    const std::string lamps = R"(
        type Lamp { n: int, on: flag, peer: Lamp? }
        rule light { c: Lamp; not c.on; + c.on }
        rule count { c: Lamp; c.n < 3; c.n := c.n + 1 }
        def peers(c: Lamp): int = c.peer.n
        function action { count or light }
        start { :Lamp { n = 3, peer = :Lamp { n = 0, on } } }
    )";
    const std::string links = R"(
        type Cell { is_new: flag, peer: Cell? }
        rule link { c, d: Cell; c != d; - c.is_new; + c -peer-> d }
        rule unlink injective { - :Cell -peer-> :Cell }
        function action { link or unlink }
        start { :Cell { is_new }; :Cell }
    )";
    for (const std::string& text :
         {lamps + "error seen { c: Lamp; not c.on; peers(c) == 3 }", links + "error seen { :Cell -peer-> :Cell }"}) {
        INFO(text);
        CHECK(explore_actions(text, true).errors.size() == 1);
        CHECK(explore_actions(text, false).errors.size() == 1);
    }
}

TEST_CASE("only the steps that can spoil a match are visible") {
    CHECK(counters("", false).states == 2);
    CHECK(counters(R"(error seen { :Counter { name = "a", n = 1 } })", false).states == 3);
    CHECK(counters(R"(error seen { not { :Counter { stage = "d" } } })", false).states == 2);
    CHECK(counters(R"(error seen { not { :Counter { stage = "c" } } })", false).states == 3);
    CHECK(counters("", true).states > 20);
}

std::string one_of(std::mt19937& random, const std::vector<std::string>& options) {
    return options[random() % options.size()];
}

/// The root and one client each run a random block on the same two cells.
std::string random_program(std::mt19937& random) {
    const auto block = [&] {
        const std::string first = one_of(random, {"a", "b"});
        const std::string second = first == "a" ? "b" : "a";
        const std::string outer = one_of(random, {"", "x.set (1)", "check x.n = 0 end"});
        return "separate " + first + " as x do " + outer + " " +
               one_of(random, {"", "await (" + second + ")", "separate " + second + " as y do y.set (x.n + 1) end"}) +
               " end";
    };
    const std::string shared = "a, b: separate CELL  await (c: separate CELL) require c.n > 0 do end ";
    const std::string root =
        "local c: separate CLIENT do create a; create b; c := create {separate CLIENT}.make (a, b); " + block();
    return application(root, shared +
                                 "end class CELL feature n: INTEGER  set (k: INTEGER) do n := k end end "
                                 "class CLIENT create make feature " +
                                 shared + "make (p, q: separate CELL) do a := p; b := q; " + block() + " end");
}

TEST_CASE("fine and merged steps find the same errors in random programs") {
    std::mt19937 random(7);  // NOLINT(cert-msc51-cpp)
    std::set<std::string> answers;
    for (int round = 0; round < 12; ++round) {
        const std::string program = random_program(random);
        const Folder folder(program);
        const std::string rule =
            one_of(random, {":Field { number = 1 }; :Reservation", "x, y: Field; x.number == 2; y.number == 0",
                            "h: Handler; h.watches; not { :Reservation }", "count { :Request } == 4"});
        ModelOptions options{round % 2 == 0 ? "rq" : "qoq",
                             {folder.write("seen.graft", "import scoop.core\nerror seen { " + rule + " }")}};
        const HostGraph start = load_program(folder.path());
        const std::string merged = Run(start, options).answer();
        options.fine_steps = true;
        INFO(program, rule, " under ", options.semantics);
        CHECK(Run(start, options).answer() == merged);
        answers.insert(merged);
    }
    CHECK(answers.size() > 3);
}

}  // namespace
}  // namespace graft::scoop::test

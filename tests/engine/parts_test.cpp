// The reduction by parts, against the full search. Most of the random rules are local, and each grammar may have one
// feature that lets a step or an error see another part.

#include <doctest/doctest.h>

#include <map>
#include <set>

#include "support.hpp"
#include "tests/oracle/reference/random.hpp"

namespace {

using graft::Preserved;
using graft::oracle::Random;

/// Puts a digit from 0 to 2 for each `#`.
std::string with_digits(std::string text, Random& random) {
    for (char& letter : text) {
        letter = letter == '#' ? static_cast<char>('0' + random.below(3)) : letter;
    }
    return text;
}

std::string grammar_with_parts(Random& random) {
    const std::vector<std::string> local_bodies{
        "c: Cell { n = # }; c.n := #",
        "c: Cell { n = # }; c.n := #",
        "c: Cell; c.n < 2; c.n := c.n + 1",
        "c: Cell -link-> d: Cell { n = # }; c.n == #; c.n := #",
        "c: Cell { n = # }; - c -link-> :Cell",
        "c: Cell { n = # }; not { _ -link-> c }; not c.link; - c",
        "c: Cell { n = # }; - c.fertile; + :Cell { n = #, kind = c.kind, link = c }",
        "c: Cell { n = # }; c.kind := c.kind.next; c.n := #",
        "c: Cell -link+-> d: Cell; c.n == #; d.n := #"};
    const std::vector<std::string> rules_across_parts{
        "rule pair { c: Cell { n = # }; d: Cell { n = # }; c != d; + c.seen }",
        "rule alone { c: Cell { n = # }; not { d: Cell { n = # }; d != c }; + c.seen }",
        "rule kin { c: Cell -kind . ~kind-> d: Cell { n = 2 }; c.n == 1; + c.seen }",
        ("rule heat { c: Cell { n = 0 }; not c.hot; + c.hot }\n"
         "rule far_kin { c: Cell -kind . ~kind . ?hot . kind-> :Kind; not c.hot; c.n == 1; + c.seen }"),
        "rule equal { c: Cell -n . ~n-> d: Cell; c != d; c.n == 1; + c.seen }",
        ("rule heat { c: Cell { fertile }; + c.hot }\nrule burn priority 1 { :Cell { hot } }\n"
         "rule show { c: Cell { n = 0 }; not c.fertile; + c.seen }"),
        ("rule choose(out c) { c: Cell { n = 1 } }\nrule spy(in c: Cell) { :Cell { n = 2 }; + c.seen }\n"
         "recipe look { choose(out c); spy(c) }"),
        ("rule heat { c: Cell; - c.fertile; + c.hot; c.n := 7 }\nrule show { c: Cell { n = 7 }; not c.hot; + c.seen }\n"
         "rule choose { c: Cell { n = 0 }; not c.fertile; c.n := 1 }\nrule sweep { forall { c: Cell; - c.hot } }\n"
         "recipe tidy { choose; sweep }"),
        "error both { c, d: Cell; c != d; c.n == 1; d.n == 1 }",
        "invariant lively { c: Cell; c.n != 1 }",
        ("extend type Cell { owns: Kind? in [0..1] }\n"
         "rule own { c: Cell { n = 1 }; not c.owns; + c -owns-> c.kind; c.n := 2 }\n"
         "rule free { - :Cell -owns-> :Kind }")};
    std::string text =
        "type Kind { next: Kind }\ntype Cell { n: int, kind: Kind, link: Cell?, fertile: flag, hot: flag, seen: flag "
        "}\n";
    for (std::size_t rule = random.between(2, 5); rule != 0; --rule) {
        text += "rule r" + std::to_string(rule) + " { " + random.pick(local_bodies) + " }\n";
    }
    if (random.chance(50)) {
        text += random.pick(rules_across_parts) + "\nerror seen policy report { :Cell { seen } }\n";
    }
    for (const std::string name : {"first", "second"}) {
        text += "error " + name + " \"{c.n}\" policy " + random.pick({"stop", "report"}) + " { c: Cell { n = # }; " +
                random.pick({"c.kind != c.kind.next; c.n > 0; c.fertile", "c.link.n == #; c.n > 0"}) + " }\n";
    }
    text += random.chance(50) ? "error end \"{count { :Cell { n = 1 } }}\" when stuck { }\n" : "";
    text += "start { a: Kind { next = b }; b: Kind { next = a }\n";
    for (std::size_t part = random.between(2, 3); part != 0; --part) {
        const std::string cell = "c" + std::to_string(part);
        text +=
            cell + ": Cell { n = 0, kind = " + random.pick({"a", "b"}) + (random.chance(40) ? ", fertile }\n" : " }\n");
        text += random.chance(30) ? ":Cell { n = 0, kind = a, link = " + cell + " }\n" : "";
    }
    return with_digits(text + "}", random);
}

std::map<std::string, std::vector<std::string>> errors_of(const graft::Exploration& result) {
    std::map<std::string, std::vector<std::string>> errors;
    for (const graft::Finding& finding : result.errors) {
        errors[finding.rule] = finding.messages;
    }
    return errors;
}

}  // namespace

TEST_CASE("exploring parts one after the other keeps the errors") {
    std::size_t smaller = 0;
    const std::vector<std::uint64_t> seeds = graft::oracle::seeds(250);
    for (const std::uint64_t seed : seeds) {
        Random random(seed);
        const std::string text = grammar_with_parts(random);
        INFO("seed ", seed, ":\n", text);
        const graft::Machine machine(grammar_of(text));
        const graft::Exploration full = graft::explore(machine, {.threads = 1, .limits = {.max_states = 3000}});
        if (!full.complete()) {
            continue;
        }
        const unsigned threads = random.pick({1U, 3U});
        const graft::Exploration each =
            graft::explore(machine, {.threads = threads, .reduce = Preserved{.errors = Preserved::Errors::each}});
        CHECK(errors_of(each) == errors_of(full));
        const graft::Exploration some = graft::explore(machine, {.threads = threads, .reduce = Preserved{}});
        CHECK(some.errors.empty() == full.errors.empty());
        smaller += some.states < full.states ? 1 : 0;
    }
    CHECK(smaller * 8 > seeds.size());
}

TEST_CASE("independent counters take a sum of states, not a product") {
    const graft::Machine machine(grammar_of(R"(
        type Counter { n: int, number: int }
        rule up { c: Counter; c.n < 5; c.n := c.n + 1 }
        rule end { - :Counter { n = 5 } }
        error wrong { :Counter { n = 6 } }
        start {)" + repeated(10, ":Counter { n = 0, number = @ }") +
                                            "}"));
    const graft::Exploration result = graft::explore(machine, {.reduce = Preserved{}});
    CHECK(result.complete());
    CHECK(result.states == 10 * 6 + 1);
}

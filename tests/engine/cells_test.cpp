// Grammars that only assign to fields are run on cells and bit vectors. The general engine is the judge.

#include <doctest/doctest.h>

#include <random>

#include "engine/simulator.hpp"
#include "support.hpp"

namespace {

class ProgramWriter {
public:
    explicit ProgramWriter(unsigned seed) : random_(seed) {}

    std::string grammar() {
        std::string text = "setting symmetry = false\nsetting type_policy = " + pick({"stop", "report", "ignore"}) +
                           "\nsetting algebra = " + pick({"int32", "int64", "big"}) + R"(
            type P { id: int, pc: int(0..3), wide: int, low: int(-2..2), on: bool, mark: flag,
                     peer: P, at: S, maybe: int(0..5)?, owns: S* }
            type S { next: S, value: int(0..255) }
            start {
                s0: S { next = s1, value = 0 }; s1: S { next = s2, value = 2 }; s2: S { next = s0, value = 1 }
                p0: P { id = 0, pc = 0, wide = 0, low = 0, on = true, peer = p1, at = s0, owns = s0, owns = s1 }
                p1: P { id = 1, pc = 1, wide = 1, low = -1, on = false, peer = p1, at = s1, maybe = 2, owns = s2 }
            }
        )";
        for (int rule = 0; rule < 4; ++rule) {
            text += "rule r" + std::to_string(rule) + "(p: P) {\n" + pick({"", guard()}) + "\n" + pick({"", guard()}) +
                    "\n" + effect(0) + "\n" + effect(1) + "\n" + pick({"", effect(2)}) + "\n}\n";
        }
        return text + "error bad policy report { p: P; " + guard() + "; " + guard() + " }\n" +
               pick({"", "",
                     "recipe both { r0(out x); try { r1(x) } else { r2(x) or r3 } }\ncontrol { loop { both or r1 } }",
                     "control { r0(out x); loop { r1(x) or r2 or { r3; r0(x) } } }"});
    }

private:
    std::string pick(std::initializer_list<std::string> texts) { return texts.begin()[random_() % texts.size()]; }

    std::string number(int depth) {
        if (depth == 0) {
            return pick({"0", "1", "2", "(-1)", "p.id", "p.pc", "p.wide", "p.low", "p.peer.pc", "p.at.value"});
        }
        return pick({number(0),
                     "(" + number(depth - 1) + pick({" + ", " - ", " * ", " / ", " % ", " & "}) + number(0) + ")",
                     "(if p.on then " + number(0) + " else " + number(depth - 1) + ")"});
    }

    std::string index() {
        const std::string field = pick({"p.pc", "p.low", "p.at.value"});
        return pick({number(1), "min(" + field + ", 1)", "(" + field + " + 1) % " + pick({"2", "4"}), field + " / 2",
                     field + " * " + field, "(if " + field + " > 0 then 0 else 1)"});
    }

    std::string comparison() { return number(1) + pick({" == ", " != ", " < ", " <= ", " > ", " >= "}) + number(0); }

    std::string guard() {
        return pick({comparison(), comparison(), "p.pc == " + pick({"0", "1", "2"}), "not " + comparison(),
                     comparison() + pick({" and ", " or "}) + comparison(), pick({"p.on", "not p.on", "not p.mark"}),
                     pick({"p.maybe", "not p.maybe", "p.maybe < 3", "not p.maybe == 2", "p.peer != p"}),
                     "not { q: P -at-> p.at; q != p }", "exists { p -owns-> s: S; s.value == " + number(0) + " }",
                     pick({"exists", "not"}) + " { q: P; q.id == " + index() + "; q.pc < 2 }",
                     "exists { q: P; q.id == " + index() + "; q.on }", "count { q: P; q.on } < 2",
                     "not { p -(peer . at . ~at)-> q: P; q.mark }"});
    }

    /// Effects with different numbers never name the same field of `p`, but may reach it another way.
    std::string effect(int which) {
        if (which == 0) {
            return pick({"p.pc := " + pick({"0", "1", "2", "(p.pc + 1) % 4"}), "p.low := " + number(1),
                         "p.wide := " + number(2) + " % 300", "p.wide := 3000000000 / 2 * 2 - p.wide", "- p.low"});
        }
        if (which == 1) {
            return pick({"p.at := p.at.next", "p.on := not p.on", "p.maybe := " + number(0), "p.maybe := none",
                         "p.mark := " + comparison(), "o: P; p.peer := o", "+ p -maybe-> 4"});
        }
        return pick({"forall { p -owns-> t: S; t.value := (t.value + " + number(0) + ") % 3 }",
                     "if " + comparison() + " then { u: P; u.pc := 3 }", "p -owns-> t: S; t.value := 1",
                     "forall { u: P; u.on; u.wide := " + number(0) + " }"});
    }

    std::mt19937 random_;
};

std::string summary(const graft::Machine& machine) {
    const graft::Exploration result = graft::explore(machine, {.threads = 1, .limits = {.max_depth = 4}});
    std::string text = std::to_string(result.states) + " states, " + std::to_string(result.final_states) + " final";
    for (const auto& [action, count] : result.actions) {
        text += ", " + action + " " + std::to_string(count);
    }
    for (const graft::Finding& finding : result.errors) {
        text += ", " + finding.rule + " in " + std::to_string(finding.states) + " after " +
                std::to_string(finding.trace.steps.size());
        graft::Simulator simulator(machine);
        for (const graft::Step& step : finding.trace.steps) {
            CHECK(simulator.take(step.choice).label == step.label);
        }
    }
    return text;
}

}  // namespace

TEST_CASE("cells change no result, also where values do not fit them") {
    for (unsigned seed = 0; seed < 150; ++seed) {
        const std::string text = ProgramWriter(seed).grammar();
        INFO("seed ", seed, ":\n", text);
        const graft::Grammar grammar = grammar_of(text);
        const std::string expected = summary(graft::Machine(grammar, {.specialised_rules = false, .cells = false}));
        CHECK(summary(graft::Machine(grammar)) == expected);
        CHECK(summary(graft::Machine(grammar, {.specialised_rules = false})) == expected);
    }
}

#include "models.hpp"

namespace graft::flat_tests {
namespace {

/// A step of the process whose counter is `p`, `q` or `r`, from that point to the next.
std::string rule(const std::string& head, const std::string& counter, int point, const std::string& body = "") {
    return "rule " + head + " { g: G; g." + counter + " == " + std::to_string(point) + "; " + body + "\ng." + counter +
           " := " + std::to_string(point + 1) + " }\n";
}

/// A step with this body is visible, so the reduction prefers the others.
const std::string mark = "g.marked := 1; ";
/// A visible step with an error that does not end the run.
const std::string failure = "g.marked := 2; ";

std::vector<std::string> commuting_cases() {
    const std::string recipe = rule("enter", "q", 0) + "recipe both { enter; leave }\n";
    return {
        // One order overflows.
        rule("down", "p", 0, "g.m := g.m - 1") + rule("up", "q", 0, "g.m := g.m + 1"),
        // One disables the other by a comparison, or by a write to an element that is not known beforehand.
        rule("a_raise", "p", 0, "g.b := g.m") + rule("pass", "q", 0, "g.b < g.m") +
            "error waits when stuck { g: G; g.q == 0 }",
        rule("a_put", "p", 0, "s: S; s.index == g.a * g.b; s.value := 2") +
            rule("get", "q", 0, "s: S; s.index == 0; g.x := s.value"),
        // One order divides by zero.
        rule("mend", "p", 0, "g.a := 1") + rule("begin", "q", 0) + rule("divide", "q", 1, "2 / g.a > 0"),
        // A later rule of a recipe reads, or writes.
        rule("a_set", "p", 0, "g.a := 1") + recipe + rule("leave", "q", 1, "g.x := g.a"),
        rule("a_get", "p", 0, "g.x := g.a") + recipe + rule("leave", "q", 1, "g.a := 1"),
        // A recipe that ends for want of a step tries its rules again, and fails in only one order.
        rule("a_spoil", "p", 0, "g.m := 0") + rule("a_mend", "p", 1, "g.m := 1") + rule("enter", "q", 0, mark) +
            rule("leave", "q", 1, "1 / g.m > 3") + "recipe both { enter; try { leave } }\n",
    };
}

std::vector<std::string> stubborn_set_cases() {
    const std::string failing = rule("enter", "p", 0) + rule("leave", "p", 1, "g.b == 1");
    const std::string slots = "rule unused { g: G; g.r == 3; s: S; s.value := 2 }\n";
    return {
        // A comparison of two attributes becomes true.
        rule("a_get", "p", 0, "g.x := g.m") + rule("raise", "q", 0, "g.b := g.b + 1") +
            rule("set", "r", 0, "g.a < g.b; g.m := 1"),
        // A test that is undefined is not false.
        rule("mend", "p", 0, "g.a := 1") + rule("begin", "q", 0, mark) + rule("divide", "q", 1, "2 / g.a > 0"),
        // The test of one variant is false, and that of another true.
        slots + rule("set", "p", 0, "g.a := 1") + rule("begin", "q", 0, mark) +
            rule("take", "q", 1, "s: S; s.index == g.length; s.value < g.m - 2; g.length := g.length + 1; g.x := g.a"),
        // Only one of the variants can apply, until another process moves on to it.
        slots + rule("begin", "p", 0) + rule("pass", "p", 1) +
            rule("take", "p", 1, "s: S; s.index * 2 == g.length; g.length := g.length + 1; g.x := 1") +
            rule("grow", "q", 0, mark + "g.length := g.length + 1"),
        // The conflict lies so far ahead that the search for it may run out of work.
        rule("set", "p", 0, "g.a := 1") + rule("begin", "q", 0, mark) + rule("second", "q", 1) + rule("third", "q", 2) +
            rule("get", "q", 3, "g.x := g.a"),
        // The only step of the set fails, or overflows.
        failing + "recipe both { enter; leave }\n" + rule("one", "q", 0, failure) + rule("other", "q", 0, mark),
        rule("up", "p", 0, "g.m := g.m + 1") + rule("other", "q", 0, failure),
        // A recipe that fails at first is no less in the way.
        rule("enter", "p", 0) + rule("leave", "p", 1, "g.b == 1; g.x := g.a") + "recipe both { enter; leave }\n" +
            rule("set", "q", 0, "g.a := 1") + rule("unlock", "r", 0, mark + "g.b := 1"),
        // A cycle puts a step off.
        rule("tick", "p", 0) + "rule tock { g: G; g.p == 1; g.p := 0 }\n" + rule("other", "q", 0, failure),
        // A lower priority must not stand in for the set that has failed,
        failing + "recipe both priority 1 { enter; leave }\n" + rule("one priority 1", "q", 0, failure) +
            rule("other priority 1", "q", 0, mark) + rule("late", "r", 0, "g.q == 0; g.x := 1"),
        // or be taken early.
        rule("begin priority 1", "p", 0) + rule("wait", "p", 1) + rule("set priority 1", "p", 2, "g.a := 1") +
            rule("get priority 1", "q", 0, "g.x := g.a"),
    };
}

std::vector<std::string> private_step_cases() {
    // After `begin`, the step `pass` is private, but it has an alternative.
    const auto beside = [](const std::string& test) {
        return rule("begin", "p", 0) + rule("pass", "p", 1) + rule("turn", "p", 1, test + "; g.x := 1") +
               rule("set", "q", 0, mark + "g.a := 1");
    };
    // The private steps come round again with another `x`. The steps that write `a` are in conflict.
    const auto twice = [](const std::string& steps) {
        return rule("begin", "p", 0, "g.a := 1") + steps + rule("spoil", "q", 0, "g.a := 2") +
               "rule again { g: G; g.p == 2; g.p := 0; g.a := 1; g.x := 2 }\n";
    };
    return {
        beside("g.a == 1"),
        beside("g.a > g.b"),
        beside("2 / g.b > 0"),
        twice(rule("write", "p", 1, "g.x := 1")),
        twice(rule("pass", "p", 1) + "rule turn { g: G; g.p == 1; g.x > g.b; g.p := 3 }\n"),
        // No step follows an error.
        rule("fail", "p", 0, "g.b := 1") + rule("go_on", "p", 1) + "error bad { g: G; g.b == 1 }",
    };
}

std::vector<std::string> dead_attribute_cases() {
    return {
        // Another process moves the counter to where the attribute is read.
        rule("set", "p", 0, "g.a := 1") + rule("jump", "q", 0, "g.p := 2") + rule("get", "p", 2, "g.x := g.a"),
        // Nothing reads the attribute, but a second value does not fit beside the first.
        rule("set", "p", 0, "g.optional := 1") + rule("add", "p", 1, "+ g -optional-> 2"),
    };
}

std::vector<std::string> visibility_cases() {
    return {
        rule("first", "p", 0, "g.b := 1") + rule("second", "q", 0, "g.a := 1") +
            "error ahead policy report { g: G; g.a > g.b }",
        rule("set", "p", 0, "g.a := 1") + rule("arrive", "q", 0) +
            "error seen \"{g.a}\" policy report { g: G; g.q == 1 }",
        // The type graph reads what no rule does.
        "extend type S { has: G? in [0..1] }\n" + rule("p_take", "p", 0, "s: S; s.index == 0; s.has := g") +
            rule("p_drop", "p", 1, "s: S; s.index == 0; s.has := none") +
            rule("q_take", "q", 0, "s: S; s.index == 1; s.has := g"),
    };
}

}  // namespace

std::vector<Model> rare_cases() {
    const std::string common = R"(
        type G { p: int(0..4), q: int(0..4), r: int(0..4), a: int(0..3), b: int(0..3), m: int(0..3), x: int(0..3),
                 length: int(0..3), marked: int(0..2), optional: int(0..3)? }
        type S { index: int, value: int(0..3) }
        start { :S { index = 0, value = 1 }; :S { index = 1, value = 0 }
                :G { p = 0, q = 0, r = 0, a = 0, b = 0, m = 3, x = 0, length = 1, marked = 0 } }
        rule never { g: G; g.r == 3; g.a := 2; g.b := 2; g.m := 2; g.length := g.x; g.r := 2 }
        error never_met { g: G; g.marked == 1; g.r == 3 }
        error failure policy report { g: G; g.marked == 2 }
        error end "{g.x}" when stuck { g: G }
    )";
    std::vector<Model> models;
    for (const auto cases :
         {commuting_cases, stubborn_set_cases, private_step_cases, dead_attribute_cases, visibility_cases}) {
        for (const std::string& rules : cases()) {
            models.push_back({rules, grammar_machine(common + rules)});
        }
    }
    return models;
}

}  // namespace graft::flat_tests

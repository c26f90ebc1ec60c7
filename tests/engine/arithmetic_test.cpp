#include <doctest/doctest.h>

#include "rules/printer.hpp"
#include "support.hpp"

namespace {

/// The names of the errors, which must be the same with all optimisations and with none.
std::string errors_of(const std::string& text) {
    graft::Optimisations none;
    for (const graft::OptimisationSwitch& one : graft::optimisation_switches) {
        none.*one.enabled = false;
    }
    std::vector<std::string> lists;
    for (const graft::Optimisations& optimisations : {graft::Optimisations{}, none}) {
        std::string& names = lists.emplace_back();
        for (const graft::Finding& error : graft::explore(graft::Machine(grammar_of(text), optimisations)).errors) {
            names += (names.empty() ? "" : " ") + error.rule;
        }
    }
    CHECK(lists[0] == lists[1]);
    return lists[0];
}

/// `zero` never changes, and `n` counts down to 0.
std::string errors_with_zero(const std::string& declarations) {
    return errors_of(R"(
        type T { n: int, zero: int, out: int?, on: flag }
        type Other { k: int }
        rule down { t: T; t.n > 0; t.n := t.n - 1 }
        start { :T { n = 2, zero = 0 }; :Other { k = 1 }; :Other { k = 0 }; :Other { k = 2 } }
    )" + declarations);
}

}  // namespace

TEST_CASE("a match that would apply but for a division by zero is the error arithmetic") {
    for (const std::string declaration : {
             "rule r { t: T; t.out := 12 / t.n }",
             "rule r { t: T; t.out := 12 % t.zero }",
             "rule r { t: T; t.out := 1 / 0 }",
             "rule r { t: T; 12 / t.n > 100; + t.on }",
             "rule r { t: T; let x = 12 / t.n; not { x != 99 }; + t.on }",
             "rule r { t: T; o: Other; 12 / o.k > 0; + t.on }",
             "rule r { t: T; not { o: Other; 12 / o.k > 100 }; + t.on }",
             "rule r { t: T; exists { o: Other; 12 / o.k > 100 }; + t.on }",
             "rule r { forall { o: Other; o.k := o.k / o.k } }",
             "rule r { t: T; s: int; forall { o: Other; collect s = sum(12 / o.k) }; t.out := s }",
             "def f(t: T): int = 1 when { 12 / t.n > 100 }\nrule r { t: T; t.out := f(t) }",
             "def f(t: T): int = x when { let x = 12 / t.n }\nrule r { t: T; t.out := f(t) }",
             ("def f(t: T): T = t when { 12 / t.n > 100 }\ndef g(t: T): int = 1 when { f(t).zero == 0 }\n"
              "rule r { t: T; t.out := g(t) }"),
             ("def f(n: int): int = 1 when { (if n == 0 then 1 / n else f(n - 1)) > 0 }\n"
              "rule r { t: T; t.out := f(60) }"),
             ("def f(t: T): T = t when { 12 / t.n > 100 }\n"
              "rule r { t: T; f(t).zero == 0; not f(t).on; t.out := f(t).n }"),
             "error e { t: T; 12 / t.n > 100 }",
             "condition c { t: T; 12 / t.n > 100 }",
             ("rule r(in x: int) { t: T; t.out := x }\nrule get(out x: int) { :T { zero = x } }\n"
              "recipe both { get(out x); r(1 / x) }"),
             ("rule r(in x: int) { t: T; t.out := x }\nrule get(out x: int) { :T { zero = x } }\n"
              "function later(x: int) { r(0); r(x) }\nrecipe both { get(out x); later(1 / x) }"),
             "setting algebra = int32\nrule r { t: T; t.out := 12 / t.n }",
         }) {
        CAPTURE(declaration);
        CHECK(errors_with_zero(declaration) == "arithmetic");
        CHECK(errors_with_zero(declaration + "\nsetting arithmetic_policy = ignore").empty());
    }
}

TEST_CASE("a clause of a def prevents the error wherever it stands") {
    for (const std::string clauses : {"12 / t.n > 0; t.n != 0", "t.n != 0; 12 / t.n > 0", "12 / t.n > 0; t.n * 2 > 1",
                                      "let x = 12 / t.n; x > 0; not { t.n + 1 == 1 }"}) {
        CAPTURE(clauses);
        CHECK(
            errors_with_zero("def f(t: T): int = 1 when { " + clauses + " }\nrule r { t: T; t.out := f(t) }").empty());
    }
    CHECK(errors_with_zero("def f(t: T): T = t when { 12 / t.n > 0 }\n"
                           "rule r { t: T; f(t).zero == 0; o: Other; o.k * t.n > 0; t.out := 1 }")
              .empty());
}

TEST_CASE("an undefined operation at the end of a recipe is no error of the state after it") {
    const std::string text = R"(
        type T { zero: int, is_done: flag }
        rule begin { t: T; not t.is_done; + t.is_done }
        rule divide { t: T; 1 / t.zero == 1 }
        error stuck when stuck { :T }
        start { :T { zero = 0 } }
    )";
    CHECK(errors_of(text + "recipe both { begin; try { divide } }") == "arithmetic stuck");
    CHECK(errors_of(text + "recipe both { begin; loop { divide } }") == "arithmetic stuck");
}

TEST_CASE("a division by zero is no error if something else rules the match out, in whatever order it is written") {
    for (const std::string body : {
             "t.out := 12 / t.n; t.n != 0",
             "12 / t.n > 1; t.n + 1 != 1; + t.on",
             "12 / t.n > 1; not { t.n - 1 < 0 }; + t.on",
             "12 / t.n > 1; o: Other; o.k == 7; + t.on",
             "t.n != 0 and 12 / t.n > 1; + t.on",
             "t.out := if t.n == 0 then 0 else 12 / t.n",
             "exists { o: Other; 12 / o.k > 1 }; + t.on",
             "not { o: Other; 12 / o.k > 1 }; + t.on",
             "forall { o: Other; o.k > 0; o.k := o.k / o.k }",
             "s: int; forall { o: Other; o.k > 7; collect s = min(o.k + 1) }; t.out := s",
         }) {
        CAPTURE(body);
        CHECK(errors_with_zero("rule r { t: T; " + body + " }").empty());
    }
}

TEST_CASE("the default integers do not wrap") {
    const auto computing = [](const std::string& expression) {
        return "type T { big: int, n: int(0..3), out: int? }\nrule r { t: T; t.out := " + expression +
               " }\nrule up { t: T; t.n < 3; t.n := t.n + 1 }\nstart { :T { big = 9223372036854775807, n = 0 } }\n";
    };
    for (const std::string expression : {"t.big + t.n", "t.big + 1 - 1", "-t.big - 2", "t.n * 4611686018427387904",
                                         "abs(-t.big - 1)", "(-t.big - 1) / -1", "t.n << 62", "to_int(1e19)"}) {
        CAPTURE(expression);
        CHECK(errors_of(computing(expression)) == "arithmetic");
        CHECK(errors_of(computing(expression) + "setting algebra = int64").empty());
    }
    CHECK(errors_of(computing("t.big - t.n + t.n")).empty());
    CHECK_THROWS_AS(grammar_of(computing("9223372036854775808")), graft::InputError);
    CHECK(explored(computing("t.big + 2")).errors.at(0).match.label ==
          "r needs 9223372036854775807 + 2, which is undefined or out of range");
}

TEST_CASE("reals are exact, unless the grammar asks for GROOVE's tolerance") {
    const std::string text = R"(
        type C { r: real, z: real }
        rule go { c: C; c.r < 0.25; c.r := c.r + 0.2; c.z := -c.z }
        error above policy report { c: C; c.r > 0.3 }
        error equal policy report { c: C; c.r == 0.3 }
        error sum policy report { c: C; c.r + 0.0 == 0.3 }
        error zero policy report { c: C; c.r > 0.25; c.z == 0.0 }
        start { :C { r = 0.1, z = 0.0 } }
    )";
    CHECK(errors_of(text) == "above zero");
    CHECK(errors_of(text + "setting reals = mixed") == "sum");
    for (const std::string setting : {"setting reals = tolerant", "setting strict = false"}) {
        CHECK(errors_of(text + setting) == "equal sum zero");
        CHECK(errors_of(graft::print_grammar(grammar_of(text + setting))) == "equal sum zero");
    }
    CHECK(errors_of(graft::print_grammar(grammar_of(text + "setting strict = false\nsetting reals = exact"))) ==
          "above zero");
}

"""Declared syntax, functions, outcomes and `graft test`."""
import unittest
from typing import Any

from harness import ROOT, GraftTest

SB = "examples/litmus/sb.litmus"

LAMBDA = """
type Program { term: Term }
abstract type Term
type Number: Term { n: int }
type Add: Term { left: Term, right: Term }
syntax { Program = term; Number = n; Add = left "+" right; Term = "(" _ ")"; priority left Add }
garbage Term
rule add "adds in {p}" {
    p: Program; owner: node -$l-> t: Add; t -left-> a: Number; t -right-> b: Number
  - owner -$l-> t
  + owner -$l-> :Number { n = a.n + b.n }
}
outcome "{t.n}" { :Program -term-> t: Number }
"""


class RuleLanguage(GraftTest):
    def outcomes(self, text: str) -> Any:
        """They survive printing and reading again."""
        found = self.report("explore", self.write("m.graft", text))["outcomes"]
        self.graft("convert", "m.graft", "--out", "printed.graft")
        self.assertEqual(self.report("explore", "printed.graft")["outcomes"], found)
        return found

    def test_definitions_recurse_and_take_the_first_case_that_applies(self) -> None:
        self.assertEqual(self.outcomes("""
            type Cell { n: int, next: Cell?, is_head: flag }
            def last(c: Cell): Cell = last(c.next)
            def last(c: Cell): Cell = c
            def power(b: int, e: int): int = if e == 0 then 1 else b * power(b, e - 1)
            def is_even(n: int): bool = n == 0 or not is_even(n - 1)
            def big(n: int): string = "big" when { n > 100 }
            outcome "{power(last(c).n, 3)} {is_even(c.n)}" { c: Cell; c.is_head }
            outcome "{big(c.n)}" { c: Cell }
            start { :Cell { n = 1, is_head } -next-> :Cell { n = 2 } -next-> :Cell { n = 3 } }
        """), ["27 false"])

    def test_a_definition_that_fails_is_no_silent_verdict(self) -> None:
        model = "type T {{ n: int }}\n{}\nrule r {{ t: T; t.n := f(t.n) }}\nstart {{ :T {{ n = 0 }}; :T {{ n = 1 }} }}"
        for definition in ("def f(n: int): int = 1 / n", "def f(n: int): int = t.n when { t: T }"):
            errors = self.report("explore", self.write("m.graft", model.format(definition)), status=1)["errors"]
            self.assertEqual([error["rule"] for error in errors], ["arithmetic"])
        self.graft("explore", self.write("m.graft", model.format("def f(n: int): int = f(n)")), status=3)

    def test_ranges_enumerations_and_repetition(self) -> None:
        self.assertEqual(self.outcomes("""
            enum Side { heads, tails }
            type Die { top: int, n: int?, side: Side? }
            rule roll { d: Die; d.top == 2; not d.n; k: int in 1..d.top; s: Side; d.n := k; d.side := s }
            outcome "{d.n} {d.side} of {count { :Die }}" { d: Die }
            start { for i in 0..2 { die[i]: Die { top = i } } }
        """), ["1 heads of 3", "1 tails of 3", "2 heads of 3", "2 tails of 3"])
        self.write("m.graft", "enum A { a }\nenum B { b }\ntype T { f: A }\nrule r { t: T; t.f := b }")
        self.refuses(["explore", "m.graft"], "'b' is not a member of 'A'")

    def test_garbage_vanishes_even_in_a_cycle(self) -> None:
        self.assertEqual(self.outcomes("""
            type Root { first: Box?, other: Box }
            type Box { next: Box? }
            garbage Box
            rule drop { r: Root; - r.first }
            outcome "{count { :Box }}"
            start { r: Root { first = a: Box, other = :Box }; a -next-> :Box -next-> a }
        """), ["1"])

    def test_the_new_keywords_are_still_names(self) -> None:
        self.assertEqual(self.counts(self.write("m.graft", """
            type enum { def: int, test: flag }
            rule syntax(for) { for: enum; in: enum; for.def < 1; for.def := in.def + 1; + for.test }
            recipe outcome { syntax(_) }
            start search { garbage: enum { def = 0 } }
        """)), (2, 1))

    def test_groove_gets_what_it_can_express(self) -> None:
        base = "type T { n: int }\nstart { :T { n = 0 } }\n"
        for text, name in (("def f(): int = 1\nrule r { t: T; t.n := f() }", "def 'f'"),
                           ("rule r { t: T; k: int in 0..1; t.n := k }", "range")):
            self.refuses(["convert", self.write("m.graft", base + text), "--out", "m.gps"], name)
        self.write("m.graft", base + 'type B\ngarbage B\nrule r { t: T; t.n == 0; t.n := 1; + :B }\noutcome "x"')
        self.graft("convert", "m.graft", "--out", "m.gps")
        self.assertEqual(self.counts("m.gps"), self.counts("m.graft"))

    def test_behaviour_sees_observable_labels_inside_recipes(self) -> None:
        model = """
            type T {{ done: flag }}
            rule a "a" observable {{ :T }}
            rule b "b{{1 + 1}}" observable {{ :T }}
            rule end {{ t: T; not t.done; + t.done }}
            recipe step "step" {{ end; {} }}
            start {{ :T }}
        """
        self.write("one.graft", model.format("a; b"))
        self.write("both.graft", model.format("{ a; b } or { b; a }"))
        self.write("spec.aut", 'des (0, 2, 3)\n(0, "a", 1)\n(1, "b2", 2)\n')
        self.graft("equiv", "one.graft", "spec.aut", "--under", "weak-trace")
        self.assertIn("b2", self.graft("equiv", "both.graft", "one.graft", "--under", "weak-trace", status=1).stdout)


class Programs(GraftTest):
    def test_a_trace_has_the_text_and_place_of_each_statement(self) -> None:
        text = self.graft("explore", "examples/actors/pair.act", "--semantics", "unordered", status=1).stdout
        self.assertRegex(text, r"pair.act:1 +s ! m\(2\)\n")
        self.assertIn("assert x == 1 fails", text)

    def test_a_phrase_that_a_label_reaches_by_a_field_has_its_place_in_the_column(self) -> None:
        self.write("lambda.graft", LAMBDA.replace('"adds in {p}"', '"adds {t.right}"'))
        self.write("fixed.graft", LAMBDA[:LAMBDA.index("garbage")] + """
            extend type Program { done: flag }
            rule look "sees {p.term}" { p: Program; not p.done; + p.done }
        """)
        self.write("p.sum", "1 + 2")
        for semantics, line in (("lambda", "adds 2"), ("fixed", "sees 1 \\+ 2")):
            self.assertRegex(self.graft("simulate", "p.sum", "--semantics", semantics).stdout, f"1  p.sum:1  {line}(  |\n)")

    def test_a_table_of_inputs_has_the_results_of_each_alone(self) -> None:
        inputs = [f"examples/actors/{name}.act" for name in ("pair", "triangle", "stop")]
        orders = ("--semantics", "causal,fifo,unordered")
        table = self.graft("compare", *inputs, *orders, status=1).stdout
        self.assertEqual(table, self.graft("compare", *inputs, *orders, "--checkpoint", "saved", status=1).stdout)
        self.refuses(["compare", inputs[0], self.write("a.act", "1"), self.write("b.act", "2"), inputs[1],
                      "--semantics", "examples/actors/fifo.graft,examples/actors/causal.graft"], "a.act:1:1")

    def test_a_program_as_editors_save_it(self) -> None:
        (self.folder / "saved.litmus").write_bytes(b"\xef\xbb\xbf" + self.read(SB).replace("\n", "\r\n").encode())
        report = self.report("explore", "saved.litmus", "--semantics", "examples/litmus/sc.graft")
        self.assertEqual(report["outcomes"], ["0:EAX=0; 1:EAX=1", "0:EAX=1; 1:EAX=0", "0:EAX=1; 1:EAX=1"])

    def test_bad_programs_are_refused_with_their_place(self) -> None:
        for text, message in (("main(u) { f(1) }", "1:11: error: there is no Def 'f'"),
                              ("main(u) { u = 1 }\nmain(u) { u = 2 }", "2:1: error: the Def 'main' is already"),
                              ("other(u) { u = 1 }", "no match for the rule 'launch'")):
            self.refuses(["explore", self.write("p.act", text), "--semantics", "examples/actors/fifo.graft"], message)
        self.write("p.litmus", "X86 t { } P0 | P1 ; MFENCE | MFENCE | MFENCE ;")
        self.refuses(["explore", "p.litmus", "--semantics", "examples/litmus/sc.graft"], "this row has 3 columns")

    def test_a_rewritten_term_is_printed_as_it_is_then(self) -> None:
        self.write("sums.graft", LAMBDA)
        text = self.graft("explore", self.write("p.sum", "1 + (2 + 3)"), "--semantics", "sums", "--outcome", "6").stdout
        self.assertIn("adds in 1 + (2 + 3)", text)
        self.assertIn("adds in 1 + 5", text)

    def test_an_outcome_that_only_one_semantics_has_is_a_discrepancy(self) -> None:
        report = self.report("compare", SB, "--semantics", "sc,tso", status=1)
        outcome = next(found for found in report["discrepancies"] if found["rule"] == "outcome")
        self.assertEqual((outcome["outcome"], outcome["matched_under"]), ("0:EAX=0; 1:EAX=0", ["tso"]))
        self.assertTrue(outcome["trace"])
        self.graft("compare", SB, "--semantics", "tso,pso")

    def test_an_undefined_operation_in_an_outcome_is_an_error(self) -> None:
        model = self.write("m.graft", """
            type T { n: int }
            start { :T { n = 2 }; :T { n = 1 } }
            rule down { t: T; t.n == 1; t.n := 0 }
            outcome "{4 / t.n}" { t: T }
        """)
        for command in ("explore", "check"):
            report = self.report(command, model, status=1)
            self.assertEqual(([error["rule"] for error in report["errors"]], report.get("outcomes", [])),
                             (["arithmetic"], []))
        self.assertEqual(self.report("explore", model, "--set", "arithmetic_policy=ignore")["outcomes"], ["2"])

    def test_a_checkpoint_keeps_the_outcomes(self) -> None:
        arguments = ("explore", SB, "--semantics", "tso")
        whole = self.report(*arguments, status=1)
        self.any_report(*arguments, "--checkpoint", "saved", "--max-states", str(whole["states"] - 1))
        self.assertEqual(self.report(*arguments, "--resume", "saved", status=1)["outcomes"], whole["outcomes"])


class Tests(GraftTest):
    def test_the_examples_pass_and_fire_every_rule(self) -> None:
        for folder in ("examples/actors", "examples/litmus"):
            report = self.report("test", folder)
            self.assertEqual((report["failed"], report["never_fired"]), (0, []))
            self.assertGreater(report["passed"], 10)

    def test_the_shipped_modules_pass(self) -> None:
        self.assertGreater(self.report("test", str(ROOT / "tests/modules"), "examples/memory")["passed"], 30)

    def test_each_kind_of_expectation_can_fail(self) -> None:
        report = self.report("test", self.write("m.graft", """
            type T { n: int }
            rule inner { t: T; t.n := t.n + 1 }
            rule idle { t: T; t.n > 9 }
            recipe twice { inner; inner }
            control { twice }
            outcome "{t.n}" { t: T }
            start { :T { n = 0 } }
            test right { apply twice; result { :T { n = 2 } }; states 2; outcomes "2" }
            test none { apply idle; result none }
            test result { apply inner; result { :T { n = 2 } } }
            test errors { errors type }
            test outcomes { outcomes "3" }
            test forbids { forbids "2" }
            test states { states 3 }
        """), status=1)
        self.assertEqual([test["name"] for test in report["tests"] if test["verdict"] == "passed"], ["right", "none"])
        self.assertEqual(report["failed"], 5)
        self.assertEqual([rule["rule"] for rule in report["never_fired"]], ["idle"])
        self.assertEqual(self.report("explore", "m.graft", "--stats")["stats"]["inner_applications"], {"inner": 2})

    def test_a_test_that_cannot_run_is_named(self) -> None:
        under = 'under "examples/goroutines/buffered.graft"; errors none'
        self.write("t.graft", f'test "a" {{ source "go {{"; {under} }}\ntest "b" {{ program "no.go"; {under} }}')
        self.refuses(["test", "t.graft"], "<source of the test at t.graft:1>:1:4: error", "t.graft:2:6: error: no.go: no such")

    def test_a_stopped_search_does_not_pass(self) -> None:
        self.write("m.graft", "type T { n: int }\nrule up { t: T; t.n := t.n + 1 }\nstart { :T { n = 0 } }\n"
                              "error negative { t: T; t.n < 0 }\ntest endless { errors none }")
        self.assertEqual(self.report("test", "m.graft", "--max-states", "10", status=3)["unknown"], 1)
        self.refuses(["test", self.write("m.graft", "test idle { start { :T } }")], "expects nothing")


if __name__ == "__main__":
    unittest.main()

import unittest
from typing import Any

from harness import LAZY, PHILOSOPHERS, GraftTest

WORLD = """
type Thing { size: int?, on: Thing?, near: Thing*, red: flag }
type Box: Thing
type Ghost
start { a: Box { size = 1, red }; b: Thing { size = 0 }; a -on-> b; a -near-> b; b -near-> b }
"""
TWO_RULES = "rule paint { t: Thing; not t.red; + t.red }\nrule lift { - t: Thing -on-> _ }\n"


def failures(match: Any) -> list[tuple[str, str]]:
    """Each failing clause with its reason, inner ones after the outer."""
    return [found for clause in match["clauses"] if clause["status"] == "fails"
            for found in [(clause["text"], clause.get("reason", "")),
                          *(inner for part in clause.get("parts", []) for inner in failures(part))]]


class Explain(GraftTest):
    def explain(self, rules: str, *question: str, status: int = 1) -> Any:
        return self.report("explain", self.write("m.graft", WORLD + rules), *question, status=status)

    def test_the_first_thing_that_fails(self) -> None:
        for rule, clause, reason in (
                ("{ g: Ghost }", "g: Ghost", "The graph has no such node."),
                ("{ x: Box -on-> y: Box }", "x -on-> y: Box", "The graph has only a -on-> b: Thing."),
                ("{ x: Box; y: Thing -near-> x }", "y: Thing -near-> x", "No edge 'near' leads to a."),
                ("{ x: Box -on-> y: Thing; y.red }", "y.red", "b has no flag 'red'."),
                ("{ x: Box; x.size == 2 }", "x.size == 2", "The graph has only a.size == 1."),
                ("{ x: Box; x.size > x.on.size + 1 }", "x.size > x.on.size + 1", "It is not so that 1 > 0 + 1."),
                ("{ x: Box -(on . on)-> y: Thing }", "x -(on . on)-> y: Thing", "The graph has no path a -(on . on)-> y."),
                ("{ x: Box; not { x -near-> y: Thing; y.size < 1 } }", "not { x -near-> y: Thing; y.size < 1 }",
                 "The graph has a -near-> b, b.size == 0, and 0 < 1."),
                ("{ x: Box; x.size := 1 / x.on.size }", "1 / x.on.size is defined", "It is not so that 1 / 0 is defined."),
                ("injective { x: exact Thing -near-> y: Thing }", "injective", "Two variables stand for b."),
                ("no_dangling { - x: Box; x.red; x -on-> _ }", "no_dangling", "The rule does not match a -near-> b: Thing.")):
            with self.subTest(rule=rule):
                answer = self.explain(f"rule r {rule}", "r")
                self.assertEqual((answer["cause"], failures(answer["attempts"][0])), ("no_match", [(clause, reason)]))

    def test_inner_levels(self) -> None:
        [attempt] = self.explain("rule r { forall { t: Thing; exists { t -on-> u: Thing } } }", "r")["attempts"]
        self.assertEqual([reason for _, reason in failures(attempt)], ["It fails for t = b.", "", "b has no edge 'on'."])
        [attempt] = self.explain("rule r { x: Box; x -near-> x or not x.red }", "r")["attempts"]
        self.assertEqual([reason for _, reason in failures(attempt)],
                         ["No alternative holds.", "The graph has only a -near-> b: Thing.", "The graph has a.red."])
        [attempt] = self.explain("rule r { count { t: Thing } > 2 }", "r")["attempts"]
        self.assertEqual([reason for _, reason in failures(attempt)], ["It is not so that 2 > 2."])

    def test_the_partial_match_is_the_one_that_goes_furthest(self) -> None:
        [attempt] = self.explain("rule r { t: Thing; t -near-> t; t.on.red; t.size == 0 }", "r")["attempts"]
        self.assertEqual(attempt["bindings"], {"t": "b"})
        self.assertEqual([(clause["text"], clause["status"]) for clause in attempt["clauses"]],
                         [("t: Thing", "holds"), ("t -near-> t", "holds"), ("t.on", "fails"), ("t.on.red", "open"),
                          ("t.size == 0", "holds")])

    def test_an_argument_of_a_pattern_is_shown_as_its_expression(self) -> None:
        report = self.explain("pattern big(n: int) { n > 5 }\n"
                              "rule r { t: Box; big(t.size + 1); optional { - t.red } }", "r")
        self.assertEqual([clause["text"] for clause in report["attempts"][0]["clauses"]], ["t: Box", "(t.size + 1) > 5"])

    def test_variables_can_be_fixed(self) -> None:
        rule = "rule r(t) { t: Thing -size-> n: int; not { t -$l-> t } }"
        self.assertEqual(self.explain(rule, "r(a)", status=0)["enabled"][0]["label"], "r(a)")
        self.assertEqual(failures(self.explain(rule, "r(b)")["attempts"][0])[0][1], "The graph has b -near-> b.")
        self.assertEqual(self.explain(rule, "r", "n=0")["attempts"][0]["bindings"], {"t": "b", "n": 0})
        self.assertIn("b has the type Thing.", failures(self.explain("rule r { x: Box }", "r", "x=b")["attempts"][0])[0])

    def test_what_keeps_a_matching_rule_from_its_turn(self) -> None:
        for extra, cause, phrase in (
                ("rule rush priority 3 { :Box }", "priority", "rush applies and has a higher priority: 3 against 0"),
                ("control { lift; paint }", "control", "It calls lift."),
                ("control { try { lift } else { paint } }", "control", "only if lift cannot start"),
                ("error bad { :Box }", "error_state", "the error bad"),
                ("error bad policy remove { t: exact Thing; t.red }", "removed", "removed"),
                ("control { atomic { paint; paint } }", "unfinished", "cannot finish"),
                ("rule idle {}\nrecipe spin { paint; loop { idle } }\nsetting strict = false", "unfinished",
                 "did not end")):
            with self.subTest(extra=extra):
                answer = self.explain(TWO_RULES + extra, "paint")
                self.assertEqual(answer["cause"], cause)
                self.assertIn(phrase, answer["message"])

    def test_a_rule_inside_a_recipe_is_matched_there_with_its_arguments(self) -> None:
        rules = "rule pick(out t: Box) {}\nrule paint(t) { t: Thing; not t.red; + t.red }\nrecipe go { pick(out t); paint(t) }"
        for subject, cause in (("paint", "no_match"), ("go", "unfinished"), ("pick", "unfinished")):
            with self.subTest(subject=subject):
                answer = self.explain(rules, subject)
                [attempt] = answer["attempts"]
                self.assertEqual((answer["cause"], attempt["call"], attempt["after"]), (cause, "paint(a)", ["pick(a)"]))

    def test_error_rules(self) -> None:
        self.assertEqual(self.explain("error e { :Ghost }\nerror e { x: Box }", "e", status=0)["attempts"][0]["bindings"],
                         {"x": "a"})
        self.assertEqual(self.explain(TWO_RULES + "error e when stuck {}", "e")["cause"], "not_stuck")

    def test_after_a_reported_trace(self) -> None:
        self.graft("explore", PHILOSOPHERS, "--out", "r.json", status=1)
        self.graft("explain", PHILOSOPHERS, "deadlock", status=1)
        self.graft("explain", PHILOSOPHERS, "deadlock", "--after", "r.json")
        self.graft("explain", PHILOSOPHERS, "deadlock", "--after", "r.json", "--at", "2", status=1)
        self.graft("check", PHILOSOPHERS, "--ltl", "G false", "--out", "c.json", status=1)
        self.refuses(["explain", PHILOSOPHERS, "eat", "--after", "c.json"], "--replay")

    def test_each_kind_of_input(self) -> None:
        self.graft("convert", PHILOSOPHERS, "--out", "p.gps")
        self.assertIn("has no edge 'holds'", self.graft("explain", "p.gps", "eat", status=1).stdout)
        table = "examples/interaction/round_table.is"
        self.graft("explain", table, "phil[0].first|fork[0].up")
        self.assertIn("has no flag 'current'", self.graft("explain", table, "phil[0].second|fork[1].up", status=1).stdout)
        self.graft("explain", "examples/buffer/queue.aut", "put(0)")
        self.graft("explain", "examples/buffer/queue.aut", "get(0)", status=1)
        net = self.write("n.pnml", '<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">'
                                   '<place id="p"/><transition id="t"/><arc id="x" source="p" target="t"/></page></net></pnml>')
        self.assertIn("p.tokens == 0", self.graft("explain", net, "t", status=1).stdout)
        self.assertIn("FAILS  p.pc ==", self.graft("explain", "examples/promela/lock.pml", "User_line9", status=1).stdout)
        self.graft("explore", LAZY, "--semantics", "rq", "--out", "r.json", status=1)
        self.assertIn("locked_by", self.graft("explain", LAZY, "reserve", "--after", "r.json", status=1).stdout)
        self.assertTrue(self.report("explain", LAZY, "dispatch", "--after", "r.json", "--at", "2")["enabled"])

    def test_bad_questions(self) -> None:
        for question, cause in ((["take_lft"], "did you mean 'take_left'"), (["eat", "q=kant"], "are p"),
                                (["eat", "p=knat"], "did you mean 'kant'"), (["eat", "p"], "VARIABLE=VALUE"),
                                (["eat(a,b)"], "not 2"), (["eat", "--at", "1"], "--after"), ([], "RULE")):
            with self.subTest(question=question):
                self.refuses(["explain", PHILOSOPHERS, *question], cause)


if __name__ == "__main__":
    unittest.main()

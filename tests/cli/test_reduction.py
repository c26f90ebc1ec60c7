import unittest
from typing import Any

from harness import PHILOSOPHERS, GraftTest

THINGS = """
type Thing { n: int(0..20), on: flag, near: Thing? }
type Token
start { a: Thing { n = 0 }; b: Thing { n = 0, near = a } }
"""
# Two writers and a reader. `merge write` is false: the reader can see the first value.
RACE = """
type Cell { n: int, saw: int? }
rule write { c: Cell; c.n < 2; c.n := c.n + 1 }
rule read { c: Cell; not c.saw; c.saw := c.n }
rule rest {}
function action { write or read }
recipe step { unmerged action; loop { merged action }; rest }
recipe begin { rest; loop { merged action }; rest }
control { begin; loop { step } }
start { :Cell { n = 0 } }
"""
DRAINING = """
import scoop.rq
pattern is_ready(s: Handler) { not s.locked_by; s.idle; is_empty(s) }
override rule reserve(in h: Handler) {
    not { h -wants-> busy: Handler; not is_ready(busy) }
    forall { h -wants-> s: Handler; + s -locked_by-> h }
}
"""
# The root looks at nothing, and may do so before or after the cell is set.
WATCHER = """
class CELL feature n: INTEGER  set do n := 1 end end
class APPLICATION create make feature
    cell: separate CELL
    make do create cell; separate cell as c do c.set end; look end
    look do end
end
"""
BODIES = """
import scoop.core
pattern runs(f: Frame, name: string) { f.in_body; f.routine.name == name }
pattern holds(o: Object, k: int) { o -cell-> field: Field { number = k }; field.attribute.name == "n" }
condition owns(k: int) { runs(f: Frame, "set"); holds(f.current, k) }
condition sees(k: int) { runs(f: Frame, "look"); f.current -cell-> :Field -object-> o: Object; holds(o, k) }
"""


class CriticalPairs(GraftTest):
    def pair(self, left: str, right: str, status: int = 1) -> Any:
        model = self.write("m.graft", f"{THINGS}rule left {left}\nrule right {right}\n")
        return self.report("explain", model, "left", "--against", "right", status=status)

    def test_each_way_to_interfere(self) -> None:
        for left, right, cause, graph in (
                ("{ t: Thing; - t.on }", "{ t: Thing; t.on; + :Token }", "left disables right", "t: Thing { on }"),
                ("{ + :Token }", "{ t: Thing; not { :Token }; + t.on }", "left disables right", "t: Thing"),
                ("{ t: Thing; t.n < 10; t.n := t.n + 1 }", "{ t: Thing; t.n < 10; t.n := t.n + 1 }",
                 "each disables the other", "n = 9"),
                ("{ t: Thing; t.n := 1 }", "{ t: Thing; t.n := 2 }", "their two orders end differently", "t: Thing"),
                ("{ t: Thing; + t.on }", "{ forall { t: Thing; t.on; + :Token } }", "their two orders end differently",
                 "t: Thing"),
                ("{ - t: Thing }", "{ t: Thing -(near . near*)-> u: Thing; + u.on }", "left disables right", "-near->")):
            with self.subTest(left=left, right=right):
                report = self.pair(left, right)
                self.assertEqual((report["commute"], report["cause"]), (False, cause))
                self.assertIn(graph, report["graph"])

    def test_rules_that_commute(self) -> None:
        self.assertIs(self.pair("{ t: Thing; + t.on }", "{ t: Thing; t.n := 1 }", status=0)["commute"], True)
        self.assertIsNone(self.pair("{ t: Thing; t.n := t.n + 1 }", "{ t: Thing; t.n := t.n + 2 }", status=3)["commute"])

    def test_the_graph_can_be_drawn(self) -> None:
        self.graft("explain", PHILOSOPHERS, "take_left", "--against", "take_right", "--out", "pair.dot", status=1)
        self.assertIn("Fork", self.read("pair.dot"))

    def test_bad_questions(self) -> None:
        self.refuses(["explain", PHILOSOPHERS, "eat", "--against", "take_lfet"], "take_lfet", "take_left")
        self.refuses(["explain", PHILOSOPHERS, "eat", "--out", "pair.dot"], "--against")
        self.refuses(["explain", PHILOSOPHERS, "eat", "p=kant", "--against", "eat"], "VARIABLE=VALUE")


class Merge(GraftTest):
    def test_a_false_merge_is_an_error(self) -> None:
        for hidden, rule in (("the error early", "error early when stuck { :Cell { saw = 1 } }"),
                             ("the outcome", 'outcome "{c.saw}" { c: Cell; c.saw }')):
            model = self.write("m.graft", f"{RACE}merge write\n{rule}")
            for command in ("explore", "check"):
                self.assertIn(f"merged steps hide {hidden}", self.graft(command, model, status=1).stdout)
            self.graft("explore", model, "--set", "confluence=trusted")

    def test_a_harmless_merge_is_confirmed(self) -> None:
        model = self.write("m.graft", RACE + "merge write\nerror late when stuck { :Cell { saw = 3 } }")
        self.assertIn("fine steps reach no other error", self.graft("check", model).stdout)

    def test_a_merge_that_does_nothing_gets_a_warning(self) -> None:
        report = self.report("explore", self.write("m.graft", THINGS + "rule light { t: Thing; + t.on }\nmerge light"))
        self.assertIn("'merge light' does nothing", report["warnings"][0])
        self.assertEqual(report["assumptions"], [])
        watched = self.write("w.graft", RACE + "merge write\ncondition one { :Cell { n = 1 } }\ncondition two { :Cell { n = 2 } }")
        self.assertIn("'merge' does nothing", self.report("explore", watched)["warnings"][0])


class Scoop(GraftTest):
    def test_a_model_without_merge_is_reduced(self) -> None:
        report = self.report("check", "examples/scoop/eager_philosophers", "--set", "philosopher_count=4",
                             "--semantics", self.write("draining.graft", DRAINING))
        self.assertTrue(report["reduced"] and report["complete"])
        self.assertLess(report["states"], 1000)

    def test_a_condition_sees_each_moment_of_a_body(self) -> None:
        self.write("root.e", WATCHER)
        conditions = self.write("bodies.graft", BODIES)
        for formula, status in (("G !owns(0)", 1), ("G !owns(1)", 1), ("G !owns(2)", 0), ("G !sees(0)", 1), ("G !sees(1)", 1),
                                ("G !sees(2)", 0), ("G (owns(_) -> owns(1))", 1), ("G (owns -> (owns(0) | owns(1)))", 0),
                                ("G (owns(0) -> F owns(1))", 0)):
            for fairness in ((), ("--fair-processes",)):
                with self.subTest(formula=formula, fairness=fairness):
                    self.graft("check", ".", "--with", conditions, "--ltl", formula, *fairness, status=status)

    def test_starvation_in_a_ring(self) -> None:
        for semantics, count, strong, status in (("qoq", 4, False, 0), ("rq", 5, False, 1), ("rq", 3, True, 0), ("rq", 4, True, 1)):
            with self.subTest(semantics=semantics, count=count, strong=strong):
                self.graft("check", "examples/temporal/philosophers", "--semantics", semantics, "--set", f"philosopher_count={count}",
                           "--with", "examples/temporal/meals.graft", "--ltl", "G F eats(1)", "--fair-processes",
                           *(("--strong-fair", "reserve(*)") if strong else ()), status=status)


if __name__ == "__main__":
    unittest.main()

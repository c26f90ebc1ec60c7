import csv
import subprocess
import sys
import unittest
from typing import Any

from harness import GRAFT, LAZY, ROOT, SECONDS, GraftTest

EAGER = "examples/scoop/eager_philosophers"
ORDERED = "examples/scoop/order_preserved"
PRINTING = "examples/scoop/printing_clients"
BAG = "examples/scoop/bag.graft"
UNORDERED = "examples/scoop/unordered_prelocks.graft"
MODELS = "rq,qoq,dscoop"
TWO = ("--set", "philosopher_count=2")

# The root and a client each call `work`, whose wait condition takes the gate if `careful`.
GATE = """
class APPLICATION create make feature
    careful: BOOLEAN = True
    make local gate: separate GATE; a, b: separate WORKER do
        create gate; create a.make (gate, careful); create b.make (gate, careful)
    end
end
class GATE feature is_open: BOOLEAN do Result := True end end
class WORKER create make feature
    make (gate: separate GATE; careful: BOOLEAN) do if careful then guarded (gate) else work end end
    guarded (gate: separate GATE) require gate.is_open do work end
    work do end
end
"""


class Models(GraftTest):
    def errors(self, program: str, semantics: str, *options: str, status: int) -> list[str]:
        """For each semantics, its errors joined by commas."""
        results = self.report("compare", program, "--semantics", semantics, *options, status=status)["results"]
        self.assertTrue(all(result["complete"] for result in results.values()))
        return [",".join(error["rule"] for error in result["errors"]) for result in results.values()]

    def program(self, text: str) -> str:
        (self.folder / "program").mkdir()
        self.write("program/classes.e", text)
        return "program"


class Constants(Models):
    def test_a_constant_comes_before_a_setting_of_the_same_name(self) -> None:
        program = self.program("""class APPLICATION create make feature
            strict: INTEGER = 0  lap_limit: INTEGER = 0  make do check strict + lap_limit /= 3 end end end""")
        self.assertEqual(self.errors(program, "rq,qoq", "--set", "strict=1", status=0), ["", ""])
        self.assertEqual(self.errors(program, "rq,qoq", "--set", "strict=1", "--set", "lap_limit=2", status=0),
                         ["check", "check"])


class Dscoop(Models):
    def test_prelocks_in_no_fixed_order_deadlock(self) -> None:
        self.assertEqual(self.errors(EAGER, f"qoq,dscoop,{UNORDERED}", *TWO, status=1), ["", "", "deadlock"])
        self.assertIn("waits for the node of FORK#1, prelocked by PHILOSOPHER#",
                      self.graft("explore", EAGER, "--semantics", UNORDERED, *TWO, status=1).stdout)

    def test_forks_on_one_node_need_one_prelock(self) -> None:
        for nodes in ("fork", "Philosopher/FORK", "philosopher, fork"):
            shared = ("--set", f"shared_nodes={nodes}")
            self.assertEqual(self.errors(EAGER, f"dscoop,{UNORDERED}", *shared, status=0), ["", ""])
            self.assertLess(self.counts(EAGER, "--semantics", "dscoop", *shared), self.counts(EAGER, "--semantics", "dscoop"))
        self.errors(EAGER, f"dscoop,{UNORDERED}", "--set", "shared_nodes=philosopher", status=1)

    def test_nodes_are_checked(self) -> None:
        explore = ["explore", EAGER, "--semantics", "dscoop", "--set"]
        self.refuses([*explore, "shared_nodes=frok"], "no class 'FROK'; did you mean 'FORK'?")
        self.refuses([*explore, "shared_nodes=fork/fork"], "FORK is named twice")

    def test_endless_creation_has_finitely_many_states(self) -> None:
        program = self.program("""class APPLICATION create make feature make local a, b: separate ANY do create a
            from until False loop b := a; create a; separate a as x, b as y do end end end end""")
        self.assertTrue(self.report("explore", program, "--semantics", "dscoop", "--max-states", "500")["complete"])


class ReadyRules(Models):
    def test_every_shipped_model_keeps_the_order_and_a_bag_does_not(self) -> None:
        order = ("--with", "scoop.order")
        self.assertEqual(self.errors(ORDERED, f"{MODELS},{BAG}", *order, status=1), ["", "", "", "check,out_of_order"])
        for program, *options in ((EAGER, *TWO), (PRINTING,), ("examples/scoop/callback",), ("examples/scoop/transfer",),
                                  ("examples/scoop/lock_passing",), ("examples/scoop/producer_consumer",)):
            self.assertEqual(self.errors(program, MODELS, *order, *options, status=0), ["", "", ""], program)

    def test_blocks_exclude_each_other_under_rq_only(self) -> None:
        for names in ("exclusive_blocks=Eat", "exclusive_features=philosopher.eat"):
            self.assertEqual(self.errors(EAGER, MODELS, *TWO, "--with", "scoop.exclusion", "--set", names, status=1),
                             ["", "exclusion", "exclusion"])

    def test_a_body_starts_after_its_wait_condition(self) -> None:
        program = self.program(GATE)
        for careful, names, errors in (("True", "guarded", ["", ""]), ("True", "work", ["", ""]),
                                       ("False", "work", ["", "exclusion"]), ("True", "work/guarded", ["", ""]),
                                       ("True", "work/WORKER.make", ["", "exclusion"])):
            options = ("--with", "scoop.exclusion", "--set", f"exclusive_features={names}", "--set", f"careful={careful}")
            self.assertEqual(self.errors(program, "rq,qoq", *options, status=int(errors != ["", ""])), errors, names)

    def test_a_queue_has_a_bound(self) -> None:
        bound = (*TWO, "--with", "scoop.queue_bound", "--set", "bounded_classes=fork", "--set")
        self.assertEqual(self.errors(EAGER, "rq,qoq", *bound, "queue_bound=1", status=0), ["queue_bound"] * 2)
        self.assertEqual(self.errors(EAGER, "rq,qoq", *bound, "queue_bound=2", status=1), ["", "queue_bound"])
        self.assertEqual(self.errors(EAGER, "rq,qoq", *bound, "queue_bound=3", status=0), ["", ""])

    def test_a_rule_that_could_never_match_is_refused(self) -> None:
        explore = ["explore", EAGER, "--with", "scoop.exclusion"]
        self.refuses(explore, "needs --set exclusive_features")
        self.refuses([*explore, "--set", "exclusive_features=eta"], "calls no feature 'eta'")
        self.refuses([*explore, "--set", "exclusive_blocks=live"], "no block in a feature 'live'")
        self.refuses([*explore, "--set", "exclusive_features=eat/eat/eat"], "too many groups")


class Behaviour(Models):
    def excess(self, program: str, semantics: str, *options: str, status: int) -> dict[tuple[str, str], Any]:
        report = self.report("compare", program, "--semantics", semantics, "--behaviour", *options, status=status)
        return {(pair["left"], pair["right"]): pair["trace"] for pair in report["behaviour"] if not pair["included"]}

    def test_qoq_prints_in_an_order_that_rq_does_not(self) -> None:
        excess = self.excess(PRINTING, MODELS, "--observe", "output", status=1)
        self.assertEqual(set(excess), {("qoq", "rq"), ("dscoop", "rq")})
        self.assertEqual(sorted(excess["qoq", "rq"]), ["print(in 1)", "print(in 2)"])

    def test_calls_show_their_handler_and_arguments(self) -> None:
        self.assertEqual(self.excess(PRINTING, "qoq,dscoop", status=0), {})
        [(pair, [event])] = self.excess(ORDERED, f"rq,{BAG}", "--hide", "*.number", status=1).items()
        self.assertEqual(pair, (BAG, "rq"))
        self.assertRegex(event, r"^DIGITS#1\.append\([2-9]\)$")

    def test_named_features_are_all_that_is_seen(self) -> None:
        excess = self.excess(PRINTING, "rq,qoq", "--observe", "visit,DESK.sign", status=1)
        self.assertIn(excess, [{("qoq", "rq"): [f"CLIENT#{a}.visit(_)", f"CLIENT#{b}.visit(_)", f"DESK#1.sign({b})"]}
                               for a, b in ((1, 2), (2, 1))])
        self.assertEqual(self.excess(PRINTING, "rq,qoq", "--observe", "sign", status=0), {})
        self.refuses(["compare", PRINTING, "--semantics", "rq,qoq", "--behaviour", "--observe", "sing"], "'sing'")

    def test_labels_tell_dscoop_from_qoq(self) -> None:
        excess = self.excess(ORDERED, "qoq,dscoop", "--observe", "labels", status=1)
        self.assertEqual(excess["dscoop", "qoq"][-1], "APPLICATION#1 prelocks the node of DIGITS#1")
        self.excess(ORDERED, "qoq,dscoop", "--observe", "labels", "--hide", "*prelocks*", status=0)
        self.excess(ORDERED, "qoq,dscoop", "--observe", "rules", "--hide", "prelock", status=0)

    def test_merging_hides_no_order(self) -> None:
        for model in ("rq", "qoq"):
            fine = self.write("fine.graft", f"import scoop.{model}")
            self.assertEqual(self.excess(PRINTING, f"{model},{fine}", "--observe", "calls,output", "--under", "failures",
                                         status=0), {})

    def test_observing_nothing_is_no_verdict(self) -> None:
        self.graft("compare", ORDERED, "--semantics", "rq,qoq", "--behaviour", "--observe", "output", status=3)


class Verdicts(Models):
    def test_a_stopped_search_names_the_constants_to_shrink(self) -> None:
        self.assertIn("--set can change its constants: philosopher_count=3, rounds=1",
                      self.graft("explore", EAGER, "--max-states", "5", status=3).stdout)
        self.assertNotIn("--set", self.graft("explore", EAGER).stdout)

    def test_a_recursion_without_end_reaches_a_limit(self) -> None:
        program = self.program("class APPLICATION create make feature make do make end end")
        self.assertIn("recursion may be endless", self.graft("explore", program, "--max-recipe-steps", "50000", status=3).stdout)

    def test_a_fixed_seed_is_named(self) -> None:
        program = self.program("class APPLICATION create make feature r: RANDOM make do create r.make end end")
        self.assertIn("Assumed: RANDOM", self.graft("compare", program, "--semantics", "rq,qoq").stdout)


class Matrix(Models):
    def test_each_row_is_the_comparison_of_its_input(self) -> None:
        options = ("--semantics", MODELS, *TWO)
        report = self.report("compare", EAGER, LAZY, *options, status=1)
        self.assertEqual(report["verdict"], "discrepancy")
        self.assertEqual(report["comparisons"], [self.report("compare", EAGER, *options),
                                                 self.report("compare", LAZY, *options, status=1)])
        rows = [line.split() for line in self.graft("compare", EAGER, LAZY, *options, status=1).stdout.splitlines()]
        self.assertEqual(rows[1:3], [[EAGER, "-", "-", "-"], [LAZY, "deadlock", "-", "-", "DISCREPANCY:", "deadlock"]])

    def test_a_stopped_search_is_no_verdict(self) -> None:
        compare = ("compare", ORDERED, EAGER, "--semantics", "rq,qoq")
        self.assertIn("No discrepancy in 2 inputs", self.graft(*compare).stdout)
        self.assertIn("No verdict for 1 of 2 inputs", self.graft(*compare, "--max-states", "15", status=3).stdout)

    def test_behaviour_is_compared_in_each_row(self) -> None:
        run = self.graft("compare", ORDERED, PRINTING, "--semantics", "rq,qoq", "--behaviour", status=1)
        self.assertRegex(run.stdout, f"{PRINTING} .* DISCREPANCY: behaviour")

    def test_a_bad_input_is_refused_before_any_search(self) -> None:
        self.refuses(["compare", EAGER, "missing", "--semantics", "rq,qoq"], "missing")


class Study(Models):
    def test_the_csv_has_the_counts_of_the_table_in_the_docs(self) -> None:
        run = subprocess.run([sys.executable, ROOT / "benchmarks/scoop_study.py", "--graft", GRAFT, "--only",
                              "lazy philosophers (4)"], capture_output=True, text=True, timeout=SECONDS, check=True)
        rows = list(csv.DictReader(run.stdout.splitlines()))
        self.assertEqual([(row["model"], row["errors"]) for row in rows], [("rq", "deadlock"), ("qoq", ""), ("dscoop", "")])
        page = (ROOT / "docs/scoop-study.md").read_text(encoding="utf-8")
        for row in rows:
            self.assertIn(f"| {row['benchmark']} | merged | {row['model']} | {int(row['configurations']):,} |", page)


if __name__ == "__main__":
    unittest.main()

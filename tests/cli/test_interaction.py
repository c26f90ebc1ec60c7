"""Interaction systems as their users meet them."""
import unittest
from typing import Any

from harness import PHILOSOPHERS, GraftTest

CONVEYOR, KIOSK, TABLE, GREY, BATTERY = (f"examples/interaction/{name}.is"
                                         for name in ("conveyor", "kiosk", "round_table", "grey_box", "battery"))
JOINED = "interaction { l.a, r.a } interaction { l.b, r.b }"
WILLING = "component r { port p { a, b } init t t -a-> t t -b-> t }"
# A ring of n + 1 states.
RING = "param n = 5 component l { port p { a, b } init s[0] for i in 0..n-1 { s[i] -a-> s[i+1] } s[n] -b-> s[0] }"


class Behaviours(GraftTest):
    def labels(self, *arguments: str) -> set[str]:
        self.graft("explore", *arguments, "--out", "space.aut")
        return {line.split('"')[1] for line in self.read("space.aut").splitlines()[1:]}

    def test_options_select_a_behaviour(self) -> None:
        self.assertEqual(self.counts(CONVEYOR, "--partial", "belt[1],belt[2]"), (4, 5))
        self.assertEqual(self.labels(CONVEYOR, "--partial", "belt[2],belt[1]"),
                         {"belt[1].load", "belt[1].pass|belt[2].load", "belt[2].pass"})
        self.assertEqual(self.counts(KIOSK, "--view", "kiosk:back"), (4, 4))
        self.assertEqual(self.labels(KIOSK, "--view", "kiosk:back"), {"tau", "kiosk.ask", "kiosk.answer"})
        self.assertEqual(self.counts(KIOSK, "--ports", "kiosk:front,customer:counter"), (2, 3))
        self.assertEqual(self.counts(GREY, "--ports", "cache:front,cache:back"), (4, 8))

    def test_a_request_that_cannot_be_met_is_refused(self) -> None:
        self.refuses(["explore", KIOSK, "--partial", "kiosc"], "did you mean 'kiosk'")
        self.refuses(["explore", KIOSK, "--view", "kiosk"], "COMPONENT:PORT")
        self.refuses(["explore", KIOSK, "--view", "bank:line", "--partial", "bank"], "only one")
        self.refuses(["explore", KIOSK, "--stuck", "--symmetry"], "by name")
        self.refuses(["explore", GREY], "grey_box.is:3:11", "grey box")
        self.refuses(["explore", PHILOSOPHERS, "--symmetry"], "--symmetry is for")
        self.refuses(["explore", PHILOSOPHERS, "--stuck"], "an interaction system")
        self.refuses(["ports", PHILOSOPHERS], "X.is")
        self.refuses(["ports", KIOSK, "--out", KIOSK], "input")

    def test_symmetry_folds_components_whatever_their_names(self) -> None:
        twins = self.write("twins.is", "".join(
            f"component {name} {{ port p {{ go }} init {name}0 {name}0 -go-> {name}1 }} interaction {{ {name}.go }}"
            for name in ("ann", "bob", "cy")))
        self.assertEqual(self.counts(twins, status=1), (8, 12))
        report = self.report("explore", twins, "--symmetry", status=1)
        self.assertEqual(report["states"], 4)
        self.assertCountEqual([step["label"] for step in report["errors"][0]["trace"]], ["ann.go", "bob.go", "cy.go"])

    def test_symmetry_keeps_the_names_that_a_rule_reads(self) -> None:
        for name in ("phil[0]", "phil[1]", "phil[2]"):
            rule = self.write("rule.graft", f"""import interaction.system
                error eats {{ is_in(c: Component, s: State); c.name == "{name}"; s.name == "eating" }}""")
            errors = self.report("explore", TABLE, "--symmetry", "--with", rule, status=1)["errors"]
            self.assertEqual([len(error["trace"]) for error in errors if error["rule"] == "eats"], [2])

    def test_a_module_can_guard_interactions(self) -> None:
        guard = self.write("guard.graft", """import interaction.global
            pattern may_fire(i: Interaction) { i.label != "torch.fade" }""")
        self.assertEqual(self.counts(BATTERY, "--semantics", guard, "--stuck"), (1, 2))

    def test_large_components_and_several_starts(self) -> None:
        ring = self.write("ring.is", RING.replace("init s[0]", "init s[0] init dead") + WILLING + JOINED)
        for n in (5, 500):
            report = self.report("explore", ring, "--set", f"n={n}", status=1)
            self.assertEqual((report["states"], report["initial_states"]), (n + 2, 2))
            self.assertIn("l is in dead", report["errors"][0]["message"])

    def test_converted_models_have_the_same_states(self) -> None:
        self.graft("convert", TABLE, "--out", "t.graft", "--out", "t.gst", "--out", "t.gps")
        for model in (["t.graft"], ["t.gst", "--semantics", "interaction"]):
            self.assertEqual(self.counts(*model, status=1), (14, 27))
        self.assertEqual(self.report("explore", "t.gps", status=1)["states"], 14)

    def test_stuck_components(self) -> None:
        self.graft("explore", BATTERY)
        self.graft("explore", CONVEYOR, "--stuck")
        [error] = self.report("explore", BATTERY, "--stuck", "--out", "report.json", status=1)["errors"]
        self.assertEqual((error["rule"], error["messages"], len(error["trace"])), ("stuck", ["torch"], 1))
        self.assertIn("torch is in flat", self.graft("simulate", BATTERY, "--replay", "report.json", status=1).stdout)

    def test_stuck_components_of_a_start_graph_and_beside_other_rules(self) -> None:
        self.graft("convert", BATTERY, "--out", "b.gst")
        [error] = self.report("explore", "b.gst", "--semantics", "interaction", "--stuck", status=1)["errors"]
        self.assertEqual(error["messages"], ["torch"])
        reset = self.write("reset.graft", """import interaction.system
            rule reset { c: Component -initially-> s: State; leaves(c, t: State); enters(c, s) }""")
        self.assertIn("no interaction", self.report("explore", BATTERY, "--stuck", "--with", reset)["warnings"][0])

    def test_a_stopped_search_does_not_call_a_component_stuck(self) -> None:
        late = self.write("late.is", """component l { port p { a, b } init s s -a-> s s -a-> t t -a-> u u -b-> s }
            component r { port p { b } init t t -b-> t } interaction { l.a } interaction { l.b, r.b }""")
        self.assertEqual(self.report("explore", late, "--stuck", "--max-depth", "2", status=3)["errors"], [])


class Ports(GraftTest):
    def failure(self, text: str, number: int) -> Any:
        report = self.report("ports", self.write("system.is", text), status=3)
        self.assertEqual([premise["number"] for premise in report["premises"] if premise["failures"]], [number])
        self.assertEqual(report["verdict"], report["premises"][number - 1]["failure_verdict"])
        return report["premises"][number - 1]["failures"][0]

    def test_each_premise_fails_with_its_evidence(self) -> None:
        two_ports = "component {} {{ port p {{ a }} port q {{ b }} init s s -a-> s s -b-> s }}"
        self.assertCountEqual(self.failure(two_ports.format("l") + two_ports.format("r") + JOINED, 1)["details"],
                              ["l", "l:p", "l:q", "r", "r:p", "r:q"])
        shared = WILLING + """for i in 1..2 { component l[i] { port p { a } init s s -a-> s } }
            interaction { r.a, l[1].a } interaction { r.b, l[2].a }"""
        self.assertEqual(self.failure(shared, 2)["details"], ["l[1]:p", "l[2]:p"])
        lying = "component l { port p { a, b } init s s -a-> s protocol p { init x x -a-> x x -b-> x } }"
        self.assertIn("l.b", self.failure(lying + WILLING + JOINED, 3)["details"][0])
        moody = """component l { port p { a, b } port own { turn } init s s -a-> t t -a-> t t -turn-> u u -b-> u }
            interaction { l.turn }"""
        self.assertEqual(self.failure(moody + WILLING + JOINED, 4)["trace"], ["a"])
        tiring = "component l { port p { a, b } init s s -a-> t t -b-> u }"
        self.assertEqual(self.failure(tiring + WILLING + JOINED, 5)["trace"], ["l.a|r.a", "l.b|r.b"])
        self.assertEqual(self.failure(self.read("examples/interaction/go_between.is"), 6)["details"][0],
                         "agent:b lacks close_b, which it offers after talk_s")

    def test_checks_that_differ_only_in_names_run_once_and_are_all_reported(self) -> None:
        star = self.write("star.is", """component hub { init s for i in 1..9 { port p[i] { a[i] } s -a[i]-> s } }
            for i in 1..9 { interaction { hub.a[i], leaf[i].a }
                            component leaf[i] { port p { a } init s s -a-> t if i > 3 { t -a-> s } } }""")
        report = self.report("ports", star, "--stats", status=3)
        [failure] = report["premises"][4]["failures"]
        self.assertEqual([failure["subject"], *failure["alike"]], [f"hub:p[{i}] and leaf[{i}]:p" for i in (1, 2, 3)])
        self.assertEqual((report["stats"]["components"]["checks"], report["stats"]["pairs"]["checks"]), (3, 2))

    def test_neutrality_and_compatibility(self) -> None:
        def fit(left: str) -> list[bool]:
            system = self.write("pair.is", f"component l {{ port p {{ a, b }} init s {left} }}" + WILLING + JOINED)
            [pair] = self.report("ports", system)["pairs"]
            return [pair["left_neutral"], pair["right_neutral"], pair["compatible"]]

        self.assertEqual(fit("s -a-> s s -b-> s"), [True, True, True])
        self.assertEqual(fit("s -a-> t t -b-> s"), [False, True, False])
        self.assertEqual(fit("s -a-> s s -b-> s s -a-> t t -a-> s"), [False, True, True])

    def test_fallback_decides(self) -> None:
        self.assertNotIn("fallback", self.report("ports", KIOSK, "--fallback"))
        self.assertEqual(self.report("ports", TABLE, "--fallback", status=1)["fallback"]["states"], 14)
        self.assertEqual(self.report("ports", TABLE, "--fallback", "--set", "lefty=1")["verdict"], "not-tree-like")
        self.graft("ports", TABLE, "--fallback", "--set", "lefty=1", "--max-states", "8", status=3)
        report = self.report("ports", GREY, "--fallback", status=3)
        self.assertEqual(report["verdict"], "open-obligations")
        self.assertIn("grey box", report["warnings"][0])

    def test_a_limit_never_gives_a_proof(self) -> None:
        ring = self.write("ring.is", RING + WILLING + JOINED)
        self.graft("ports", ring)
        report = self.report("ports", ring, "--max-states", "3", status=3)
        self.assertEqual((report["verdict"], report["stop_reason"]), ("unknown", "max_states"))

    def test_a_broadcast_to_thousands_is_answered(self) -> None:
        broadcast = self.write("all.is", """for i in 1..5000 { component c[i] { port p { a } init s s -a-> s } }
            interaction { for i in 1..5000 { c[i].a } }""")
        report = self.report("ports", broadcast, "--fallback")
        self.assertEqual([premise["status"] for premise in report["premises"]],
                         ["fails", "fails", "holds", "holds", "unchecked", "holds"])
        self.assertEqual(report["fallback"]["transitions"], 1)

    def test_derived_protocols_and_graphs_are_written(self) -> None:
        self.graft("ports", KIOSK, "--out", "full.is", "--out", "graphs.dot")
        self.assertFalse(any(port["derived"] for port in self.report("ports", "full.is")["protocols"]))
        self.assertEqual(self.counts("full.is"), self.counts(KIOSK))
        self.assertEqual([cluster.count(" -- ") for cluster in self.read("graphs.dot").split("subgraph")[1:]], [7, 2])


if __name__ == "__main__":
    unittest.main()

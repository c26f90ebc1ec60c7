"""graft check and compare on systems that are far too large to search, and whose errors lie deep."""
import json
import unittest
from typing import Any

from harness import LAZY, GraftTest

STRATEGIES = ("depth-first", "random", "best-first")

# Switches go on one by one, and a clock that has no bearing on them ticks. Only all of them together are an error.
SWITCHES = """
param needed = 40
type Switch { number: int, on: flag }
type Clock { time: int }
rule turn(s: Switch) by s { not s.on; + s.on }
rule tick(c: Clock) by c { c.time := (c.time + 1) %% 1000 }
rule unused { c: Clock; c.time < 0 }
error all_on { count { :Switch { on } } == needed }
start { :Clock { time = 0 }; %s }
""" % "; ".join(f":Switch {{ number = {number} }}" for number in range(40))

# Each dial has ten positions, and just one of their 10^12 combinations opens the safe.
SAFE = """
type Dial { at: int, code: int, number: int }
rule up(d: Dial) { d.at := (d.at + 1) %% 10 }
error opened { not { d: Dial; d.at != d.code } }
condition left(n: int) { forall { d: Dial; collect n = sum((d.code - d.at + 10) %% 10) } }
start { %s }
""" % "; ".join(f":Dial {{ at = 0, code = {3 + dial % 5}, number = {dial} }}" for dial in range(12))

DIALS = """
type Dial { at: int, code: int, number: int, next: Dial? }
type Door { open: flag }
rule up(d: Dial) { d.at := (d.at + 1) %% 10 }
start { :Door; %s }
""" % "; ".join(f":Dial {{ at = 0, code = {3 + dial % 5}, number = {dial} }}" for dial in range(8))
ALL_SET = "; ".join(f"d{dial}: Dial {{ number = {dial} }}; d{dial}.at == {3 + dial % 5}" for dial in range(8))
GOALS = {
    "the matches of a not": "error opened { not { d: Dial; d.at != d.code } }",
    "a demand on all": "error opened { forall { d: Dial; exists { d.at == d.code } } }",
    "comparisons": f"error opened {{ {ALL_SET} }}",
    "a chain of edges": """
        rule link { a: Dial; b: Dial; a.at == a.code; b.number == a.number + 1; not a.next; + a -next-> b }
        rule unlink { - a: Dial -next-> b: Dial }
        error opened { :Dial -next-> :Dial -next-> :Dial -next-> :Dial -next-> d: Dial; d.at == d.code }""",
    "a step that has never fired": f"rule unlock {{ {ALL_SET}; door: Door; + door.open }}\nerror opened {{ :Door {{ open }} }}",
}

# Philosophers take either fork first. They deadlock if all take the same, but go round for long until they do.
TABLE = """
type Fork { number: int, taken: flag }
type Guest { left: Fork, right: Fork, at: int(0..3) }
rule left_first { g: Guest -left-> f: Fork; g.at == 0; not f.taken; + f.taken; g.at := 1 }
rule right_first { g: Guest -right-> f: Fork; g.at == 0; not f.taken; + f.taken; g.at := 2 }
rule right_second { g: Guest -right-> f: Fork; g.at == 1; not f.taken; + f.taken; g.at := 3 }
rule left_second { g: Guest -left-> f: Fork; g.at == 2; not f.taken; + f.taken; g.at := 3 }
rule finish { g: Guest -left-> a: Fork; g -right-> b: Fork; g.at == 3; - a.taken; - b.taken; g.at := 0 }
error deadlock when stuck { :Guest }
start { %s }
""" % "; ".join([*(f"f{seat}: Fork {{ number = {seat} }}" for seat in range(60)),
                 *(f":Guest {{ left = f{seat}, right = f{(seat + 1) % 60}, at = 0 }}" for seat in range(60))])

# Each step is a recipe of 102 rule applications, with two results.
TELLERS = """
type Teller { number: int, left: int, refused: int, counted: int }
rule call(out t: Teller) { t.left > 0; t.left := t.left - 1 }
rule tally(in t: Teller) { t.counted < 100; t.counted := t.counted + 1 }
rule pay(in t: Teller) "pays {t.number}" { t.counted := 0 }
rule refuse(in t: Teller) "refuses {t.number}" { t.counted := 0; t.refused := t.refused + 1 }
recipe serve { call(out t); loop { tally(t) }; pay(t) or refuse(t) }
control { loop { serve } }
start { %s }
""" % "; ".join(f":Teller {{ number = {number}, left = 40, refused = 0, counted = 0 }}" for number in range(10))

# One guest eats all its meals while each of the others stands between looking and taking for the first time.
POT = """
byte waiting; short meals
active [20] proctype guest() {
    byte own
    do
    :: own < 50 -> waiting++; d_step { waiting--; meals++; own++ }
    :: own == 50 -> break
    od
    assert(meals > 50 || waiting < 19)
}
"""


class Hunts(GraftTest):
    def found(self, *arguments: str) -> Any:
        report = self.report("check", *arguments, "--timeout", "100", status=1)
        self.assertGreater(report["hunted_states"], 0)
        return report

    def test_each_strategy_finds_the_error_and_its_trace_has_no_needless_step(self) -> None:
        model = self.write("switches.graft", SWITCHES)
        for options in [("--without", "reduction"), *(("--strategy", name) for name in STRATEGIES)]:
            with self.subTest(options):
                report = self.found(model, *options, "--seed", "1")
                (error,) = report["errors"]
                self.assertEqual([step["action"] for step in error["trace"]], ["turn"] * 40)
                self.assertFalse(error["shortest"])
                self.graft("simulate", model, "--replay", self.write("report.json", json.dumps(report)), status=1)

    def test_a_trace_leaves_out_the_rounds_that_parts_have_made(self) -> None:
        report = self.found(self.write("table.graft", TABLE), "--strategy", "random", "--seed", "1", "--threads", "1")
        self.assertEqual(len(report["errors"][0]["trace"]), 60)

    def test_a_seed_repeats_a_run_on_one_thread(self) -> None:
        question = (self.write("switches.graft", SWITCHES), "--without", "reduction", "--threads", "1", "--seed")
        first = self.found(*question, "5")
        self.assertEqual(first, self.found(*question, "5"))
        self.assertNotEqual(first["errors"], self.found(*question, "6")["errors"])

    def test_a_hunt_that_finds_nothing_is_no_verdict_and_says_what_it_covered(self) -> None:
        model = self.write("switches.graft", SWITCHES)
        for strategy in STRATEGIES:
            question = ("check", model, "--set", "needed=41", "--strategy", strategy, "--max-states", "2000")
            report = self.report(*question, status=3)
            self.assertEqual((report["holds"], report["complete"], report["never_fired"]), (None, False, ["unused"]))
            self.assertGreaterEqual(report["hunted_depth"], 40)
        self.assertIn("Never fired: unused.", self.graft(*question, status=3).stdout)

    def test_options_that_would_have_no_effect_are_refused(self) -> None:
        self.refuses(["check", "examples/philosophers.graft", "--strategy", "random", "--max-depth", "1"], "--max-depth")
        self.refuses(["check", "examples/philosophers.graft", "--traces", "3", "--ltl", "F $final"], "--traces")
        self.refuses(["compare", "--search", "--semantics", "rq,qoq", "--strategy", "random"], "--strategy")

    def test_without_hunting_there_is_only_the_complete_search(self) -> None:
        model = self.write("switches.graft", SWITCHES)
        for options in (("--without", "hunting"), ("--strategy", "breadth-first")):
            report = self.report("check", model, *options, "--without", "reduction", "--max-states", "5000", status=3)
            self.assertEqual(report["hunted_states"], 0)

    def test_a_distance_guides_best_first(self) -> None:
        safe = self.write("safe.graft", SAFE)
        question = (safe, "--strategy", "best-first", "--max-states", "5000")
        self.assertEqual(len(self.found(*question, "--distance", "left")["errors"][0]["trace"]), 57)
        away = self.write("away.graft", SAFE.replace("sum((d.code", "sum(0 - (d.code"))
        self.graft("check", away, *question[1:], "--distance", "left", status=3)
        self.refuses(["check", safe, "--distance", "opened"], "no condition 'opened'")

    def test_best_first_derives_distances_from_the_rules(self) -> None:
        for name, goal in GOALS.items():
            with self.subTest(name):
                model = self.write("goal.graft", DIALS + goal)
                report = self.found(model, "--strategy", "best-first", "--max-states", "100000", "--seed", "1")
                self.assertEqual(report["errors"][0]["rule"], "opened")
                self.graft("simulate", model, "--replay", self.write("report.json", json.dumps(report)), status=1)

    def test_a_long_run_of_recipes_is_taken_and_replayed_step_by_step(self) -> None:
        model = self.write("tellers.graft", TELLERS)
        run = self.report("simulate", model, "--random", "1000", "--seed", "1")
        self.assertEqual((len(run["trace"]), run["final"]), (400, True))
        told = [[each["label"] for each in step["applications"] if each["rule"] in ("pay", "refuse")]
                for step in run["trace"]]
        self.assertEqual({len(labels) for labels in told}, {1})
        self.assertEqual({labels[0].split()[0] for labels in told}, {"pays", "refuses"})
        self.assertEqual([len(run["trace"][index]["applications"]) for index in (0, -1)], [102, 3])
        again = self.report("simulate", model, "--replay", self.write("run.json", json.dumps(run)))
        self.assertEqual(again["trace"], run["trace"])

    def test_walks_choose_among_the_results_of_a_recipe(self) -> None:
        model = self.write("tellers.graft", TELLERS + "error strict { t: Teller; t.left == 38; t.refused == 2 }")
        for seed in "123":
            report = self.found(model, "--strategy", "random", "--seed", seed)
            self.assertEqual(len(report["errors"][0]["trace"]), 2)

    def test_all_processes_are_held_up_while_one_goes_on(self) -> None:
        report = self.found(self.write("pot.pml", POT), "--strategy", "random", "--seed", "1", "--threads", "1")
        self.assertEqual(report["errors"][0]["rule"], "assertion")

    def test_several_traces_end_in_different_states(self) -> None:
        model = self.write("switches.graft", SWITCHES)
        for needed in (1, 30):
            errors = self.report("check", model, "--set", f"needed={needed}", "--traces", "5", status=1)["errors"]
            ends = {(frozenset(step["label"] for step in error["trace"]), len(error["trace"])) for error in errors}
            self.assertEqual((len(errors), len(ends)), (5, 5))

    def test_many_lazy_philosophers_deadlock(self) -> None:
        report = self.found(LAZY, "--semantics", "rq", "--set", "philosopher_count=12", "--seed", "1")
        self.assertEqual(report["errors"][0]["rule"], "deadlock")

    def test_a_search_that_cannot_end_leaves_time_for_the_next_semantics(self) -> None:
        report = self.report("compare", LAZY, "--semantics", "qoq,rq", "--set", "philosopher_count=12",
                             "--strategy", "random", "--timeout", "3", status=3)
        self.assertEqual([run["hunted_states"] > 0 for run in report["results"].values()], [True, True])

    def test_explore_points_to_check_at_a_limit(self) -> None:
        run = self.graft("explore", self.write("switches.graft", SWITCHES), "--max-states", "10", status=3)
        self.assertIn("graft check", run.stdout)


if __name__ == "__main__":
    unittest.main()

"""graft check, on each kind of input. The verdicts themselves are compared with the definitions in tests/temporal."""
import json
import random
import unittest
from typing import Any

from harness import COUNTER, ENDLESS, PHILOSOPHERS, GraftTest

PETERSON = "examples/temporal/peterson.graft"
DINNER = ("examples/temporal/philosophers", "--semantics", "rq", "--with", "examples/temporal/meals.graft")

# Two workers that nothing tells apart take turns at a lock, or one of them hogs it.
WORKERS = """
type Worker { inside: flag }
rule enter(w: Worker) by w { not { x: Worker; x.inside }; + w.inside }
rule leave(w: Worker) by w { - w.inside }
start { ann, bob: Worker }
"""

# Two created nodes, each of which can spin for ever, or finish.
SPINNERS = """
type Spinner { done: flag }
rule make { + :Spinner; + :Spinner }
rule spin(s: Spinner) by s { not s.done }
rule work(s: Spinner) by s { not s.done; + s.done }
condition all_done { :Spinner; not { s: Spinner; not s.done } }
condition some_done { :Spinner { done } }
control { make; loop { spin or work } }
"""

# Each of many switches can be turned on once. Only when all are on does anything repeat.
SWITCHES = """
type Switch { number: int, on: flag }
rule turn { s: Switch; not s.on; + s.on }
rule hum { not { s: Switch; not s.on } }
start { %s }
""" % "; ".join(f":Switch {{ number = {number} }}" for number in range(60))


def labels(steps: list[dict[str, Any]]) -> list[str]:
    return [step["label"] for step in steps]


class CheckTest(GraftTest):
    def holds(self, *arguments: str) -> None:
        self.assertIs(self.report("check", *arguments)["holds"], True)

    def fails(self, *arguments: str) -> Any:
        report = self.report("check", *arguments, status=1)
        self.assertIs(report["holds"], False)
        return report.get("counterexample") or report.get("witness")


class Paths(CheckTest):
    def test_a_division_by_zero_in_an_atom_is_an_error_however_it_is_negated(self) -> None:
        for formula in ["G !(1 / idle1 == 5)", "G (1 / idle1 != 5)"]:
            report = self.report("check", "examples/nets/mutex.pnml", "--ltl", formula, status=1)
            self.assertEqual([error["rule"] for error in report["errors"]], ["arithmetic"])

    def test_a_counterexample_is_a_short_lasso(self) -> None:
        path = self.fails(PETERSON, "--ltl", "G (at(asked0) -> F at(critical0))")
        self.assertEqual((labels(path["prefix"]), labels(path["cycle"]), path["end"]), (["ask0"], ["think1"], "cycle"))

    def test_a_dead_state_repeats(self) -> None:
        counter = self.write("counter.graft", COUNTER)
        path = self.fails(counter, "--ltl", "G F up")
        self.assertEqual((len(path["prefix"]), path["cycle"], path["end"]), (5, [], "dead"))
        self.holds(counter, "--ltl", "F G ($dead & $final & Y $dead)", "--ctl", "AG ($dead -> EX $dead)")

    def test_a_deadlock_cuts_no_run_short(self) -> None:
        report = self.report("check", PHILOSOPHERS, "--ltl", "G (deadlock <-> $dead & $error)")
        self.assertEqual((report["holds"], report["ended_by_error"]), (True, 0))
        partial = self.write("partial.graft", COUNTER + "error deadlock { c: Counter; c.n == 2 }\n"
                                                        "condition high { c: Counter; c.n == 4 }")
        self.assertEqual(len(self.report("check", partial, "--ltl", "G !high", status=1)["counterexample"]["prefix"]), 4)

    def test_an_error_that_cuts_a_run_short_is_a_finding_and_leaves_no_verdict(self) -> None:
        for depth in (2, 1000):
            rules = COUNTER + "error bad %s { c: Counter; c.n == %d }\ncondition at(n: int) { :Counter { n = n } }"
            for formula in (f"G !at({depth + 1})", "F at(1)"):
                question = ("--ltl", formula, "--set", "limit=2000")
                report = self.report("check", self.write("cut.graft", rules % ("", depth)), *question, status=1)
                self.assertEqual([(error["rule"], len(error["trace"])) for error in report["errors"]], [("bad", depth)])
                self.assertEqual((report["holds"], report["properties"][0]["holds"]), (False, None))
            reported = self.write("reported.graft", rules % ("policy report", depth))
            self.assertTrue(self.report("check", reported, *question)["holds"])

    def test_a_step_that_never_ends_is_a_run(self) -> None:
        rules = """
            type C { x: int, done: flag }
            rule spin { c: C; not c.done; c.x := 1 - c.x }
            rule stop { c: C; not c.done; + c.done }
            rule never { c: C; c.x == 5 }
            condition fin { c: C; c.done }
            start { :C { x = 0 } }
            """
        endless = "spin; loop { spin }; never"
        for control in ("recipe forever { %s }\ncontrol { forever or stop }" % endless,
                        "setting strict = false\nrecipe forever { %s }\ncontrol { forever or stop }" % endless,
                        "control { atomic { %s } or stop }" % endless):
            for question in (("--ltl", "F fin"), ("--ltl", "F fin", "--strong-fair", "stop"), ("--ctl", "AF fin")):
                report = self.report("check", self.write("endless.graft", rules + control), *question, status=1)
                path = report.get("counterexample") or report["witness"]
                self.assertEqual((report["properties"][0]["holds"], path["prefix"], path["end"]), (False, [], "divergence"))
        # The run does not come out of that step again.
        self.graft("check", "endless.graft", "--ltl", "X fin | G !fin")

    def test_without_a_formula_the_error_rules_are_decided(self) -> None:
        report = self.report("check", PHILOSOPHERS, status=1)
        self.assertEqual((report["holds"], report["errors"][0]["rule"], report["errors"][0]["shortest"]),
                         (False, "deadlock", True))
        safe = self.write("safe.graft", COUNTER + "error bad { c: Counter; c.n == 7 }")
        self.assertTrue(self.report("check", safe)["holds"])
        self.assertIsNone(self.report("check", safe, "--set", "limit=9", "--max-states", "3", status=3)["holds"])

    def test_ctl_shows_a_path_through_nested_operators(self) -> None:
        report = self.report("check", PETERSON, "--ctl", "EF (at(asked0) & EG !at(critical0))")
        self.assertEqual([labels(report["witness"][part]) for part in ("prefix", "cycle")], [["ask0"], ["think1"]])
        self.assertNotIn("witness", self.report("check", PETERSON, "--ctl", "AG EF at(idle0)"))

    def test_threads_change_nothing(self) -> None:
        question = ("check", *DINNER, "--ltl", "G F eats(1)", "--fair-processes")
        self.assertEqual(self.report(*question, "--threads", "1", status=1),
                         self.report(*question, "--threads", "4", status=1))

    def test_a_saved_path_replays_and_a_changed_one_does_not(self) -> None:
        self.graft("check", *DINNER, "--ltl", "G F eats(1)", "--fair-processes", "--out", "r.json", status=1)
        self.assertIn("Then, for ever", self.graft("simulate", *DINNER, "--replay", "r.json", status=1).stdout)
        report = json.loads(self.read("r.json"))
        report["properties"][0]["counterexample"]["cycle"].pop()
        self.refuses(["simulate", *DINNER, "--replay", self.write("r.json", json.dumps(report))], "does not close")


class OnTheFly(CheckTest):
    def setUp(self) -> None:
        super().setUp()
        self.endless = (self.write("endless.graft", COUNTER + "condition is(n: int) { :Counter { n = n } }"), *ENDLESS)

    def test_an_endless_system_gets_the_verdicts_that_a_part_of_it_decides(self) -> None:
        self.assertEqual(len(self.fails(*self.endless, "--ltl", "G !is(1000)")["prefix"]), 1000)
        self.fails(*self.endless, "--ctl", "AG !is(1000)")
        self.holds(*self.endless, "--ltl", "F is(1000)", "--ctl", "AF (is(999) & AX is(1000))")
        self.fails(*self.endless, "--with", self.write("idle.graft", "rule idle {}"), "--ltl", "F is(1000)")

    def test_an_unexplored_state_is_not_dead(self) -> None:
        for limit in (("--max-states", "300"), ("--max-depth", "9"), ("--timeout", "0.05")):
            report = self.report("check", *self.endless, "--ltl", "G F up", "--ltl", "F $dead", "--ctl", "AG EX up",
                                 "--ctl", "EF $dead", *limit, status=3)
            self.assertEqual([outcome["holds"] for outcome in report["properties"]], [None] * 4)

    def test_a_finding_outranks_a_limit(self) -> None:
        self.fails(*self.endless, "--ltl", "G up", "--ltl", "G !is(3)", "--max-states", "10")

    def test_a_deep_cycle_is_found_in_a_vast_system(self) -> None:
        path = self.fails(self.write("switches.graft", SWITCHES), "--ltl", "G F turn")
        self.assertEqual((len(path["prefix"]), labels(path["cycle"])), (60, ["hum"]))


class Identity(CheckTest):
    def test_symmetry_does_not_confuse_named_nodes(self) -> None:
        workers = self.write("workers.graft", WORKERS)
        self.assertEqual(self.counts(workers)[0], 2)
        self.holds(workers, "--ltl", "G F leave(_)", "--ctl", "AG EF leave(ann)")
        self.assertEqual(labels(self.fails(workers, "--ltl", "G F leave(ann)")["cycle"]), ["enter(bob)", "leave(bob)"])

    def test_fairness_per_instance_and_per_process(self) -> None:
        question = (self.write("workers.graft", WORKERS), "--ltl", "G F leave(ann)")
        for too_weak in (("--strong-fair", "enter"), ("--weak-fair", "enter(*)"), ("--fair-processes",),
                         ("--strong-fair", "enter(bob)")):
            self.fails(*question, *too_weak)
        for enough in (("--strong-fair", "enter(*)"), ("--strong-fair-processes",), ("--strong-fair", "enter(ann)"),
                       ("--strong-fair", "*")):
            self.holds(*question, *enough)

    def test_created_nodes_are_told_apart(self) -> None:
        spinners = self.write("spinners.graft", SPINNERS)
        self.holds(spinners, "--ltl", "F all_done", "--weak-fair", "work(*)")
        path = self.fails(spinners, "--ltl", "F some_done", "--weak-fair", "spin(*)")
        self.assertEqual(sorted(labels(path["cycle"])), ["spin(Spinner#1)", "spin(Spinner#2)"])

    def test_created_nodes_get_the_verdicts_of_nodes_that_differ_from_the_start(self) -> None:
        verdicts = set()
        for seed in range(30):
            draw = random.Random(seed)
            rules = "type P { at: int, id: int? }; condition someone(n: int) { :P { at = n } }\n" + "".join(
                f"rule r{rule}(p: P) by p {{ p.at == {rule % 3}; p.at := {draw.randrange(3)}; "
                f"{draw.choice(('not', 'not', 'exists'))} {{ q: P; q != p; q.at == {draw.randrange(1, 3)} }} }}\n"
                for rule in range(5))
            loop = "loop { r0 or r1 or r2 or r3 or r4 }"
            distinct = "; ".join(f":P {{ at = 0, id = {number} }}" for number in range(3))
            question = [f"--ltl=G F {sign}someone({at})" for sign in ("", "!") for at in range(3)]
            question += ["--ctl=EF EG someone(1)", "--ltl=F false", *draw.sample((
                "--fair-processes", "--strong-fair-processes", "--weak-fair=r0(*),r3(*)", "--strong-fair=r1(*),r2(*)"), 2)]
            answers = []
            for model in (f"rule make {{}}; start {{ {distinct} }}", f"rule make {{ {'+ :P { at = 0 }; ' * 3} }}"):
                file = self.write("p.graft", f"{rules}{model}\ncontrol {{ make; {loop} }}")
                answers.append([outcome["holds"] for outcome in self.report("check", file, *question, status=1)["properties"]])
            self.assertEqual(*answers, f"seed {seed}")
            verdicts.add(tuple(answers[0]))
        self.assertGreater(len(verdicts), 5)

    def test_an_instance_that_goes_is_owed_nothing(self) -> None:
        relay = self.write("relay.graft", """
            type Runner { home: flag }
            rule hand_over { - r: Runner; not r.home; + :Runner }
            rule arrive(r: Runner) { not r.home; + r.home }
            start { :Runner }""")
        self.holds(relay, "--ltl", "F $dead", "--weak-fair", "arrive")
        for strength in ("--weak-fair", "--strong-fair"):
            self.assertEqual(set(labels(self.fails(relay, "--ltl", "F $dead", strength, "arrive(*)")["cycle"])),
                             {"hand_over"})

    def test_steps_are_merged_only_where_that_cannot_matter(self) -> None:
        for logic, formula, is_merged in (("--ltl", "G !(eats(1) & eats(2))", True), ("--ctl", "AG EF eats(1)", True),
                                          ("--ltl", "G (eats(1) -> X !eats(2))", False), ("--ltl", "F eats(_)", False)):
            merged, fine = (self.report("check", *DINNER, logic, formula, *steps) for steps in ((), ("--steps", "fine")))
            self.assertEqual(merged["states"] < fine["states"], is_merged, formula)


class Languages(CheckTest):
    def test_interaction_systems(self) -> None:
        system = self.write("lock.is", """
            component lock { port p { take, give }  init free  free -take-> held  held -give-> free }
            for i in 1..3 {
              component w[i] { port p { take, give }  init out  out -take-> busy  busy -give-> out }
              interaction { w[i].take, lock.take }  interaction { w[i].give, lock.give }
            }""")
        for folding in ((), ("--symmetry",)):
            self.holds(system, "--ltl", "G (w[1]@busy -> lock@held & !w[2]@busy)", *folding)
            self.fails(system, "--ltl", "G F w[1]@busy", *folding)
            self.fails(system, "--ltl", "G F w[1]@busy", "--fair-processes", *folding)
            self.holds(system, "--ltl", "G F w[1]@busy", "--strong-fair-processes", *folding)
            self.holds(system, "--ltl", "G F w[1]@busy", "--strong-fair", "w[1].take", *folding)
            self.holds(system, "--ltl", "G (w[2].give <-> w[2]@busy)", *folding)
        self.assertEqual(self.report("check", system, "--ltl", "G F w[1]@out", "--symmetry")["states"], 3)
        self.refuses(["check", system, "--ltl", "F lock@hled"], "did you mean 'lock@held'")

    def test_transition_systems(self) -> None:
        lts = self.write("x.aut", 'des (0, 3, 2)\n(0, "idle", 0)\n(0, "put(1)", 1)\n(1, "get it", 0)\n')
        self.fails(lts, "--ltl", 'G F "get it"')
        self.holds(lts, "--ltl", 'G F "get it"', "--ltl", "G (idle <-> put(1))", "--weak-fair", "put")
        self.refuses(["check", lts, "--ltl", "F put(2)"], "no step has that label")


class Syntax(CheckTest):
    def test_precedence(self) -> None:
        counter = self.write("counter.graft", COUNTER)
        self.holds(counter, *(f"--ltl={formula}" for formula in (
            "true | false & false", "false -> false -> false", "!(false -> true <-> false)", "!true U true",
            "!(false & true U true)", "[] <> !up && (false V true)", "FG!up", "{ up } & 'up' & \"up\"", "G (up -> H up)")))

    def test_atoms_may_be_named_like_operators(self) -> None:
        letters = self.write("letters.graft", COUNTER + "condition A {}; condition F {}; condition U {}")
        self.holds(letters, "--ltl", "A U F", "--ltl", "G (F F & U U U)", "--ctl", "AG A & E[F U {U}]")

    def test_mistakes_have_places(self) -> None:
        for logic, formula, column, phrase in (
                ("--ltl", "G (eat -> F take_lfet)", 13, "did you mean 'take_left'"),
                ("--ltl", "G eat(knat)", 3, "did you mean 'kant'"), ("--ltl", "eat(kant, 1)", 1, "1 parameter"),
                ("--ltl", "G (eat", 3, "never closed"), ("--ltl", "eat &", 6, "ends here"),
                ("--ltl", "eat eat", 5, "an operator"), ("--ltl", "G AF eat", 3, "no path quantifiers"),
                ("--ctl", "AG F eat", 4, "A or E"), ("--ctl", "AG Y eat", 4, "no past"),
                ("--ctl", "A eat", 1, "one temporal operator"), ("--ltl", "!" * 5000 + "eat", 202, "more than 200 deep")):
            note, = self.report("check", PHILOSOPHERS, logic, formula, status=2)["diagnostics"]
            self.assertEqual((note["file"], note["line"], note["column"]), (logic, 1, column), formula)
            self.assertIn(phrase, note["message"])

    def test_bad_requests(self) -> None:
        self.refuses(["check", PHILOSOPHERS, "--claim", "live"], "no claim 'live'")
        self.refuses(["check", PHILOSOPHERS, "--ltl", "F eat", "--weak-fair", "aet(*)"], "no action", "'eat'")
        self.refuses(["check", PHILOSOPHERS, "--ltl", "F eat", "--fair-processes"], "no processes")
        self.refuses(["check", PETERSON, "--ltl", "F enter2"], "no step has that label")
        self.refuses(["check", *DINNER, "--ltl", "F want"], "only recipes call it")


class Groove(GraftTest):
    def test_modelchecker_lines(self) -> None:
        counter = self.write("counter.graft", COUNTER)
        verdicts = {"AG EX true": "violated", "EF AX false": "satisfied", "A up U $final": "satisfied",
                    "AF $final <- $start": "satisfied", "E($final M !$open)": "satisfied", "AG 'up'": "violated"}
        flags = [word for formula in verdicts for word in ("-ctl", formula)]
        output = self.graft("modelchecker", *flags[:4], counter, *flags[4:], "-ltl", "G F up", status=1).stdout
        for formula, verdict in (verdicts | {"G F up": "violated"}).items():
            self.assertIn(f"    {formula:19} : {verdict}\n", output)
        self.assertIn(": satisfied", self.graft("modelchecker", "-ltl", "F $final", "-g", counter).stdout)

    def test_each_match_of_a_condition_counts_whatever_the_atoms_name(self) -> None:
        model = self.write("at.graft", "type P { n: int }\nrule go { p: P; p.n < 2; p.n := p.n + 1 }\n"
                                       "condition at(k: int) { :P { n = k } }\nstart { :P { n = 0 } }")
        self.assertIn("Transitions:  5\n", self.graft("modelchecker", "-ctl", "AF at(2)", model).stdout)

    def test_in_ltl_only_final_states_repeat(self) -> None:
        stuck = self.write("stuck.graft", COUNTER + "control { up; halt }")
        self.assertIn(": satisfied", self.graft("modelchecker", "-ltl", "G up", stuck).stdout)

    def test_the_ltl_strategy(self) -> None:
        counter = self.write("counter.graft", COUNTER)
        run = self.graft("generator", "-s", "ltl:G up", "-a", "cycle", "-f", "s#.gst", "-o", "lts.aut", counter)
        self.assertIn("G up is violated; counterexample: [s0, s1, s2, s3, s4, s5]\n", run.stdout)
        self.assertEqual((len(self.files("s*.gst")), self.files("lts*")), (6, ["lts.aut"]))
        self.assertIn("No counterexample found for F !up\n", self.graft("generator", "-s", "ltl:F !up", counter).stdout)


if __name__ == "__main__":
    unittest.main()

"""The pi-calculus at the command line. tests/pi has its syntax and its equivalences."""
import unittest

from harness import ROOT, GraftTest

HANDOVER = "examples/pi/handover.pi"
STUCK = "examples/pi/handover_stuck.pi"
SERVERS = "examples/pi/servers.pi"
BUFFER = str(ROOT / "benchmarks/pi/buffer_4.pi")
EXPANSION = "TEST a<a> | b()\nWITH (a<a>.b() + b().a<a>);;\n"


class Tests(GraftTest):
    def test_the_exit_status_follows_the_answers(self) -> None:
        file = self.write("e.pi", EXPANSION)
        self.assertEqual(self.report("equiv", file, "--under", "weak-late")["results"], {"weak-late": True})
        results = self.report("equiv", file, "--under", "all", status=1)["results"]
        self.assertEqual(len(results), 10)
        self.assertEqual({name for name, holds in results.items() if not holds},
                         {name for name in results if name.endswith("congruence")})

    def test_barbed_and_ground_congruence_are_early_congruence(self) -> None:
        file = self.write("e.pi", EXPANSION)
        for alias, name in [("barbed-congruence", "strong"), ("weak-ground-congruence", "weak")]:
            report = self.report("equiv", file, "--under", alias, status=1)
            self.assertEqual(report["results"], {f"{name}-early-congruence": False, alias: False})
            strategy = report["details"][f"{name}-early-congruence"]["strategy"]
            self.assertIn(strategy["substitution"], [{"a": "b"}, {"b": "a"}])

    def test_a_file_saved_on_windows_reads_the_same(self) -> None:
        (self.folder / "W.PI").write_bytes(("\ufeff(* é *)\n\n" + EXPANSION).rstrip().replace("\n", "\r\n").encode())
        self.assertEqual(self.report("equiv", "W.PI", status=1), self.report("equiv", self.write("e.pi", EXPANSION), status=1))

    def test_threads_change_nothing(self) -> None:
        one, many = (self.report("equiv", BUFFER, "--threads", threads, status=1) for threads in "14")
        self.assertEqual(one, many)

    def test_a_limit_gives_no_answer(self) -> None:
        for limit, reason in [("--max-states=500", "max_states"), ("--timeout=0.2", "timeout"), ("--max-depth=3", "max_depth")]:
            report = self.report("equiv", SERVERS, "--under", "weak-early", "--no-cancel", limit, status=3)
            self.assertEqual(report["results"], {"weak-early": None})
            self.assertEqual(report["details"]["weak-early"]["stop_reason"], reason)

    def test_the_default_limit_ends_an_infinite_game(self) -> None:
        many = " | ".join(["b<b>"] * 40)
        file = self.write("g.pi", f"AGENT A(a,b) := a().({many} | A(a,b)); TEST !a().({many}) WITH A(a,b);;")
        self.assertIn("default state limit", self.graft("equiv", file, "--under", "strong-ground", status=3).stdout)

    def test_bad_input_and_usage_are_refused(self) -> None:
        self.refuses(["equiv", self.write("bad.pi", "AGENT A(a) :=\n  a<b>;")], "bad.pi:2:5", "'b' is free in A")
        self.refuses(["equiv", self.write("one.pi", "TEST a<b>;;")], "no two processes")
        self.refuses(["equiv", HANDOVER, "--under", "branching"], "early-congruence")
        self.refuses(["equiv", HANDOVER, "--semantics", "late"], "takes no --semantics")
        self.refuses(["equiv", HANDOVER, "--start", "left"], "twice")
        self.refuses(["equiv", HANDOVER, "--under", self.write("no.graft", "type T")], "must import pi.game")
        self.refuses(["explore", HANDOVER, "--start", "Cra(a,b,c)"], "--start:1:1", "no agent Cra")
        self.refuses(["explore", HANDOVER, "--semantics", "pi.game"], "no semantics for one process")
        self.refuses(["check", HANDOVER, "--ltl", "F sends(talk1)"], "no free name")


class OneProcess(GraftTest):
    def test_the_semantics_differ_in_how_they_receive(self) -> None:
        file = self.write("one.pi", "AGENT Cell(i,o) := i(x).o<x>.Cell(i,o);")
        self.assertEqual(self.counts(file), (4, 6))
        self.assertEqual(self.counts(file, "--semantics", "late"), (5, 7))
        self.assertEqual(self.counts(file, "--semantics", "ground"), (2, 2))

    def test_ending_as_nil_or_as_an_idle_server_is_no_deadlock(self) -> None:
        file = self.write("any.pi", "TEST a<b> WITH ^s (s<a> | !s(x).x<x>);;")
        self.assertEqual(self.report("explore", file)["errors"], [])
        self.assertEqual(self.report("explore", file, "--start", "right")["errors"], [])
        stuck = self.graft("explore", file, "--start", "^p a<p>.^q (q<p> | q(x).q<x>)", status=1).stdout
        for phrase in ["a<^p>", "tau: q<p> to q(x).q<x>", "No step is possible in ^q q<p>"]:
            self.assertIn(phrase, stuck)

    def test_early_and_late_agree_on_a_deadlock_that_ground_misses(self) -> None:
        file = self.write("m.pi", "TEST a(x).[x#a]x<x>;;")
        self.assertEqual(self.report("compare", file, "--semantics", "early,late")["discrepancies"], [])
        [found] = self.report("compare", file, "--semantics", "early,late,ground", status=1)["discrepancies"]
        self.assertEqual((found["matched_under"], found["not_under"]), (["early", "late"], ["ground"]))

    def test_formulas_speak_of_offers_agents_and_ends(self) -> None:
        file = self.write("c.pi", "AGENT Cell(i,o) := i(x).o<x>.Cell(i,o);")
        for semantics in ["early", "late"]:
            for formula, status in [("G F Cell", 0), ("G (receives(i) -> F sends(o))", 0), ("G !sends(o,i)", 1),
                                    ("G (stable & !deadlock)", 0)]:
                self.graft("check", file, "--semantics", semantics, "--ltl", formula, status=status)
        self.graft("check", file, "--start", "^a (a<a> | a(x))", "--ltl", "!stable & X $final")
        self.graft("check", STUCK, "--ctl", "AG !deadlock", status=1)

    def test_fairness_names_labels(self) -> None:
        question = ["check", self.write("f.pi", "TEST !_t | a<b>.c<c>;;"), "--ltl", "F sends(c)"]
        self.graft(*question, status=1)
        self.graft(*question, "--weak-fair", "a<*>")


if __name__ == "__main__":
    unittest.main()

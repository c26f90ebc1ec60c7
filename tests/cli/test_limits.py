"""Limits, signals and failing outputs, in every command."""
import json
import os
import resource
import signal
import subprocess
import time
import unittest
from typing import Any

from harness import COUNTER, ENDLESS, GRAFT, PHILOSOPHERS, SECONDS, GraftTest

MIB = 2**20
unless_sanitized = unittest.skipIf(os.environ.get("GRAFT_SANITIZED"), "a sanitizer has its own needs for memory")

BOTH = ("--semantics", "a.graft,b.graft")
SEARCHES = (("explore", "m.graft", "--html", "page.html"), ("compare", "m.graft", *BOTH, "--behaviour"),
            ("compare", "m.graft", "m.graft", *BOTH), ("check", "m.graft", "--ltl", "G F up", "--ctl", "AG EF up"),
            ("equiv", "m.graft", "m.graft", "--under", "weak"), ("reduce", "m.graft", "--under", "strong"),
            ("simulate", "m.graft", "--random", "1000000000000"))

NODES = "type C { n: int, e: C* }\nstart { " + "; ".join(f":C {{ n = {n} }}" for n in range(200)) + " }\n"
MANY_MATCHES = NODES + "rule up { a, b, c, d, e, f, g, h: C; + a -e-> b, c -e-> d, e -e-> f, g -e-> h }"
MANY_CHOICES = NODES + "rule up { forall { a: C; exists { b: C; + a -e-> b } } }"
DOUBLING = 'type C { s: string }\nrule up { c: C; c.s := c.s + c.s }\nstart { :C { s = "ab" } }'
SQUARING = "setting algebra = big\ntype C { n: int }\nrule up { c: C; c.n := c.n * c.n }\nstart { :C { n = 3 } }"
LONG_RECIPE = COUNTER.replace("rule up", "rule one") + "recipe up { one; loop { one } }"
# Each state takes 100 kB.
BULKY = f'''type C {{ n: int, s: string }}
rule up {{ c: C; c.n := c.n + 1; c.s := to_string(c.n) + "{"x" * 100_000}" }}
start {{ :C {{ n = 0, s = "" }} }}'''


class LimitTest(GraftTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.graft", "module a")
        self.write("b.graft", "module b")

    def start(self, *arguments: str, limit: tuple[int, int] | None = None, **streams: Any) -> subprocess.Popen[str]:
        def restrict() -> None:
            if limit:
                resource.setrlimit(limit[0], (limit[1], limit[1]))

        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen([GRAFT, *arguments], cwd=self.folder, encoding="utf-8", preexec_fn=restrict, **streams)
        self.addCleanup(process.kill)
        return process

    def ends(self, process: subprocess.Popen[str], status: int) -> tuple[str, str]:
        output, errors = process.communicate(timeout=SECONDS)
        self.assertEqual(process.returncode, status, f"{process.args!r}\n{errors}")
        self.assertEqual(self.files(".graft-*"), [])
        return output, errors

    def stops(self, process: subprocess.Popen[str], reason: str) -> Any:
        output, _ = self.ends(process, 3)
        self.assertIn(f'"stop_reason": "{reason}"', output)
        report = json.loads(output)
        self.assertIs(report["complete"], False)
        return report


class Time(LimitTest):
    def test_every_command_stops(self) -> None:
        self.write("m.graft", LONG_RECIPE)
        for command in (*SEARCHES, ("explain", "m.graft", "up")):
            with self.subTest(command[0]):
                self.stops(self.start(*command, *ENDLESS, "--timeout", "0.05", "--json"), "timeout")

    def test_one_step_cannot_outlast_the_timeout(self) -> None:
        for name, text in (("matches", MANY_MATCHES), ("squares", SQUARING)):
            with self.subTest(name):
                self.stops(self.start("explore", self.write("m.graft", text), "--timeout", "0.2", "--json"), "timeout")

    def test_calls_that_nest_too_deep_are_named_as_the_limit(self) -> None:
        model = self.write("deep.graft", """
            type T { n: int }
            start { :T { n = 0 } }
            def up(n: int): int = up(n + 1)
            rule r { t: T; t.n := up(t.n) }
        """)
        self.assertEqual(self.report("explore", model, status=3)["stop_reason"], "call_depth")
        self.assertIn("'def' nest over 2000 deep", self.graft("check", model, status=3).stdout)

    def test_the_timeout_is_for_all_searches_together(self) -> None:
        report = self.report("compare", self.write("m.graft", COUNTER), *ENDLESS, *BOTH, "--timeout", "2", "--stats", status=3)
        self.assertEqual([run["stop_reason"] for run in report["results"].values()], ["timeout", "timeout"])
        self.assertTrue(all(run["states"] > 1 for run in report["results"].values()))
        self.assertLess(sum(run["stats"]["search_seconds"] for run in report["results"].values()), 3.9)

    def test_reading_stops_too(self) -> None:
        os.mkfifo(self.folder / "slow.graft")
        for command in (("explore",), ("convert", "--out", "m.gps"), ("check", "--ltl", "true")):
            with self.subTest(command[0]):
                process = self.start(command[0], PHILOSOPHERS, *command[1:], "--with", "slow.graft", "--timeout", "0.05",
                                     "--json")
                self.stops(process, "timeout")
        self.assertEqual(self.files("*.gps"), [])


class Signals(LimitTest):
    def test_each_request_to_stop_gets_a_report_and_whole_files(self) -> None:
        self.write("m.graft", COUNTER)
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("explore", "m.graft", *ENDLESS, "--out", "s.dot", "--json")
            while not self.files(".graft-*") and process.poll() is None:
                time.sleep(0.005)
            process.send_signal(number)
            process.send_signal(number)  # As `timeout` does.
            self.stops(process, "interrupted")
            self.assertTrue(self.read("s.dot").endswith("}\n"))


@unless_sanitized
class Memory(LimitTest):
    def test_every_command_stops_in_a_small_address_space(self) -> None:
        self.write("m.graft", BULKY)
        for command in SEARCHES[:-1]:
            with self.subTest(command[0]):
                self.stops(self.start(*command, "--json", limit=(resource.RLIMIT_AS, 100 * MIB)), "max_memory")

    def test_a_failed_allocation_is_a_limit(self) -> None:
        self.write("m.graft", DOUBLING)
        for command in SEARCHES:
            with self.subTest(command[0]):
                process = self.start(*command, "--json", "--max-memory", "9G", limit=(resource.RLIMIT_AS, 100 * MIB))
                self.stops(process, "max_memory")

    def test_one_step_cannot_go_far_beyond_the_limit(self) -> None:
        for text in (MANY_MATCHES, MANY_CHOICES, DOUBLING):
            with self.start("explore", self.write("m.graft", text), "--max-memory", "80M") as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(os.waitstatus_to_exitcode(status), 3)
            self.assertLess(usage.ru_maxrss * 1024, 100 * MIB)


class Outputs(LimitTest):
    def test_a_full_standard_output_is_an_error(self) -> None:
        with open("/dev/full", "w", encoding="utf-8") as full:
            for command in (("explore", PHILOSOPHERS, "--json"), ("semantics", "show", "qoq"), ("--help",)):
                self.assertIn("cannot write to standard output", self.ends(self.start(*command, stdout=full), 2)[1])

    def test_a_closed_pipe_ends_an_endless_run(self) -> None:
        self.write("m.graft", COUNTER.replace("rule up", 'rule up prints "tick"'))
        reading, writing = os.pipe()
        os.close(reading)
        process = self.start("generator", "m.graft", "-D", ENDLESS[1], "-o", "s.aut", stdout=writing)
        os.close(writing)
        self.assertIn("Broken pipe", self.ends(process, 2)[1])
        self.assertEqual(self.files("*.aut"), [])

    def test_a_file_that_does_not_fit_leaves_the_old_one(self) -> None:
        self.write("m.graft", COUNTER)
        for name, *command in (("s.aut", "explore", "m.graft", *ENDLESS, "--out"),
                               ("s.html", "explore", "m.graft", "--html"), ("s.json", "explore", PHILOSOPHERS, "--out"),
                               ("s.gst", "convert", PHILOSOPHERS, "--out")):
            with self.subTest(name):
                self.write(name, "precious")
                _, errors = self.ends(self.start(*command, name, limit=(resource.RLIMIT_FSIZE, 200)), 2)
                self.assertRegex(errors, f"{name}.*File too large")
                self.assertEqual(self.read(name), "precious")
        self.ends(self.start("convert", PHILOSOPHERS, "--out", "p.gps", limit=(resource.RLIMIT_FSIZE, 200)), 2)
        self.assertEqual(self.files("*.gps"), [])

    def test_a_page_that_does_not_fit_does_not_cost_the_result(self) -> None:
        output, _ = self.ends(self.start("explore", PHILOSOPHERS, "--html", "p.html", limit=(resource.RLIMIT_FSIZE, 200)), 2)
        self.assertIn("Found deadlock", output)

    def test_many_result_graphs_all_appear(self) -> None:
        self.write("m.graft", COUNTER + "rule leave { - c: Counter; + :Done { n = c.n } }\ntype Done { n: int }")
        self.graft("explore", "m.graft", "--set", "limit=519", "--out", "end-#.gst")
        self.assertEqual((len(self.files("end-*.gst")), self.files(".graft-*")), (520, []))

    def test_no_output_replaces_what_was_read_on_the_way(self) -> None:
        self.write("types.graft", "type Extra")
        self.write("m.graft", "import types\n" + COUNTER)
        self.graft("convert", "m.graft", "--out", "m.gps")
        self.graft("convert", "m.graft", "--out", "m.gps/spare.gst")
        self.graft("simulate", "m.graft", "--random", "2", "--out", "run.json")
        self.write("sizes.h", "#define N 2\n")
        self.write("m.pml", '#include "sizes.h"\ninit { assert(N == 2) }')
        for target, *command in (("types.graft", "convert", "m.graft"), ("m.gps/spare.gst", "convert", "m.gps"),
                                 ("m.gps/up.gpr", "convert", "m.gps"), ("sizes.h", "convert", "m.pml"),
                                 ("examples/scoop/void_call/application.e", "convert", "examples/scoop/void_call"),
                                 ("run.json", "simulate", "m.graft", "--after", "run.json", "--random", "1")):
            with self.subTest(target):
                link = self.folder / "link.dot"
                link.unlink(missing_ok=True)
                link.symlink_to(target)
                self.refuses([*command, "--out", "link.dot"], "no output replaces an input")


class LongTraces(GraftTest):
    def test_each_form_tells_all_steps_or_counts_them(self) -> None:
        self.write("m.graft", COUNTER + "error full { c: Counter; c.n == limit }")
        long = ("m.graft", "--set", "limit=5000", "--html", "page.html")
        (error,) = self.report("explore", *long, status=1)["errors"]
        self.assertEqual([step["applications"][0]["rule"] for step in error["trace"]], ["up"] * 5000)
        self.assertIn('"length":5000', self.read("page.html"))
        self.write("m.graft", COUNTER + "rule back { c: Counter; c.n == limit; c.n := limit - 1 }")
        lasso = self.report("check", *long, "--ltl", "F $dead", status=1)["counterexample"]
        self.assertEqual(len(lasso["prefix"]), 4999)
        self.assertEqual([step["lines"][0]["what"].split()[0] for step in lasso["cycle"]], ["up", "back"])


class Defaults(GraftTest):
    def test_check_notices_an_unbounded_net(self) -> None:
        net = "examples/nets/producer.pnml"
        report = self.report("check", net, "--ltl", "G (idle | ready)", "--without", "reduction", status=3)
        self.assertEqual((report["holds"], report["stop_reason"]), (None, "unbounded"))
        self.assertIs(self.report("check", net, "--ltl", "G (idle | ready)")["holds"], True)
        self.assertIs(self.report("check", net, "--ltl", "G buffer < 20", status=1)["holds"], False)

    def test_no_verdict_rests_on_part_of_a_state_space(self) -> None:
        self.graft("explore", self.write("c.graft", COUNTER), "--max-depth", "2", "--out", "s.aut", status=3)
        for command in (["check", "s.aut", "--ctl", "EF $dead"], ["equiv", "s.aut", "c.graft", "--under", "trace"],
                        ["reduce", "s.aut", "--under", "strong"], ["explore", "s.aut"]):
            self.refuses(command, "s.aut", "stopped search")

    def test_a_misspelt_label_does_not_make_everything_equivalent(self) -> None:
        self.write("c.graft", COUNTER)
        self.refuses(["equiv", "c.graft", PHILOSOPHERS, "--under", "weak", "--show", "upp"], "'upp'")

    def test_invariants_hold_inside_atomic_blocks(self) -> None:
        for rule in ("forbidden odd { c: Counter; c.n == 1 }", "invariant odd { c: Counter; c.n != 1 }"):
            self.write("c.graft", COUNTER + rule + "\ncontrol { atomic { up; up } }")
            (error,) = self.report("explore", "c.graft", status=1)["errors"]
            self.assertEqual((error["rule"], len(error["trace"])), ("odd", 1))
            self.assertEqual(self.counts("c.graft", "--set", "strict=false")[0], 3)


if __name__ == "__main__":
    unittest.main()

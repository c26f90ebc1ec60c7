import json
import os
import pty
import re
import select
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from harness import COUNTER, ENDLESS, GRAFT, LAZY, PHILOSOPHERS, SECONDS, GraftTest

GXL = "{http://www.gupro.de/GXL/gxl-1.0.dtd}"


class Verdicts(GraftTest):
    def test_a_clean_run_is_complete(self) -> None:
        report = self.report("explore", self.write("c.graft", COUNTER))
        expected = {"states": 6, "transitions": 5, "final_states": 1, "error_states": 0, "complete": True,
                    "actions": {"up": 5}, "errors": []}
        self.assertEqual({key: report[key] for key in expected}, expected)

    def test_an_error_has_bindings_and_a_shortest_trace(self) -> None:
        [error] = self.report("explore", PHILOSOPHERS, status=1)["errors"]
        self.assertEqual((error["rule"], error["states"]), ("deadlock", 1))
        self.assertEqual(sorted(step["label"] for step in error["trace"]),
                         ["take_left(hume)", "take_left(kant)", "take_left(mill)"])
        self.assertEqual(error["message"], error["bindings"]["p"] + " waits for itself")

    def test_threads_and_optimisations_change_nothing(self) -> None:
        plain = self.report("explore", PHILOSOPHERS, "--threads", "1", status=1)
        self.assertEqual(self.report("explore", PHILOSOPHERS, "--threads", "3", status=1), plain)
        self.assertEqual(self.counts(PHILOSOPHERS, "--without", "all", status=1), (plain["states"], plain["transitions"]))

    def test_a_stopped_run_never_says_no_error(self) -> None:
        self.write("c.graft", COUNTER + "error negative { c: Counter; c.n < 0 }")
        for option, value in (("--max-depth", "3"), ("--max-states", "100"), ("--timeout", "0.05"),
                              ("--max-memory", "1M")):
            with self.subTest(option):
                report = self.report("explore", "c.graft", *ENDLESS, option, value, status=3)
                self.assertEqual((report["complete"], report["final_states"]), (False, 0))
                text = self.graft("explore", "c.graft", *ENDLESS, option, value, status=3).stdout
                self.assertIn(option, text)
                self.assertNotIn("no error", text.lower())

    def test_a_finding_outranks_a_limit(self) -> None:
        self.write("c.graft", COUNTER + "error two policy report { c: Counter; c.n == 2 }")
        for limit in (["--max-states", "100"], ["--first"]):
            self.assertFalse(self.report("explore", "c.graft", *ENDLESS, *limit, status=1)["complete"])

    def test_a_terminal_shows_progress_and_ctrl_c_reports_what_is_known(self) -> None:
        self.write("c.graft", COUNTER)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen([GRAFT, "explore", "c.graft", *ENDLESS, "--json", "--timeout", str(SECONDS)],
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=terminal) as process:
            progress = os.read(screen, 1000) if select.select([screen], [], [], SECONDS)[0] else b""
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate()[0])
        self.assertIn(b" states, ", progress)
        self.assertEqual((process.returncode, report["stop_reason"]), (3, "interrupted"))

    def test_there_is_no_progress_elsewhere(self) -> None:
        self.assertEqual(self.graft("explore", self.write("c.graft", COUNTER), *ENDLESS, "--timeout", "0.6",
                                    status=3).stderr, "")

    def test_statistics_are_on_request(self) -> None:
        self.assertNotIn("stats", self.report("explore", PHILOSOPHERS, status=1))
        self.assertGreater(self.report("explore", PHILOSOPHERS, "--stats", status=1)["stats"]["bytes_per_state"], 0)
        self.assertIn("canonise", self.graft("explore", PHILOSOPHERS, "--stats", status=1).stdout)

    def test_a_scoop_verdict_names_its_assumptions_and_places(self) -> None:
        self.assertRegex(self.graft("explore", LAZY).stdout, "Assumed: .*merged")
        [error] = self.report("explore", LAZY, "--semantics", "rq", status=1)["errors"]
        places = [line.get("where", "") for step in error["trace"] for line in step["lines"]]
        self.assertTrue(any(re.fullmatch(r"philosopher\.e:\d+", place) for place in places), places)


class Models(GraftTest):
    def test_set_start_and_with(self) -> None:
        self.write("c.graft", COUNTER + "start late { :Counter { n = 4 } }")
        self.assertEqual(self.counts("c.graft", "--set", "limit=2"), (3, 2))
        self.assertEqual(self.counts("c.graft", "--start", "late"), (2, 1))
        self.graft("convert", "c.graft", "--start", "late", "--out", "late.gst")
        self.assertEqual(self.counts("c.graft", "--start", "late.gst"), (2, 1))
        self.assertEqual(self.counts("late.gst", "--semantics", "c.graft"), (2, 1))
        self.write("three.graft", "error three { c: Counter; c.n == 3 }")
        self.assertEqual(self.counts("c.graft", "--with", "three.graft", status=1), (4, 3))

    def test_options_apply_to_groove_grammars(self) -> None:
        self.graft("convert", self.write("c.graft", COUNTER), "--out", "c.gps")
        self.write("three.graft", "error three { c: Counter; c.n == 3 }")
        self.assertEqual(self.counts("c.gps/", "--with", "three.graft", status=1), (4, 3))
        self.assertEqual(self.counts("c.gps", "--error-rule", "up", status=1), (1, 0))

    def test_an_ordinary_rule_becomes_an_error_rule(self) -> None:
        alarm = COUNTER + "type Alarm\nrule raise { c: Counter; c.n == 2; not { :Alarm }; + :Alarm }\n"
        for control, steps in (("", 2), ("control { loop { up or raise } }", 2),
                               ("recipe rush { up; try { raise }; up; up }\ncontrol { up; rush }", 2)):
            with self.subTest(control):
                self.write("a.graft", alarm + control)
                self.report("explore", "a.graft")
                [error] = self.report("explore", "a.graft", "--error-rule", "raise", status=1)["errors"]
                self.assertEqual((error["rule"], len(error["trace"])), ("raise", steps))


class Files(GraftTest):
    def test_state_spaces_hold_what_was_counted(self) -> None:
        states, transitions = self.counts(PHILOSOPHERS, "--out", "s.gxl", "--out", "s.aut", "--out", "s.dot", status=1)
        header, *lines = self.read("s.aut").splitlines()
        self.assertEqual((header, len(lines)), (f"des (0, {transitions}, {states})", transitions))
        self.assertEqual(self.read("s.dot").count(" -> "), transitions)
        graph = ElementTree.parse(self.folder / "s.gxl")
        labels = [label.text or "" for label in graph.iter(GXL + "string")]
        self.assertEqual(len(list(graph.iter(GXL + "node"))), states)
        self.assertEqual([label for label in labels if label.startswith("$")], ["$start", "$error-deadlock"])
        self.assertEqual(len(labels), transitions + 2)

    def test_a_large_aut_file_is_whole(self) -> None:
        self.graft("explore", self.write("c.graft", COUNTER), "--set", "limit=150000", "--out", "s.aut")
        body = "".join(f'({n},"up",{n + 1})\n' for n in range(150_000))
        self.assertTrue(self.read("s.aut") == "des (0, 150000, 150001)\n" + body)

    def test_open_states_are_marked(self) -> None:
        self.graft("explore", self.write("c.graft", COUNTER), "--max-depth", "2", "--out", "s.gxl", "--out", "s.aut",
                   status=3)
        self.assertRegex(self.read("s.gxl"), r'from="n2" to="n2">\n.*\n *<string>\$open<')
        self.assertEqual(self.read("s.aut"), 'des (0, 3, 3)\n(0,"up",1)\n(1,"up",2)\n(2,"$open",2)\n')

    def test_several_initial_states_get_a_root(self) -> None:
        self.write("c.graft", COUNTER + "recipe pick { up or { up; up } }\ninitial pick\ncontrol { skip }")
        self.assertEqual(self.counts("c.graft", "--out", "s.aut"), (2, 0))
        self.assertEqual(self.read("s.aut").splitlines(),
                         ["des (2, 2, 3)", '(2,"start",0)', '(2,"start",1)'])

    def test_labels_stay_text(self) -> None:
        self.write("t.graft", r'''type A
            rule r "</string><b>\"x\"&\\\n" { - a: A }
            start { :A }''')
        self.graft("explore", "t.graft", "--out", "s.gxl", "--out", "s.dot", "--out", "s.aut")
        labels = [label.text for label in ElementTree.parse(self.folder / "s.gxl").iter(GXL + "string")]
        self.assertIn('</string><b>"x"&\\\n', labels)
        self.assertIn(r'[label="</string><b>\"x\"&amp;\\\n"]', self.read("s.dot"))
        self.assertEqual(self.read("s.aut").splitlines()[1:], ['''(0,"</string><b>'x'&\\ ",1)'''])

    def test_result_graphs_load_again(self) -> None:
        self.graft("explore", self.write("c.graft", COUNTER), "--out", "end-#.gst")
        self.assertEqual(self.files("*.gst"), ["end-5.gst"])
        self.assertEqual(self.counts("end-5.gst", "--semantics", "c.graft", "--set", "limit=7"), (3, 2))

    def test_a_refused_run_leaves_no_file(self) -> None:
        self.write("s.aut", "precious")
        self.refuses(["explore", PHILOSOPHERS, "--out", "s.aut", "--out", "missing/s.gxl"], "missing/s.gxl")
        self.assertEqual((self.files("*"), self.read("s.aut")), (["examples", "s.aut"], "precious"))


class Replay(GraftTest):
    def test_a_reported_trace_replays(self) -> None:
        for model in ([PHILOSOPHERS], [LAZY, "--semantics", "rq"]):
            with self.subTest(model[0]):
                [found] = self.report("explore", *model, "--out", "r.json", status=1)["errors"]
                [again] = self.report("simulate", model[0], "--replay", "r.json", "--out", "end.gst", status=1)["errors"]
                self.assertEqual((again["trace"], again["message"]), (found["trace"], found["message"]))
                [at_once] = self.report("explore", "end.gst", "--semantics", model[-1], status=1)["errors"]
                self.assertEqual(at_once["trace"], [])

    def test_a_trace_that_does_not_fit_is_refused(self) -> None:
        self.write("c.graft", COUNTER + "error full { c: Counter; c.n == limit }")
        self.graft("explore", "c.graft", "--out", "r.json", status=1)
        self.refuses(["simulate", "c.graft", "--replay", "r.json", "--set", "limit=3"], "r.json", "step 4")
        self.refuses(["simulate", "c.graft", "--replay", "r.json", "--set", "limit=9"], "does not have that error")
        self.refuses(["simulate", "c.graft", "--replay", "c.graft"], "not a JSON report")


if __name__ == "__main__":
    unittest.main()

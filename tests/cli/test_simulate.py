import json
import os
import pty
import signal
import subprocess
import unittest
from typing import Any

from harness import COUNTER, ENDLESS, GRAFT, LAZY, PHILOSOPHERS, GraftTest

RECIPES = """
type Cup { tea: flag, milk: flag, level: int }
rule brew(c) { c: Cup; not c.tea; + c.tea }
rule pour(c) { c: Cup; c.level < 2; c.level := c.level + 1 }
rule whiten(c) { c: Cup; c.milk }
recipe make { brew(out c); pour(c); loop { pour(c) } }
recipe white { brew(out c); whiten(c) }
condition full { c: Cup; c.level == 2 }
start { mug: Cup { level = 0 } }
"""


class Simulate(GraftTest):
    def talk(self, model: str, *commands: str, status: int = 0) -> str:
        """What the last command prints."""
        output = self.graft("simulate", model, status=status, stdin="\n".join(commands)).stdout
        return output.split(f"> {commands[-1]}\n")[-1]

    def end(self, model: str, *commands: str, status: int = 0) -> Any:
        return json.loads(self.graft("simulate", model, "--json", status=status, stdin="\n".join(commands)).stdout)

    def labels(self, model: str, *commands: str, status: int = 0) -> list[str]:
        return [step["label"] for step in self.end(model, *commands, status=status)["trace"]]

    def test_steps_are_taken_by_number_label_or_rule_and_taken_back(self) -> None:
        commands = ["2", "take take_left(kant)", "take take_right"]
        self.assertEqual(self.labels(PHILOSOPHERS, *commands), ["take_left(hume)", "take_left(kant)", "take_right(hume)"])
        self.assertEqual(self.labels(PHILOSOPHERS, *commands, "undo 2"), ["take_left(hume)"])
        self.assertEqual(self.labels(PHILOSOPHERS, *commands, "restart", "quit", "1"), [])
        self.assertEqual(self.talk(PHILOSOPHERS, *commands, "undo 3", "show"), self.talk(PHILOSOPHERS, "show"))

    def test_an_error_in_the_last_state_is_a_finding(self) -> None:
        end = self.end(PHILOSOPHERS, "1", "1", "1", status=1)
        self.assertEqual(([error["rule"] for error in end["errors"]], end["enabled"]), (["deadlock"], []))

    def test_graph_and_change(self) -> None:
        model = self.write("c.graft", COUNTER)
        self.assertEqual(self.talk(model, "1", "1", "change"), "  - Counter#1.n = 1\n  + Counter#1.n = 2\n")
        self.assertEqual(self.talk(model, "1", "change", "show Counter"), "  Counter#1: Counter { n = 1 }\n")
        self.assertEqual(self.talk(PHILOSOPHERS, "show b"),
                         "  b: Fork\n  kant: Phil { right = b }\n  hume: Phil { left = b }\n")
        self.assertNotIn(": Routine", self.talk(LAZY, "1", "show"))
        self.assertIn(": Handler", self.talk(LAZY, "1", "show"))
        self.assertIn(": Routine", self.talk(LAZY, "show all"))

    def test_stepping_into_a_recipe(self) -> None:
        model = self.write("tea.graft", RECIPES)
        self.assertEqual(self.talk(model, "steps"), "Enabled at the start:\n  1  make  [brew(mug); pour(mug); pour(mug)]\n"
                                                    "  2  white  [brew(mug)]  (cannot finish)\n")
        inside = self.end(model, "into make", "1")
        self.assertEqual((inside["in_recipe"], [step["label"] for step in inside["enabled"]]), (True, ["pour(mug)"]))
        after = self.end(model, "into make", "out")
        self.assertEqual((after["in_recipe"], after["final"], after["conditions"]), (False, True, ["full"]))
        self.assertEqual(self.talk(model, "into 1", "out", "show"), self.talk(model, "1", "show"))
        self.assertIn("mug has no flag 'milk'", self.talk(model, "2", "explain whiten"))
        self.assertIn("cannot finish", self.graft("simulate", model, status=2, stdin="2\nout").stderr)

    def test_a_saved_run_replays_also_from_inside_a_recipe(self) -> None:
        model = self.write("tea.graft", RECIPES)
        saved = self.end(model, "into make", "1", "save a run.json", "save now.gst")
        self.assertEqual(self.report("simulate", model, "--replay", "a run.json")["trace"], saved["trace"])
        self.assertEqual(self.labels(model, "load a run.json", "1"), ["brew(mug)", "pour(mug)", "pour(mug)"])
        self.assertEqual(len(self.report("simulate", model, "--after", "a run.json", "--at", "1")["trace"]), 1)
        self.assertEqual(self.counts("now.gst", "--semantics", model), (1, 0))
        self.refuses(["simulate", PHILOSOPHERS, "--after", "a run.json"], "a run.json", "step 1")
        self.refuses(["simulate", model, "--after", "a run.json", "--at", "3"], "only 2 steps")

    def test_a_seed_fixes_a_random_run_of_each_kind_of_input(self) -> None:
        self.graft("convert", "examples/river.graft", "--out", "river.gps")
        for model in (LAZY, "river.gps", "examples/interaction/conveyor.is", "examples/buffer/queue.aut",
                      "examples/promela/lock.pml", *map(str, sorted(self.folder.glob("examples/nets/*.pnml"))[:1])):
            with self.subTest(model=model):
                def run(*options: str) -> Any:
                    return json.loads(subprocess.run([GRAFT, "simulate", model, "--json", *options], cwd=self.folder,
                                                     capture_output=True, check=False).stdout)
                first = run("--random", "6", "--out", "run.json")
                self.assertTrue(first["trace"])
                self.assertEqual(run("--random", "6", "--seed", str(first["seed"]))["trace"], first["trace"])
                self.assertEqual(run("--replay", "run.json")["trace"], first["trace"])

    def test_restart_chooses_an_initial_state(self) -> None:
        model = self.write("two.graft", "type T { n: int? }\nrule set(in v: int) { t: T; t.n := v }\n"
                                        "recipe pick { set(1) or set(2) }\ninitial pick\nstart { t: T }")
        self.assertEqual({self.talk(model, f"restart {n}", "show") for n in (1, 2)},
                         {"  t: T { n = 1 }\n", "  t: T { n = 2 }\n"})

    def test_a_script_as_windows_saves_it(self) -> None:
        self.assertEqual(self.labels(PHILOSOPHERS, "\ufeff1\r", "\r", "# é\r", "  take  take_right \r"),
                         ["take_left(kant)", "take_right(kant)"])

    def test_a_script_ends_at_its_first_bad_command(self) -> None:
        for command, cause in (("4", "no step 4"), ("take eat", "'eat' is not enabled"), ("udno", "'undo'"),
                               ("undo 2", "only 1 step"), ("show kent", "'kant'"), ("random x", "random"),
                               ("save x.foo", ".json"), ("out", "no recipe"), ("explain eta", "'eat'")):
            with self.subTest(command=command):
                stderr = self.graft("simulate", PHILOSOPHERS, status=2, stdin=f"1\n{command}\n1").stderr
                self.assertIn(cause, stderr)
                self.assertTrue(stderr.startswith(("<stdin>:2:1: ", "x.foo: ")), stderr)

    def test_at_a_terminal_a_mistake_is_forgiven_and_ctrl_c_ends_the_run(self) -> None:
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with subprocess.Popen([GRAFT, "simulate", PHILOSOPHERS, "--out", "run.json"], cwd=self.folder, stdin=terminal,
                              stdout=subprocess.PIPE) as process:
            os.write(keyboard, b"nonsense\n1\n")
            assert process.stdout
            output = b""
            while output.count(b"\n> ") < 3:
                output += os.read(process.stdout.fileno(), 4096) or self.fail(output)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=30), 3)
        self.assertIn(b"'nonsense' is not a command", output)
        self.assertEqual(len(json.loads(self.read("run.json"))["trace"]), 1)

    def test_limits_stop_a_random_run(self) -> None:
        model = [self.write("c.graft", COUNTER), *ENDLESS, "--random", "1000000000000"]
        stopped = self.report("simulate", *model, "--max-states", "10", status=3)
        self.assertEqual((len(stopped["trace"]), stopped["stop_reason"]), (9, "max_states"))
        self.assertIn("--timeout", self.graft("simulate", *model, "--timeout", "0.05", status=3).stdout)


if __name__ == "__main__":
    unittest.main()

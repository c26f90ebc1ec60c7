"""Several processes under mpirun, all on this machine."""
import os
import signal
import time
import unittest
from pathlib import Path

from harness import GRAFT, LAZY, PHILOSOPHERS
from long_runs import SAMPLES, MpiTest, essence, status_of, table


class Distributed(MpiTest):
    def test_every_kind_of_input_gives_what_one_process_gives(self) -> None:
        for name, arguments in SAMPLES.items():
            whole = self.any_report("explore", *arguments)
            for processes in (1, 2, 4):
                with self.subTest(name, processes=processes):
                    report = self.shared(processes, "explore", *arguments, status=status_of(whole))
                    self.assertEqual(essence(report), essence(whole))
                    self.assertEqual(len(report["states_per_process"]), processes)

    def test_a_comparison_is_shared_and_reported_once(self) -> None:
        command = ["compare", LAZY, "--semantics", "rq,qoq"]
        report = self.shared(2, *command, "--out", "report.json", status=1)
        self.assertEqual(essence(report), essence(self.report(*command, status=1)))
        self.graft("simulate", LAZY, "--semantics", "rq", "--replay", "report.json", status=1)

    def test_the_states_are_spread_evenly(self) -> None:
        report = self.shared(4, "explore", *table(10), "--threads", "2", status=1)
        self.assertEqual(sum(report["states_per_process"]), report["states"])
        self.assertLess(max(report["states_per_process"]), report["states"] / 3)
        self.assertGreater(report["bytes_sent"], report["transitions"])

    def test_limits_stop_all_processes(self) -> None:
        report = self.shared(2, "explore", *table(10), "--max-states", "1000", status=3)
        self.assertEqual(report["stop_reason"], "max_states")
        self.assertIn(report["states"], range(1000, 1100))
        report = self.shared(2, "explore", "examples/nets/producer.pnml", status=1)
        self.assertEqual(report["stop_reason"], "unbounded")

    def test_a_lost_process_fails_the_run_and_its_checkpoint_resumes(self) -> None:
        command = ["explore", *table(30)]
        run = self.start("-n", "3", str(GRAFT), *command, "--distributed", "--checkpoint", "saved")
        while not (self.folder / "saved").exists():
            self.assertIsNone(run.poll())
            time.sleep(0.001)
        os.kill(int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text("ascii").split()[-1]), signal.SIGKILL)
        self.assertEqual(self.finish(run, 128 + signal.SIGKILL)[0], "")
        depth = str(self.report(*command, "--resume", "saved", "--max-states", "1", status=3)["depth"] + 1)
        resumed = self.shared(2, *command, "--resume", "saved", "--max-depth", depth, status=3)
        self.assertEqual(essence(resumed), essence(self.report(*command, "--max-depth", depth, status=3)))

    def test_a_checkpoint_moves_between_any_numbers_of_processes(self) -> None:
        command = ["explore", *table(8)]
        self.report(*command, "--checkpoint", "saved", "--max-states", "100", status=3)
        going_on = [*command, "--resume", "saved", "--checkpoint", "saved"]
        self.shared(4, *going_on, "--max-states", "300", status=3)
        cut = self.shared(4, *going_on, "--max-states", "500", status=3)
        resumed = self.report(*going_on, status=1)
        self.assertEqual(resumed["resumed_states"], cut["states"])
        self.assertEqual(essence(resumed), essence(self.report(*command, status=1)))

    def test_a_fault_in_any_process_is_reported_once(self) -> None:
        def complaint(first: list[str], second: list[str]) -> str:
            program = ["-n", "1", str(GRAFT), "explore", "--distributed"]
            out, err = self.finish(self.start(*program, *first, ":", *program, *second), 2)
            self.assertEqual((out, err.count("\n")), ("", 1), err)
            return err

        self.assertIn("missing.graft", complaint(["missing.graft"], ["missing.graft"]))
        self.assertIn("process 1 has ended: missing.graft", complaint([PHILOSOPHERS], ["missing.graft"]))
        self.assertIn("not all read the same model", complaint(table(3), table(4)))
        self.assertIn("no such checkpoint", complaint([PHILOSOPHERS, "--resume", "none"], [PHILOSOPHERS]))


if __name__ == "__main__":
    unittest.main()

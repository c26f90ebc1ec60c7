"""On seeded random models, graft counts the states that Spin counts without its reductions, and its own
reduction keeps the verdict."""
import json
import os
import re
import subprocess
import unittest

from harness import GRAFT, SECONDS, GraftTest
from random_promela import Generator, ScheduledGenerator

FIRST_SEED = int(os.environ.get("GRAFT_FIRST_SEED", "0"))
SEEDS = 24 * int(os.environ.get("GRAFT_SEED_FACTOR", "1"))
MOST_STATES = 20000


class AgainstSpin(GraftTest):
    def output(self, *command: str) -> str:
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=SECONDS,
                              check=False).stdout

    def spins_answer(self, model: str) -> tuple[int, bool] | None:
        """The states, and whether there is an error other than an invalid end. None if Spin refuses the model."""
        (self.folder / "pan.c").unlink(missing_ok=True)
        if "Error" in self.output("spin", "-o1", "-o2", "-o3", "-a", model).replace("Error: dubious", ""):
            return None
        subprocess.run(["tcc", "-w", "-DNOREDUCE", "-DSAFETY", "-o", "pan", "pan.c"], cwd=self.folder, check=True)
        said = self.output("./pan", "-E", "-n", "-w16")
        states = re.search(r"(\d+) states, stored", said)
        return (int(states[1]), "errors: 0" not in said) if states else None

    def test_the_counts_agree(self) -> None:
        self.compare(Generator)

    def test_the_counts_agree_under_priorities_and_monitors(self) -> None:
        self.compare(ScheduledGenerator)

    def compare(self, generator: type[Generator]) -> None:
        compared = 0
        for seed in range(FIRST_SEED, FIRST_SEED + SEEDS):
            text = generator(seed).model()
            model = self.write("model.pml", text)
            with self.subTest(seed=seed):
                report = json.loads(self.output(str(GRAFT), "explore", model, "--json", "--threads", "1",
                                                "--max-states", str(MOST_STATES)))
                self.assertNotIn("diagnostics", report, text)
                if report["complete"]:
                    verdict = json.loads(self.output(str(GRAFT), "check", model, "--json", "--threads", "1"))
                    self.assertEqual(bool(verdict["errors"]), bool(report["errors"]), text)
                if report["complete"] and (answer := self.spins_answer(model)):
                    states, fails = answer
                    self.assertEqual(any(error["rule"] != "invalid_end" for error in report["errors"]), fails, text)
                    if not fails:
                        self.assertEqual(report["states"], states, text)
                        compared += 1
        self.assertGreater(compared, SEEDS // 2)


if __name__ == "__main__":
    unittest.main()

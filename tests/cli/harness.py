"""Runs the real binary in a scratch folder that holds a copy of the examples."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GRAFT = Path(os.environ.get("GRAFT", ROOT / "build/graft")).resolve()
SECONDS = 120
FIRST_SEED = int(os.environ.get("GRAFT_FIRST_SEED", "0"))
SEED_FACTOR = int(os.environ.get("GRAFT_SEED_FACTOR", "1"))

PHILOSOPHERS = "examples/philosophers.graft"
LAZY = "examples/scoop/lazy_philosophers"

# A chain of limit + 1 states.
COUNTER = """
param limit = 5
type Counter { n: int }
rule up { c: Counter; c.n < limit; c.n := c.n + 1 }
start { :Counter { n = 0 } }
"""
ENDLESS = ("--set", "limit=9000000000000000000")


class GraftTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="graft test é "))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(ROOT / "examples", self.folder / "examples")

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self, pattern: str) -> list[str]:
        return sorted(path.name for path in self.folder.glob(pattern))

    def graft(self, *arguments: str, status: int = 0, stdin: str = "") -> subprocess.CompletedProcess[str]:
        run = subprocess.run([GRAFT, *arguments], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8",
                             timeout=SECONDS, check=False)
        self.assertEqual(run.returncode, status, f"{arguments}\n{run.stdout}{run.stderr}")
        return run

    def report(self, *arguments: str, status: int = 0) -> Any:
        return json.loads(self.graft(*arguments, "--json", status=status).stdout)

    def any_report(self, *arguments: str) -> Any:
        """Whatever its verdict is."""
        run = subprocess.run([GRAFT, *arguments, "--json"], cwd=self.folder, capture_output=True, encoding="utf-8",
                             timeout=SECONDS, check=False)
        self.assertIn(run.returncode, (0, 1, 3), f"{arguments}\n{run.stdout}{run.stderr}")
        return json.loads(run.stdout)

    def counts(self, *arguments: str, status: int = 0) -> tuple[int, int]:
        report = self.report("explore", *arguments, status=status)
        return report["states"], report["transitions"]

    def refuses(self, arguments: list[str], *phrases: str) -> None:
        run = self.graft(*arguments, status=2)
        self.assertEqual(run.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, run.stderr)

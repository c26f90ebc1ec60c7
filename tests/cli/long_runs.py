"""What the tests of checkpoints and of several processes share."""
import json
import os
import subprocess
from typing import Any

from harness import GRAFT, LAZY, SECONDS, GraftTest

MPIRUN = ["mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--mca", "odls_base_sigkill_timeout", "0",
          "--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo",
          "--mca", "oob_tcp_if_include", "lo"]
TABLE = "examples/interaction/round_table.is"

# One input of each kind, with its options.
SAMPLES: dict[str, list[str]] = {
    "rules": ["examples/philosophers.graft"],
    "recipes": ["examples/river.graft"],
    "scoop": [LAZY, "--semantics", "rq"],
    "promela": ["examples/promela/pipeline.pml"],
    "net": ["examples/nets/mutex.pnml"],
    "interaction": [TABLE, "--set", "n=4"],
    "pi": ["examples/pi/handover_stuck.pi"],
    "aut": ["examples/buffer/queue.aut"],
}


def table(seats: int) -> list[str]:
    return [TABLE, "--set", f"n={seats}"]


def essence(report: Any) -> dict[str, Any]:
    """What neither a break nor the number of processes may change."""
    if "results" in report:
        return {"results": {name: essence(result) for name, result in report["results"].items()},
                "discrepancies": [(one["rule"], one["matched_under"], one["not_under"], len(one["trace"]))
                                  for one in report["discrepancies"]]}
    fields = ("complete", "states", "transitions", "initial_states", "final_states", "error_states", "depth", "actions")
    return {**{field: report[field] for field in fields}, "bounds": report.get("bounds"),
            "errors": [(error["rule"], error["states"], len(error["trace"])) for error in report["errors"]]}


def status_of(report: Any) -> int:
    return 1 if report["errors"] else 0 if report["complete"] else 3


class MpiTest(GraftTest):
    def start(self, *arguments: str) -> subprocess.Popen[str]:
        # Open MPI keeps some of its memory to the end.
        run = subprocess.Popen([*MPIRUN, *arguments], cwd=self.folder, encoding="utf-8", stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"})
        self.addCleanup(run.terminate)
        return run

    def finish(self, run: subprocess.Popen[str], status: int) -> tuple[str, str]:
        out, err = run.communicate(timeout=SECONDS)
        self.assertEqual(run.returncode, status, out + err)
        return out, err

    def shared(self, processes: int, *arguments: str, status: int) -> Any:
        run = self.start("-n", str(processes), str(GRAFT), *arguments, "--distributed", "--json")
        return json.loads(self.finish(run, status)[0])

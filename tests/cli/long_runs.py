"""What the tests of checkpoints and of several processes share."""
from typing import Any

from harness import LAZY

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

#!/usr/bin/env python3
"""`graft equiv` on a chain of n cells against a queue of capacity n, in the pi-calculus."""

import argparse
import json
import sys
from pathlib import Path

from measure import measure, print_table

HERE = Path(__file__).resolve().parent


def holds(equivalence: str, cells: int) -> bool:
    """The chain takes silent steps. With its ends joined, a chain of three can silently reorder its contents."""
    return equivalence.startswith("weak") and (cells < 3 or not equivalence.endswith("congruence"))


def run(graft: Path, cells: int, under: str, threads: str) -> list[str]:
    """The states and the CPU seconds. Exits on a wrong or missing answer."""
    file = HERE / f"pi/buffer_{cells}.pi"
    result = measure([graft, "equiv", file, "--under", under, "--max-states", "1000000000", "--json",
                      *(["--threads", threads] if threads else [])])
    report = json.loads(result.output)
    if any(answer is not holds(name, cells) for name, answer in report["results"].items()):
        sys.exit(f"{file} has the answers {report['results']}")
    return [str(sum(detail.get("states", 0) for detail in report["details"].values())), f"{result.cpu_seconds:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=HERE.parent / "build/graft")
    parser.add_argument("--threads", default="")
    parser.add_argument("--all-up-to", type=int, default=6, metavar="N", help="the largest n for all ten answers")
    options = parser.parse_args()
    rows = [[str(cells), *run(options.graft, cells, "weak-ground", options.threads),
             *(run(options.graft, cells, "all", options.threads) if cells <= options.all_up_to else ["", ""])]
            for cells in range(2, 9)]
    print_table(["n", "`weak-ground`, states", "CPU s", "all ten, states", "CPU s"], rows)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Explores every model that a pattern names for a short while, and ranks the models by their cost per transition."""

import argparse
import json
import statistics
from dataclasses import dataclass
from pathlib import Path

from measure import measure_once, print_table

ROOT = Path(__file__).resolve().parents[1]
# With fewer transitions than this, the time is that of starting the search.
FEWEST_TRANSITIONS = 2000


@dataclass(frozen=True)
class Cost:
    model: str
    transitions: int
    load_seconds: float
    search_seconds: float

    @property
    def microseconds(self) -> float:
        return 1e6 * self.search_seconds / self.transitions


def cost_of(graft: Path, model: Path, name: str, states: str, timeout: str) -> Cost | None:
    """In CPU time on one thread. None if graft refuses the model."""
    command = [str(graft), "explore", str(model), "--json", "--threads", "1", "--timeout", timeout, "--max-states"]
    try:
        load = measure_once([*command, "1"])
    except SystemExit:
        return None
    run = measure_once([*command, states])
    transitions = json.loads(run.output).get("transitions", 0)
    return Cost(name, transitions, load.cpu_seconds, max(run.cpu_seconds - load.cpu_seconds, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="+", help="below the folder, such as '**/*.pml', '**/*.gps' or '**/*.ecf'")
    parser.add_argument("--graft", type=Path, default=ROOT / "build/graft")
    parser.add_argument("--max-states", default="200000")
    parser.add_argument("--timeout", default="10")
    parser.add_argument("--worst", type=int, default=15, help="how many rows to show")
    arguments = parser.parse_args()

    models = sorted({model for pattern in arguments.patterns for model in arguments.folder.glob(pattern)})
    found = [cost_of(arguments.graft, model, str(model.relative_to(arguments.folder)), arguments.max_states, arguments.timeout)
             for model in models]
    loaded = [cost for cost in found if cost]
    timed = sorted((cost for cost in loaded if cost.transitions >= FEWEST_TRANSITIONS), key=lambda cost: -cost.microseconds)
    print(f"{len(models)} models, {len(loaded)} loaded, {len(timed)} large enough to time")
    if timed:
        print(f"median: {statistics.median(cost.microseconds for cost in timed):.2f} µs a transition\n")
    slow_to_load = sorted(loaded, key=lambda cost: -cost.load_seconds)
    for ranking in (timed[:arguments.worst], slow_to_load[:arguments.worst // 3]):
        print_table(["Model", "Transitions", "µs a transition", "Loading, CPU s"],
                    [[cost.model, f"{cost.transitions:,}", f"{cost.microseconds:.2f}" if cost in timed else "",
                      f"{cost.load_seconds:.2f}"] for cost in ranking])


if __name__ == "__main__":
    main()

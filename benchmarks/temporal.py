#!/usr/bin/env python3
"""Checks properties that hold, and sets the time per product state beside that of plain exploration per state."""

import argparse
import json
from pathlib import Path

from measure import measure, print_table

ROOT = Path(__file__).resolve().parents[1]
CONVEYOR = (ROOT / "examples/interaction/conveyor.is", "--set", "n=20")
TABLE = (ROOT / "examples/interaction/round_table.is", "--set", "n=15", "--set", "lefty=1")

CHECKS = (
    ("conveyor", CONVEYOR, "G (belt[2]@loaded -> O belt[1]@loaded)", ()),
    ("conveyor", CONVEYOR, "G (belt[1]@loaded -> F belt[20]@loaded)", ()),
    ("conveyor", CONVEYOR, "G F belt[20]@clear", ()),
    ("round table", TABLE, "G (phil[1]@eating -> F phil[1]@thinking)", ("--fair-processes",)),
    ("round table", TABLE, "G (phil[1]@hungry -> F phil[1]@eating)", ("--strong-fair", "*")),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=ROOT / "build/graft")
    parser.add_argument("--threads", default="2")
    arguments = parser.parse_args()
    common = ("--json", "--threads", arguments.threads)

    explored = {model: measure([arguments.graft, "explore", *model, *common]) for model in (CONVEYOR, TABLE)}
    rows = []
    for name, model, formula, fairness in CHECKS:
        plain, checked = explored[model], measure([arguments.graft, "check", *model, "--ltl", formula, *fairness, *common])
        states, (outcome,) = json.loads(plain.output)["states"], json.loads(checked.output)["properties"]
        if not outcome["holds"]:
            raise SystemExit(f"{formula} does not hold")
        share = states / outcome["product_states"]
        rows.append([name, f"`{' '.join((formula, *fairness))}`", f"{states:,}", f"{outcome['product_states']:,}",
                     f"{share * checked.cpu_seconds / plain.cpu_seconds:.1f}",
                     f"{share * checked.seconds / plain.seconds:.1f}"])
    print_table(["Model", "Property", "States", "Product states", "CPU ratio", "Wall ratio"], rows)


if __name__ == "__main__":
    main()

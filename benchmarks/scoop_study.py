#!/usr/bin/env python3
"""Writes, as CSV, the study of Corrodi, Heußner and Poskitt: the classic SCOOP benchmarks under each execution model,
with merged and with fine steps. The counts also go to standard error, as the table of docs/scoop-study.md.

A search that reaches a limit names it in the column `stopped_by`, and its counts are lower bounds.
"""

import argparse
import contextlib
import csv
import json
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from measure import Command, measure_once, print_table

PROJECT = Path(__file__).resolve().parent.parent
MODELS = ["rq", "qoq", "dscoop"]
STEPS = ["merged", "fine"]
Cell = dict[str, object]

# The name, the example, and its constants.
BENCHMARKS = [
    *((f"{name} philosophers ({count})", example, [f"philosopher_count={count}", *more])
      for name, example, more in [("eager", "eager_philosophers", []),
                                  ("lazy", "lazy_philosophers", []),
                                  ("commandless", "eager_philosophers", ["PHILOSOPHER.sends_commands=False"])]
      for count in (2, 4)),
    *((f"producer-consumer ({count})", "producer_consumer", [f"item_count={count}"]) for count in (5, 20)),
    ("barbershop (2)", "barbershop", ["customer_count=2"]),
    ("dining savages (2)", "dining_savages", ["savage_count=2", "rounds=1", "pot_capacity=1"]),
]


def graph_size(prefix: str, command: Command) -> Cell:
    """Of the graph that the command writes, if it does. Attributes and flags count as edges, and types do not."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "graph.gst"
        measure_once([*command, "--out", file])
        if not file.exists():
            return {}
        graph = ElementTree.parse(file)
    labels = [edge.findtext("{*}attr/{*}string", "") for edge in graph.iterfind(".//{*}edge")]
    return {f"{prefix}_nodes": len(graph.findall(".//{*}node")),
            f"{prefix}_edges": sum(not label.startswith("type:") for label in labels)}


def run_cell(graft: Path, model: Command, search: Command) -> Cell:
    run = measure_once([graft, "explore", *model, *search, "--json"])
    report = json.loads(run.output)
    cell: Cell = {"configurations": report["states"], "transitions": report["transitions"],
                  "stopped_by": "" if report["complete"] else report["stop_reason"],
                  "errors": " ".join(error["rule"] for error in report["errors"]),
                  "seconds": f"{run.seconds:.3f}", "cpu_seconds": f"{run.cpu_seconds:.2f}", "peak_bytes": run.peak_bytes}
    # Writing a graph slows a search down, so that is a run of its own.
    final = graph_size("final", [graft, "explore", *model, *search]) if report["complete"] else {}
    return cell | graph_size("start", [graft, "convert", *model]) | final


def counts_text(cell: Cell) -> str:
    if cell["stopped_by"]:
        return f"over {cell['configurations']:,}"
    return f"{cell['configurations']:,} / {cell['transitions']:,}" + (f" ({cell['errors']})" if cell["errors"] else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=PROJECT / "build/graft")
    parser.add_argument("--max-states", default="500000", help="for each search (default: %(default)s)")
    parser.add_argument("--timeout", default="120", help="in seconds, for each search (default: %(default)s)")
    options = parser.parse_args()

    writer = csv.DictWriter(sys.stdout, [
        "benchmark", "model", "steps", "configurations", "transitions", "stopped_by", "errors", "start_nodes",
        "start_edges", "final_nodes", "final_edges", "seconds", "cpu_seconds", "peak_bytes"])
    writer.writeheader()
    table = []
    for name, example, constants in BENCHMARKS:
        program = [PROJECT / "examples/scoop" / example, *(f"--set={constant}" for constant in constants)]
        for steps in STEPS:
            row = [name, steps]
            for model in MODELS:
                cell = run_cell(options.graft, [*program, "--semantics", model, "--steps", steps],
                                ["--max-states", options.max_states, "--timeout", options.timeout])
                writer.writerow({"benchmark": name, "model": model, "steps": steps} | cell)
                sys.stdout.flush()
                row.append(counts_text(cell))
            table.append(row)
    with contextlib.redirect_stdout(sys.stderr):
        print_table(["benchmark", "steps", *MODELS], table)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Writes, as CSV, the study of Corrodi, Heußner and Poskitt: the classic SCOOP benchmarks under each execution model,
with merged and with fine steps. The same rows go to standard error, as the table of docs/scoop-study.md.

A search that reaches a limit names it in the column `stopped_by`, and its counts are lower bounds.
"""

import argparse
import contextlib
import csv
import itertools
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from measure import Command, measure_once, print_table

PROJECT = Path(__file__).resolve().parent.parent
MODELS = ["rq", "qoq", "dscoop"]
MERGED = ["merged"]
BOTH = ["merged", "fine"]
Cell = dict[str, object]


class Benchmark(NamedTuple):
    name: str
    example: str
    constants: list[str]
    steps: list[str]


def philosophers(name: str, example: str, *constants: str) -> list[Benchmark]:
    return [Benchmark(f"{name} philosophers ({count})", example, [f"philosopher_count={count}", *constants], steps)
            for count, steps in ((2, BOTH), (4, MERGED))]


# Fine steps can finish only the smallest size of each.
BENCHMARKS = [
    *philosophers("eager", "eager_philosophers"),
    *philosophers("lazy", "lazy_philosophers"),
    *philosophers("commandless", "eager_philosophers", "PHILOSOPHER.sends_commands=False"),
    Benchmark("producer-consumer (2)", "producer_consumer", ["item_count=2"], BOTH),
    Benchmark("producer-consumer (20)", "producer_consumer", ["item_count=20"], MERGED),
    Benchmark("barbershop (1)", "barbershop", ["customer_count=1"], BOTH),
    Benchmark("barbershop (3)", "barbershop", ["customer_count=3"], MERGED),
    Benchmark("dining savages (1)", "dining_savages", ["savage_count=1", "rounds=2", "pot_capacity=1"], BOTH),
    Benchmark("dining savages (2)", "dining_savages", ["savage_count=2", "rounds=2", "pot_capacity=2"], MERGED),
]


def graph_size(prefix: str, file: Path) -> Cell:
    """Attributes and flags count as edges, and types do not. A stopped search may have written no graph."""
    if not file.exists():
        return {}
    graph = ElementTree.parse(file)
    labels = [edge.findtext("{*}attr/{*}string", "") for edge in graph.iterfind(".//{*}edge")]
    return {f"{prefix}_nodes": len(graph.findall(".//{*}node")),
            f"{prefix}_edges": sum(not label.startswith("type:") for label in labels)}


def run_cell(graft: Path, model: Command, limits: Command) -> Cell:
    with tempfile.TemporaryDirectory() as folder:
        start, final = Path(folder, "start.gst"), Path(folder, "final.gst")
        measure_once([graft, "convert", *model, "--out", start])
        run = measure_once([graft, "explore", *model, *limits, "--out", final, "--json"])
        sizes = graph_size("start", start) | graph_size("final", final)
    report = json.loads(run.output)
    return sizes | {"configurations": report["states"], "transitions": report["transitions"],
                    "stopped_by": "" if report["complete"] else report["stop_reason"],
                    "errors": " ".join(error["rule"] for error in report["errors"]), "seconds": f"{run.seconds:.3f}",
                    "cpu_seconds": f"{run.cpu_seconds:.2f}", "peak_bytes": run.peak_bytes}


def table_row(cell: Cell) -> list[str]:
    more = "+" if cell["stopped_by"] else ""
    sizes = [f"{cell[f'{end}_nodes']} / {cell[f'{end}_edges']}" if f"{end}_nodes" in cell else ""
             for end in ("start", "final")]
    return [*(str(cell[key]) for key in ("benchmark", "steps", "model")), f"{cell['configurations']:,}{more}",
            f"{cell['transitions']:,}{more}", *sizes, str(cell["cpu_seconds"]),
            f"{int(str(cell['peak_bytes'])) / 2**20:.0f}", str(cell["errors"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=PROJECT / "build/graft")
    parser.add_argument("--only", default="", help="run the benchmarks whose names hold this text")
    parser.add_argument("--max-states", default="1000000", help="for each search (default: %(default)s)")
    options = parser.parse_args()

    writer = csv.DictWriter(sys.stdout, [
        "benchmark", "steps", "model", "configurations", "transitions", "stopped_by", "errors", "start_nodes",
        "start_edges", "final_nodes", "final_edges", "seconds", "cpu_seconds", "peak_bytes"], lineterminator="\n")
    writer.writeheader()
    table = []
    for name, example, constants, granularities in (one for one in BENCHMARKS if options.only in one.name):
        program = [PROJECT / "examples/scoop" / example, *(f"--set={constant}" for constant in constants)]
        for steps, model in itertools.product(granularities, MODELS):
            cell = {"benchmark": name, "steps": steps, "model": model} | run_cell(
                options.graft, [*program, "--semantics", model, "--steps", steps], ["--max-states", options.max_states])
            writer.writerow(cell)
            sys.stdout.flush()
            table.append(table_row(cell))
    with contextlib.redirect_stdout(sys.stderr):
        print_table(["Benchmark", "Steps", "Model", "Configurations", "Transitions", "Start graph", "Final graph",
                     "CPU s", "MiB", "Errors"], table)


if __name__ == "__main__":
    main()

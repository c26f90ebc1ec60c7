#!/usr/bin/env python3
"""How `graft ports` scales, and `graft explore` on an interaction system beside Spin. Needs spin and gcc."""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import Measurement, measure, measure_once, print_table

ROOT = Path(__file__).resolve().parents[1]
PIPELINE = ROOT / "examples/interaction/conveyor.is"
STAR = ROOT / "examples/interaction/poller.is"


def run_graft(graft: Path, command: str, system: Path, n: int, *options: str) -> tuple[Measurement, Any]:
    run = measure([graft, command, system, "--set", f"n={n}", "--json", *options])
    report = json.loads(run.output)
    if not (report["verdict"] == "proved" if command == "ports" else report["complete"] and not report["errors"]):
        sys.exit(f"graft {command} did not find {system} with n = {n} free of deadlock")
    return run, report


def growth(sizes: list[int], seconds: list[float]) -> str:
    """The k for which the time grows as n^k, from the first size to the last."""
    return f"n^{math.log(seconds[-1] / seconds[0]) / math.log(sizes[-1] / sizes[0]):.2f}"


def scale_ports(graft: Path, system: Path, sizes: list[int]) -> Measurement:
    """Returns the run at the last size."""
    runs = [run_graft(graft, "ports", system, n, "--stats") for n in sizes]
    columns = {"command, wall s": [run.seconds for run, _ in runs],
               "component checks, CPU s": [report["stats"]["components"]["cpu_seconds"] for _, report in runs],
               "pair checks, CPU s": [report["stats"]["pairs"]["cpu_seconds"] for _, report in runs]}
    rows = [[f"n = {n}", *(f"{column[row]:.4f}" for column in columns.values())] for row, n in enumerate(sizes)]
    rows.append(["growth", *(growth(sizes, column) for column in columns.values())])
    print_table([f"`ports {system.name}`", *columns], rows)
    return runs[-1][0]


def promela_pipeline(n: int) -> str:
    """A bit for each stage and a step for each interaction, so that it has the same states and transitions."""
    steps = ["!s1 -> s1 = 1", *(f"s{i} && !s{i + 1} -> s{i} = 0; s{i + 1} = 1" for i in range(1, n)),
             f"s{n} -> s{n} = 0"]
    return (f"bit {', '.join(f's{i}' for i in range(1, n + 1))};\nactive proctype system() {{\n  do\n"
            + "".join(f"  :: d_step {{ {step} }}\n" for step in steps) + "  od\n}\n")


def run_spin(n: int, breadth_first: bool) -> tuple[Measurement, int, int]:
    """The search alone, without generating and compiling the verifier; then its states and transitions."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pipeline.pml").write_text(promela_pipeline(n))
        flags = ["-O2", "-DNOREDUCE", "-DSAFETY", "-DNOFAIR", "-DMEMLIM=8192", *(["-DBFS"] if breadth_first else [])]
        for command in (["spin", "-a", "pipeline.pml"], ["gcc", "-w", *flags, "-o", "pan", "pan.c"]):
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        depth = [] if breadth_first else [f"-m{2 ** n + 1}"]
        run = measure_once([folder / "pan", f"-w{n + 2}", *depth], folder)
    if "errors: 0" not in run.output or "too small" in run.output or "not completed" in run.output:
        sys.exit(f"Spin did not finish cleanly:\n{run.output}")
    states, transitions = (int(re.findall(rf"(\d+) {what}", run.output)[-1]) for what in ("states, stored", "transitions"))
    return run, states, transitions - 1  # Spin counts the arrival in the first state.


def explore_beside_spin(graft: Path, system: Path, n: int) -> Measurement:
    """Returns graft's run on all cores."""
    results: dict[str, tuple[Measurement, int, int]] = {}
    for name, options in (("graft, all cores", []), ("graft, one thread", ["--threads", "1"])):
        run, report = run_graft(graft, "explore", system, n, *options)
        results[name] = run, report["states"], report["transitions"]
    results["Spin, depth first"] = run_spin(n, False)
    results["Spin, breadth first"] = run_spin(n, True)
    if len({result[1:] for result in results.values()}) != 1:
        sys.exit(f"the counts differ: { {name: result[1:] for name, result in results.items()} }")
    spin = min(run.seconds for name, (run, _, _) in results.items() if name.startswith("Spin"))
    print_table([f"`{system.name}`, n = {n}", "states", "transitions", "wall s", "CPU s", "MiB", "time / Spin's best"],
                [[name, str(states), str(transitions), f"{run.seconds:.2f}", f"{run.cpu_seconds:.2f}",
                  f"{run.peak_bytes / 2 ** 20:.0f}", f"{run.seconds / spin:.2f}"]
                 for name, (run, states, transitions) in results.items()])
    return results["graft, all cores"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=ROOT / "build/graft")
    parser.add_argument("--pipeline", type=Path, default=PIPELINE, help="a line of n one-place buffers")
    parser.add_argument("--star", type=Path, default=STAR, help="a hub with n ports")
    parser.add_argument("--stages", type=int, default=22, help="the n of the pipeline that is explored")
    arguments = parser.parse_args()
    proof = scale_ports(arguments.graft, arguments.pipeline, [1000, 10000])
    scale_ports(arguments.graft, arguments.star, [250, 500, 1000, 2000])
    search = explore_beside_spin(arguments.graft, arguments.pipeline, arguments.stages)
    print(f"Proving n = 10000 takes {proof.seconds / search.seconds:.3f} of the time of exploring n = {arguments.stages}.")


if __name__ == "__main__":
    main()

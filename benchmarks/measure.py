"""Time and memory of whole processes."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def measure_once(command: Command, directory: Path | None = None) -> Measurement:
    # A child of this process would inherit its peak memory, so GNU time starts the command.
    timer = shutil.which("time") or sys.exit("the benchmarks need GNU time (Debian's package `time`)")
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        run = subprocess.run([timer, "--quiet", "-f", "%U %S %M", "-o", report.name, *command], cwd=directory,
                             stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        user, system, kilobytes = report.read().split()
    if run.returncode not in (0, 1, 3):
        sys.exit(f"{' '.join(map(str, command))} failed with status {run.returncode}:\n{run.stderr}")
    return Measurement(seconds, float(user) + float(system), int(kilobytes) * 1024, run.stdout)


def measure(command: Command, directory: Path | None = None) -> Measurement:
    """The median of up to five runs: it repeats a command for as long as all runs together take under five seconds."""
    runs = [measure_once(command, directory)]
    while len(runs) < 5 and runs[0].seconds * (len(runs) + 1) < 5:
        runs.append(measure_once(command, directory))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, so that a table can go into the docs as it is."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)

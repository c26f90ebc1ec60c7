#!/usr/bin/env python3
"""Times each command on a small and a large model, beside a floor: the work that it cannot avoid."""

import argparse
import dataclasses
import functools
import json
import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Measurement, measure_once, print_table

ROOT = Path(__file__).resolve().parents[1]

# The graph keeps its nodes, so exploring is at its fastest, and all else shows most.
LOCKS = """
type Lock { index: int, level: int(0..3), below: Lock? }
rule fill(i) { l: Lock; let i = l.index; l.level < 3; not l.below; l.level := l.level + 1 }
rule pass(i) { l: Lock -below-> b: Lock; let i = l.index; b.level > 0; l.level < 3
               l.level := l.level + 1; b.level := b.level - 1 }
rule drain { l: Lock; not :Lock -below-> l; l.level > 0; l.level := l.level - 1 }
condition dry { not { l: Lock; l.level > 0 } }
error flood { l: Lock; l.level > 3 }
"""
COUNTER = """
param last = 1
param errs = true
type Counter { n: int }
rule count { c: Counter; c.n < last; c.n := c.n + 1 }
error reached { c: Counter; c.n == last; errs }
start { :Counter { n = 0 } }
"""
SIZES = {"small": (4, 1_000), "large": (10, 1_000_000)}  # Locks, and steps of a trace.


def write_models(folder: Path, locks: int) -> None:
    nodes = (f"l{i}: Lock {{ index = {i}, level = 0{f', below = l{i - 1}' if i else ''} }}" for i in range(locks))
    (folder / "locks.graft").write_text(LOCKS + "start { " + "; ".join(nodes) + " }")
    (folder / "counter.graft").write_text(COUNTER)
    for name in "ab":
        (folder / f"{name}.graft").write_text(f"module {name}")


def least(command: Command, folder: Path) -> Measurement:
    """The cheapest of up to nine runs. GNU time counts hundredths, too coarse for a small model, so this asks itself."""
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    runs: list[Measurement] = []
    while len(runs) < 9 and sum(run.cpu_seconds for run in runs) < 1:
        before = spent()
        runs.append(dataclasses.replace(measure_once(command, folder), cpu_seconds=spent() - before))
    return min(runs, key=lambda run: run.cpu_seconds)


def cases(graft: Path, threads: str, folder: Path, steps: int) -> Iterator[tuple[str, str, Measurement, float]]:
    """Each is a name, its floor's name, what it took, and the floor's CPU seconds."""
    @functools.cache
    def run(command: str, *arguments: str) -> Measurement:
        searches = command not in ("simulate", "explain")
        return least([graft, command, *arguments, *(("--threads", threads) if searches else ())], folder)

    def copying(name: str) -> float:
        return least(["dd", f"if={name}", "of=copy", "bs=1M", "conv=fsync"], folder).cpu_seconds

    locks = "locks.graft"
    plain = run("explore", locks).cpu_seconds
    yield "`explore --json`", "`explore`", run("explore", locks, "--json"), plain
    yield "`explore --html`", "`explore`", run("explore", locks, "--html", "page.html"), plain
    # No state is final, so nothing is written.
    yield "an `on_state` callback", "`explore`", run("explore", locks, "--out", "none.gst"), plain
    for extension in ("aut", "dot", "gxl"):
        written = run("explore", locks, "--out", f"space.{extension}")
        yield f"`explore --out X.{extension}`", "`explore` + copy", written, plain + copying(f"space.{extension}")
    yield "`check --ltl`, safety", "`explore`", run("check", locks, "--ltl", "G !$error"), plain
    yield "`check --ltl`, liveness", "`explore`", run("check", locks, "--ltl", "G F (dry | drain)"), plain
    yield "`check --ctl`", "`explore`", run("check", locks, "--ctl", "AG EF dry"), plain
    hidden = ("--hide", "pass")
    yield "`reduce`, strong", "`explore`", run("reduce", locks, "--under", "strong"), plain
    yield "`reduce`, branching", "`explore`", run("reduce", locks, "--under", "branching", *hidden), plain
    yield "`equiv`, branching", "2 `explore`", run("equiv", locks, locks, "--under", "branching", *hidden), 2 * plain
    both = (locks, "--semantics", "a.graft,b.graft")
    yield "`compare`", "2 `explore`", run("compare", *both), 2 * plain
    yield "`compare --behaviour`", "2 `explore`", run("compare", *both, "--behaviour", *hidden), 2 * plain
    states = json.loads(run("explore", locks, "--json").output)["states"]
    yield ("`simulate --random`, a step a state", "`explore`",
           run("simulate", locks, "--random", str(states), "--seed", "1"), plain)
    yield "`explain`", "loading", run("explain", locks, "drain"), run("explore", locks, "--max-depth", "0").cpu_seconds

    counter = ("explore", "counter.graft", "--set", f"last={steps}")
    traceless = run(*counter, "--set", "errs=false").cpu_seconds
    yield "a trace, as text", "no error", run(*counter), traceless
    yield "a trace, `--out X.json`", "no error + copy", run(*counter, "--out", "r.json"), traceless + copying("r.json")
    yield "a trace, `--html`", "no error", run(*counter, "--html", "page.html"), traceless


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=ROOT / "build/graft")
    parser.add_argument("--threads", default="1")
    arguments = parser.parse_args()

    rows: dict[str, list[str]] = {}
    for size, (locks, steps) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            write_models(Path(folder), locks)
            for name, floor, taken, needed in cases(arguments.graft.resolve(), arguments.threads, Path(folder), steps):
                spent = taken.cpu_seconds
                row = rows.setdefault(name, [name, floor])
                row += [f"{1000 * spent:.1f}" if size == "small" else f"{spent:.2f}", f"{spent / needed:.1f}"]
                row += [f"{taken.peak_bytes / 2**20:.0f}"] if size == "large" else []
    print_table(["Command", "Floor", "Small, CPU ms", "Ratio", "Large, CPU s", "Ratio", "Large, MiB"], list(rows.values()))


if __name__ == "__main__":
    main()

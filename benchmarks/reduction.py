#!/usr/bin/env python3
"""Reduces large generated transition systems, and sets the time beside that of reading them, in the same run."""

import argparse
import json
import math
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import measure_once, print_table

Steps = Iterator[tuple[int, str, int]]


def ladder(size: int) -> Steps:
    """a and tau in turn: naive refinement takes a round for each rung."""
    return ((state, "tau" if state % 2 else "a", state + 1) for state in range(size))


def ring(size: int) -> Steps:
    """A ladder that is closed by one other label, so that no state can be settled first."""
    yield from ladder(size - 1)
    yield size - 1, "b", 0


def tau_chain(size: int) -> Steps:
    """One silent path, with one of a hundred labels at each state."""
    length = size // 2
    for state in range(length):
        yield state, "tau", state + 1
        yield state, f"a{state % 100}", length


def comb(size: int) -> Steps:
    """One silent path with a step to each rung of a ladder: every round of signatures would see the whole path."""
    length = size // 3
    for rung in range(length):
        yield 2 * rung, "tau", 2 * rung + 2
        yield 2 * rung, "b", 2 * rung + 1
        yield 2 * rung + 1, "a", min(2 * rung + 3, 2 * length)


def scattered(size: int) -> Steps:
    """Four steps from each state to anywhere, one in five of them silent."""
    states = size // 4
    generator = random.Random(1)
    for step in range(4 * states):
        yield step // 4, generator.choice(("tau", "a", "b", "c", "d")), generator.randrange(states)


def buffer(size: int) -> Steps:
    """A row of cells that pass bits on silently. A state has a ternary digit for each cell."""
    cells = max(2, round(math.log(size / 4, 3)))
    weights = [3**cell for cell in range(cells)]
    for state in range(3**cells):
        digits = [state // weight % 3 for weight in weights]
        if digits[0] == 0:
            yield state, "put(0)", state + 1
            yield state, "put(1)", state + 2
        for digit, following, weight in zip(digits, digits[1:], weights):
            if digit and not following:
                yield state, "tau", state + 2 * digit * weight
        if digits[-1]:
            yield state, f"get({digits[-1] - 1})", state - digits[-1] * weights[-1]


FAMILIES: dict[str, Callable[[int], Steps]] = {
    family.__name__: family for family in (ladder, ring, tau_chain, comb, scattered, buffer)}


def write_aut(path: Path, steps: Steps) -> None:
    count = last = 0
    with path.open("w") as file:
        file.write(" " * 40 + "\n")
        for source, label, target in steps:
            file.write(f'({source},"{label}",{target})\n')
            count += 1
            last = max(last, source, target)
        file.seek(0)
        file.write(f"des (0, {count}, {last + 1})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=f"of {', '.join(FAMILIES)} (default: all)")
    parser.add_argument("--graft", type=Path, default=Path(__file__).resolve().parents[1] / "build/graft")
    parser.add_argument("--transitions", type=int, default=10_000_000)
    parser.add_argument("--under", default="branching")
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs are kept for the next run")
    options = parser.parse_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"there is no family {unknown.pop()}")

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.families or FAMILIES:
            path = (options.keep or Path(scratch)) / f"{name}-{options.transitions}.aut"
            if not path.exists():
                write_aut(path, FAMILIES[name](options.transitions))
            run = measure_once([options.graft, "reduce", path, "--under", options.under, "--stats", "--json"])
            report = json.loads(run.output)
            read, reduced = report["stats"]["read_cpu_seconds"], report["stats"]["check_cpu_seconds"]
            source = report["inputs"][0]
            rows.append([name, f"{source['states']:,}", f"{source['transitions']:,}", f"{report['states']:,}",
                         f"{read:.2f}", f"{reduced:.2f}", f"{reduced / read:.1f}", f"{run.peak_bytes / 2**20:.0f}"])
    print_table(["system", "states", "transitions", "classes", "reading, CPU s", "reduction, CPU s", "ratio", "MiB"], rows)


if __name__ == "__main__":
    main()

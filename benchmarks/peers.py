#!/usr/bin/env python3
"""Runs graft beside each peer that is present, checks that the counts agree, and prints time and memory ratios.

GROOVE is present if GROOVE_GENERATOR names the command of its Generator; Spin and Maude if they are on the PATH.
Run it on an idle machine. It exits with status 1 if any count differs.
"""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measure import Measurement, measure, print_table

PROJECT = Path(__file__).resolve().parent.parent
HEADER = ["case", "states", "transitions", "graft", "peer", "time ratio", "graft's memory", "peer's", "memory ratio"]


@dataclass(frozen=True)
class Result:
    run: Measurement
    states: int
    transitions: int


def number_after(pattern: str, text: str) -> int:
    found = re.search(pattern, text) or sys.exit(f"no '{pattern}' in:\n{text}")
    return int(found[1])


def in_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


class Bench:
    def __init__(self, graft: Path, suite: Path, scratch: Path, only: str, earlier: Path | None) -> None:
        self.graft = graft.resolve()
        self.suite = suite.resolve()
        self.scratch = scratch
        self.only = only
        self.earlier_graft = earlier
        self.generator = shlex.split(os.environ.get("GROOVE_GENERATOR", ""))
        self.disagreements: list[str] = []

    def cases(self, table: str) -> list[dict[str, str]]:
        with (self.suite / table).open(encoding="utf-8") as rows:
            return list(csv.DictReader(rows, delimiter="\t"))

    def explore(self, *arguments: str | Path) -> Result:
        run = measure([self.graft, "explore", *arguments, "--json"])
        report = json.loads(run.output)
        return Result(run, report["states"], report["transitions"])

    def groove(self, *arguments: str | Path) -> Result:
        run = measure([*self.generator, "-s", "bfs", *arguments])
        return Result(run, number_after(r"States:\s+(\d+)", run.output), number_after(r"Transitions:\s+(\d+)", run.output))

    def row(self, case: str, ours: Result, theirs: Result, same_transitions: bool = True) -> list[str]:
        if ours.states != theirs.states or (same_transitions and ours.transitions != theirs.transitions):
            self.disagreements.append(f"{case}: {ours.states} states and {ours.transitions} transitions, "
                                      f"but the peer has {theirs.states} and {theirs.transitions}")
        return [case, f"{ours.states:,}", f"{ours.transitions:,}", in_seconds(ours.run.seconds),
                in_seconds(theirs.run.seconds), f"{theirs.run.seconds / ours.run.seconds:.1f}",
                f"{ours.run.peak_bytes / 1e6:.0f} MB", f"{theirs.run.peak_bytes / 1e6:.0f} MB",
                f"{theirs.run.peak_bytes / ours.run.peak_bytes:.1f}"]

    def grammars(self) -> None:
        """GROOVE on the benchmark set"""
        cases = [case for case in self.cases("bench/groove.tsv") if re.search(self.only, case["grammar"])]
        rows, speeds, savings = [], [], []
        for case in cases:
            grammar = self.suite / case["grammar"]
            ours, theirs = self.explore(grammar, "--start", case["start"]), self.groove(grammar, case["start"])
            rows.append(self.row(f"{grammar.stem}, {case['start']}", ours, theirs))
            speeds.append(theirs.run.seconds / ours.run.seconds)
            savings.append(theirs.run.peak_bytes / ours.run.peak_bytes)
        rows.append(["geometric mean", *[""] * 4, f"{geometric_mean(speeds):.0f}", "", "", f"{geometric_mean(savings):.0f}"])
        print_table(HEADER, rows)

    def earlier(self) -> None:
        """An earlier build on the benchmark set, in CPU time on one thread, less loading"""
        def search(graft: Path, case: dict[str, str]) -> tuple[float, Result]:
            command: list[str | Path] = [graft, "explore", self.suite / case["grammar"], "--start", case["start"],
                                         "--json", "--threads", "1"]
            run, load = measure(command), measure([*command, "--max-states", "1"])
            report = json.loads(run.output)
            # GNU time counts in hundredths of a second.
            return max(run.cpu_seconds - load.cpu_seconds, 0.01), Result(run, report["states"], report["transitions"])

        assert self.earlier_graft is not None
        rows, speeds = [], []
        for case in self.cases("bench/groove.tsv"):
            (our_time, ours), (their_time, theirs) = search(self.graft, case), search(self.earlier_graft, case)
            name = self.row(Path(case["grammar"]).stem, ours, theirs)[0]
            speeds.append(their_time / our_time)
            rows.append([name, in_seconds(our_time), in_seconds(their_time), f"{speeds[-1]:.1f}",
                         *(f"{side.run.peak_bytes / 1e6:.0f} MB" for side in (ours, theirs))])
        rows.append(["geometric mean", "", "", f"{geometric_mean(speeds):.2f}", "", ""])
        print_table(["case", "graft", "earlier", "time ratio", "graft's memory", "earlier"], rows)

    def scoop(self) -> None:
        """GROOVE on SCOOP programs, exported with their semantics"""
        rows = []
        for program, philosophers in (("dp_lazy", 3), ("dp_eager", 3)):
            exported = self.scratch / f"{program}.gps"
            subprocess.run([self.graft, "convert", self.suite / "scoop/programs" / program, "--semantics", "qoq", "--set",
                            f"philosopher_count={philosophers}", "--out", exported], check=True, capture_output=True)
            rows.append(self.row(f"{program}, {philosophers} philosophers", self.explore(exported), self.groove(exported)))
        print_table(HEADER, rows)

    def startup(self) -> None:
        """GROOVE on a tiny grammar"""
        grammar = self.suite / "groove/grammars/append.gps"
        print_table(HEADER, [self.row("append, start", self.explore(grammar), self.groove(grammar))])

    def scaling(self) -> None:
        """graft alone, on larger rings and on one thread"""
        rows = []
        for ring in ("ring-16", "ring-18", "ring-20"):
            grammar = self.suite / f"bench/{ring}.gps"
            parallel, alone = self.explore(grammar), self.explore(grammar, "--threads", "1")
            self.row(ring, parallel, alone)
            rows.append([ring, f"{parallel.states:,}", in_seconds(parallel.run.seconds),
                         f"{parallel.run.seconds / parallel.transitions * 1e9:.0f} ns",
                         f"{parallel.run.peak_bytes / parallel.states:.1f}", f"{alone.run.seconds / parallel.run.seconds:.2f}"])
        print_table(["case", "states", "time", "per transition", "peak bytes per state", "speed-up over one thread"], rows)

    def named_ring(self, ring: str) -> Result:
        return self.explore(self.suite / f"bench/{ring}.gps", "--set", "checkIsomorphism=false")

    def pan(self, model: Path, defines: list[str], flags: list[str], reduces: bool = False) -> Result:
        """Spin's verifier, without the time to compile it."""
        subprocess.run(["spin", *defines, *([] if reduces else ["-o1", "-o2", "-o3"]), "-a", model], cwd=self.scratch,
                       check=True, capture_output=True)
        subprocess.run(["cc", "-O2", "-w", "-DSAFETY", "-DNOCLAIM", *([] if reduces else ["-DNOREDUCE"]), "-o", "pan",
                        "pan.c"], cwd=self.scratch, check=True)
        run = measure(["./pan", *flags], self.scratch)
        stored, steps = (re.search(rf"([\d.e+]+) {words}", run.output) or sys.exit(run.output)
                         for words in ("states, stored", r"transitions \("))
        return Result(run, int(float(stored[1])), int(float(steps[1])))

    def promela(self) -> None:
        """Spin on Promela models: without reduction, and last with its default reductions"""
        rows = []
        for case in self.cases("promela/bench.tsv"):
            model = self.suite / f"promela/cases/{case['case']}.pml"
            ours = self.explore(model, "--set", case["defines"])
            full, reduced = (self.pan(model, [f"-D{case['defines']}"], case["pan_flags"].split(), reduces)
                             for reduces in (False, True))
            rows.append([*self.row(f"{case['case']}, {case['defines']}", ours, full, same_transitions=False),
                         f"{reduced.states:,}", f"{reduced.run.seconds / ours.run.seconds:.2f}"])
        print_table([*HEADER, "reduced states", "time ratio"], rows)

    def nets(self) -> None:
        """Large nets, against Spin's time per transition on ring-18"""
        spin = self.pan(self.suite / "bench/ring-18.pml", [], ["-n", "-E", "-m10000000", "-w24"])
        pace = spin.run.seconds / spin.transitions
        rows = [["Spin, ring-18", f"{spin.states:,}", in_seconds(spin.run.seconds), f"{pace * 1e9:.0f} ns", "1.0",
                 f"{spin.run.peak_bytes / spin.states:.1f}"]]
        for case in self.cases("nets/expected.tsv")[-3:]:
            ours = self.explore(self.suite / f"nets/{case['net']}.pnml")
            self.row(case["net"], ours, Result(ours.run, int(case["states"]), int(case["transitions"])))
            own_pace = ours.run.seconds / ours.transitions
            rows.append([case["net"], f"{ours.states:,}", in_seconds(ours.run.seconds), f"{own_pace * 1e9:.0f} ns",
                         f"{pace / own_pace:.1f}", f"{ours.run.peak_bytes / ours.states:.1f}"])
        print_table(["case", "states", "time", "per transition", "time ratio", "peak bytes per state"], rows)

    def maude(self) -> None:
        """Maude on a ring whose nodes are told apart"""
        run = measure(["maude", "-no-banner", self.suite / "bench/ring-14.maude"])
        theirs = Result(run, number_after(r"states: (\d+)", run.output), 0)
        print_table(HEADER, [self.row("ring-14", self.named_ring("ring-14"), theirs, same_transitions=False)])

    def parts(self) -> dict[str, tuple[Callable[[], None], bool]]:
        """Each part, and whether its peer is present."""
        has_groove, has_spin = bool(self.generator), bool(shutil.which("spin"))
        return {"grammars": (self.grammars, has_groove), "scoop": (self.scoop, has_groove),
                "earlier": (self.earlier, self.earlier_graft is not None),
                "startup": (self.startup, has_groove), "scaling": (self.scaling, True),
                "promela": (self.promela, has_spin), "nets": (self.nets, has_spin),
                "maude": (self.maude, bool(shutil.which("maude")))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="grammars, scoop, earlier, startup, scaling, promela, nets, maude; default: all")
    parser.add_argument("--graft", type=Path, default=PROJECT / "build/graft")
    parser.add_argument("--earlier", type=Path, help="another build of graft, as a peer")
    parser.add_argument("--suite", type=Path, default=PROJECT.parent / "shared", help="holds the models")
    parser.add_argument("--only", default="", help="of the benchmark set, the grammars that match this expression")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.graft, options.suite, Path(scratch), options.only, options.earlier)
        parts = bench.parts()
        if unknown := set(options.parts) - set(parts):
            parser.error(f"no such part: {', '.join(sorted(unknown))}")
        for name in options.parts or parts:
            run, has_peer = parts[name]
            print(f"## {run.__doc__}{'' if has_peer else ': skipped, the peer is not present'}\n", flush=True)
            if has_peer:
                run()
    for disagreement in bench.disagreements:
        print(f"COUNTS DIFFER {disagreement}", file=sys.stderr)
    return 1 if bench.disagreements else 0


if __name__ == "__main__":
    sys.exit(main())

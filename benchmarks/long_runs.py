#!/usr/bin/env python3
"""What checkpoints and several processes cost, against one plain process of one thread.

usage: long_runs.py [--graft BINARY] INPUT [OPTION...]. Run it on an idle machine. It exits with 1 if any count differs.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import Command, measure_once, print_table

MPIRUN = ["mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--mca", "odls_base_sigkill_timeout", "0",
          "--mca", "pml", "ob1", "--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=Path(__file__).resolve().parent.parent / "build/graft")
    parser.add_argument("model", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    explore = [arguments.graft, "explore", *arguments.model, "--json", "--threads", "1"]
    plain = measure_once(explore)
    expected = json.loads(plain.output)
    rows = [["one process", f"{plain.seconds:.2f} s", "1.00", ""]]
    agree = True

    def add(name: str, command: Command) -> Any:
        nonlocal agree
        run = measure_once(command)
        report = json.loads(run.output)
        agree &= all(report[field] == expected[field] for field in ("states", "transitions", "error_states"))
        rows.append([name, f"{run.seconds:.2f} s", f"{plain.seconds / run.seconds:.2f}"])
        return report

    for processes, name, transport in ((2, "shared memory", "vader"), (2, "TCP", "tcp"), (4, "TCP", "tcp")):
        report = add(f"{processes} processes, {name}",
                     [*MPIRUN, "--mca", "btl", f"self,{transport}", "-n", str(processes), *explore, "--distributed"])
        rows[-1].append(f"{report['bytes_sent'] / report['transitions']:.1f} bytes a transition; the fullest has "
                        f"{max(report['states_per_process']) / report['states']:.1%} of the states")
    with tempfile.TemporaryDirectory() as folder:
        add("with --checkpoint", [*explore, "--checkpoint", Path(folder, "whole")])
        rows[-1].append("")
        states = expected["states"] * 99 // 100
        saved = Path(folder, "most")
        measure_once([*explore, "--checkpoint", saved, "--max-states", str(states)])
        add("resumed at 99%", [*explore, "--resume", saved])
        rows[-1].append(f"{saved.stat().st_size / states:.1f} bytes a state on disk")
    print(f"{expected['states']:,} states, {expected['transitions']:,} transitions\n")
    print_table(["run", "time", "speed", ""], rows)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Loads and converts a large input in each format, and sets the cost beside that of a tenth of it and of xmllint.

Loading is `explore --max-states 1`: reading, checking and compiling. Growth is the cost of the large input over ten
times that of the small one, so 1 is linear. Time is CPU time.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from measure import Measurement, measure, print_table

ROOT = Path(__file__).resolve().parents[1]


def lines(*parts: str | Iterable[str]) -> str:
    return "".join(line + "\n" for part in parts for line in ([part] if isinstance(part, str) else part))


def gxl_list(nodes: int) -> str:
    """Laid out as GROOVE saves it."""
    def edge(source: int, label: str, target: int) -> str:
        return (f'        <edge from="n{source}" to="n{target}">\n            <attr name="label">\n'
                f"                <string>{label}</string>\n            </attr>\n        </edge>")

    return lines('<?xml version="1.0" encoding="UTF-8"?>', '<gxl xmlns="http://www.gupro.de/GXL/gxl-1.0.dtd">',
                 '    <graph role="graph" edgemode="directed" id="start">',
                 (f'        <node id="n{i}"/>' for i in range(nodes)),
                 (edge(i, label, i) for i in range(nodes) for label in ("type:Cell", f"let:value = {i % 97}")),
                 (edge(i - 1, "next", i) for i in range(1, nodes)), edge(0, "flag:current", 0), "    </graph>", "</gxl>")


WALK = """type Cell { next: Cell?, value: int, current: flag }
rule walk { a: Cell -next-> b: Cell; - a.current; + b.current }
"""


def graft_list(nodes: int) -> str:
    return lines(WALK, "start {", (f"    n{i}: Cell {{ value = {i % 97} }}" for i in range(nodes)),
                 (f"    n{i - 1} -next-> n{i}" for i in range(1, nodes)), "    n0.current", "}")


def graft_rules(rules: int) -> str:
    kinds = rules // 10
    return lines("type Item { owner: Worker? }", "type Worker { stage: int }",
                 (f"type Kind{k}: Item {{ count{k}: int }}" for k in range(kinds)),
                 (f"rule step{i} {{\n    w: Worker; w.stage == {i}\n    x: Kind{i % kinds} -owner-> w\n"
                  f"    not {{ y: Kind{(i + 1) % kinds} -owner-> w; y.count{(i + 1) % kinds} > {i} }}\n"
                  f"    x.count{i % kinds} := x.count{i % kinds} + 1; w.stage := {i + 1}\n}}" for i in range(rules)),
                 "start {", "    w: Worker { stage = 0 }",
                 (f"    :Kind{k} {{ owner = w, count{k} = 0 }}" for k in range(kinds)), "}")


def eiffel(size: int) -> dict[str, str]:
    """Classes of 100 lines, each of which calls the next."""
    count = size // 100

    def stage(number: int) -> str:
        routines = (f"\tstep_{r} (n: INTEGER)\n\t\tdo\n\t\t\tif n > total then\n\t\t\t\ttotal := total + n * {r}\n"
                    f"\t\t\telse\n\t\t\t\ttotal := total - 1\n\t\t\tend\n\t\t\tstep_{r + 1} (n + 1)\n\t\tend"
                    for r in range(10))
        last = (f"\t\tlocal next: separate STAGE_{number + 1}\n\t\tdo\n\t\t\tcreate next\n"
                "\t\t\tseparate next as s do s.step_0 (n) end" if number + 1 < count else "\t\tdo")
        return lines(f"class STAGE_{number}", "feature", "\ttotal: INTEGER", routines, "\tstep_10 (n: INTEGER)", last,
                     "\t\tend", "end")

    root = "class APPLICATION create make feature make local s: STAGE_0 do create s; s.step_0 (1) end end\n"
    return {"application.e": root} | {f"stage_{number}.e": stage(number) for number in range(count)}


def pnml(places: int) -> str:
    return lines('<pnml><net id="ring" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="page">',
                 (f'<place id="p{i}">\n <name><text>place {i}</text></name>\n'
                  f" <initialMarking><text>{int(i == 0)}</text></initialMarking>\n</place>" for i in range(places)),
                 (f'<transition id="t{i}">\n <name><text>move {i}</text></name>\n</transition>\n'
                  f'<arc id="i{i}" source="p{i}" target="t{i}"/>\n'
                  f'<arc id="o{i}" source="t{i}" target="p{(i + 1) % places}"/>' for i in range(places)),
                 "</page></net></pnml>")


def aut(transitions: int) -> str:
    states = transitions // 4
    return lines(f"des (0,{states * 4},{states})",
                 (f'({s},"send({(s + k) % 50})",{(s * k + 1) % states})' for s in range(states) for k in range(1, 5)))


def promela(statements: int) -> str:
    return lines("int x; byte y; chan c = [2] of { byte };", "active proctype Main() {",
                 (f"  if :: x < {i} -> x = x + {i % 7} :: else -> c!y; c?y fi;" for i in range(statements // 5)), "}")


def interaction(components: int) -> str:
    return lines((f"component belt{i} {{ port left {{ load }} port right {{ pass }} init {'clear' if i else 'loaded'}\n"
                  "  clear -load-> loaded  loaded -pass-> clear }" for i in range(components)),
                 (f"interaction {{ belt{i}.pass, belt{(i + 1) % components}.load }}" for i in range(components)))


def pi(agents: int) -> str:
    return lines((f"AGENT A{i}(a,b) := a(x).^y (b<y>.A{(i + 1) % agents}(b,a) + x<b>.A{i}(a,y));" for i in range(agents)),
                 "TEST A0(a,b) WITH A1(a,b) ;;")


@dataclass(frozen=True)
class Input:
    title: str  # With a gap for the size.
    size: int
    text: Callable[[int], str | dict[str, str]]
    name: str
    converted: str = ""  # If set, the input is the text converted to this format.
    options: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


INPUTS = (
    Input("`.gxl`, {:,} nodes", 100_000, gxl_list, "list.gxl", "", ("--semantics", "walk.graft"), (".graft", ".gst")),
    Input("`.graft`, {:,} nodes", 100_000, graft_list, "list.graft", outputs=(".gps",)),
    Input("`.graft`, {:,} rules", 5_000, graft_rules, "rules.graft", outputs=(".gps",)),
    Input("`.gps`, {:,} rules", 5_000, graft_rules, "rules.graft", ".gps", outputs=(".graft",)),
    Input("`.zip`, {:,} rules", 5_000, graft_rules, "rules.graft", ".zip"),
    Input("Eiffel, {:,} lines", 10_000, eiffel, "program", outputs=(".gps",)),
    Input("`.pnml`, {:,} places", 50_000, pnml, "ring.pnml", outputs=(".gps",)),
    Input("`.aut`, {:,} transitions", 400_000, aut, "system.aut", outputs=(".aut",)),
    Input("`.pml`, {:,} statements", 10_000, promela, "model.pml", outputs=(".graft",)),
    Input("`.is`, {:,} components", 10_000, interaction, "ring.is", outputs=(".graft",)),
    Input("`.pi`, {:,} agents", 5_000, pi, "agents.pi", outputs=(".graft",)),
)


def generate(case: Input, size: int, folder: Path, graft: Path) -> Path:
    folder.mkdir()
    (folder / "walk.graft").write_text(WALK)
    path, text = folder / case.name, case.text(size)
    for name, content in text.items() if isinstance(text, dict) else [("", text)]:
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(content)
    if case.converted:
        subprocess.run([graft, "convert", path, "--out", folder / "rules.gps"], capture_output=True, check=True)
        path = folder / "rules.gps"
    return Path(shutil.make_archive(str(path), "zip", folder, path.name)) if case.converted == ".zip" else path


def files_in(path: Path) -> list[Path]:
    return [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]


def run_jobs(case: Input, path: Path, graft: Path) -> dict[str, Measurement]:
    jobs = {"load": ["explore", "--max-states", "1", "--threads", "1"]}
    jobs |= {f"to `{extension}`": ["convert", "--out", "out" + extension] for extension in case.outputs}
    return {job: measure([graft, *words, path, *case.options], path.parent) for job, words in jobs.items()}


def seconds(run: Measurement) -> float:
    return max(run.cpu_seconds, 0.01)  # GNU time's resolution.


def rows_for(case: Input, scale: float, graft: Path) -> list[list[str]]:
    size = int(case.size * scale)
    with tempfile.TemporaryDirectory() as folder:
        tenth = run_jobs(case, generate(case, size // 10, Path(folder, "tenth"), graft), graft)
        path = generate(case, size, Path(folder, "whole"), graft)
        whole = run_jobs(case, path, graft)
        megabytes = sum(file.stat().st_size for file in files_in(path)) / 1e6
        xml = [file for file in files_in(path) if file.suffix in (".gxl", ".gst", ".gpr", ".gty", ".pnml")]
        floor = measure(["xmllint", "--noout", *xml]) if xml else None
    return [[case.title.format(size), f"{megabytes:.1f}", job, f"{run.cpu_seconds:.2f}", f"{run.peak_bytes / 1e6:.0f}",
             f"{seconds(run) / seconds(tenth[job]) / 10:.1f}", f"{run.peak_bytes / tenth[job].peak_bytes / 10:.1f}",
             f"{seconds(run) / seconds(floor):.1f}" if floor else ""] for job, run in whole.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graft", type=Path, default=ROOT / "build/graft")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("words", nargs="*", help="only the inputs whose title has one of these")
    arguments = parser.parse_args()
    if not shutil.which("xmllint"):
        parser.error("this needs xmllint (Debian's package libxml2-utils)")
    cases = [case for case in INPUTS if any(word in case.title for word in arguments.words or [""])]
    print_table(["Input", "MB", "Job", "Seconds", "Peak MB", "Growth of time", "Growth of memory", "Time over xmllint's"],
                [row for case in cases for row in rows_for(case, arguments.scale, arguments.graft.resolve())])


if __name__ == "__main__":
    main()

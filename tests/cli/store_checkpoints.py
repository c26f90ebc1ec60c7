"""Writes the checkpoints that later releases must resume. Run it once, when the format gets a new version.

usage: GRAFT=build/graft python3 tests/cli/store_checkpoints.py VERSION
"""
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import GRAFT
from long_runs import SAMPLES, essence


def explore(*arguments: str) -> Any:
    run = subprocess.run([GRAFT, "explore", *arguments, "--json"], cwd=Path(__file__).parents[2], capture_output=True,
                         check=False)
    return json.loads(run.stdout)


def store(folder: Path) -> None:
    folder.mkdir()
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in SAMPLES.items():
            whole = explore(*arguments)
            cut = explore(*arguments, "--checkpoint", f"{scratch}/{name}", "--max-states", str(whole["states"] // 2))
            (folder / f"{name}.gz").write_bytes(gzip.compress(Path(scratch, name).read_bytes(), mtime=0))
            lines.append(f'  "{name}": ' + json.dumps({**essence(whole), "resumed_states": cut["states"]}))
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    store(Path(__file__).resolve().parent / "checkpoints" / sys.argv[1])

"""seeds.py TARGET FOLDER [INPUT...] fills a fuzzer's corpus from the project's examples and any further inputs."""

import gzip
import hashlib
import io
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
GRAFT = os.environ.get("GRAFT", str(ROOT / "build/graft"))
GRAPHS = (".gpr", ".gst", ".gty")


def examples(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in (ROOT / "examples").glob(pattern))


def converted(extension: str) -> Iterator[Path]:
    """The small examples that convert to that format."""
    for example in examples("*.graft", "temporal/*.graft", "buffer/*", "nets/*.pnml", "interaction/kiosk.is"):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, example.stem + extension)
            subprocess.run([GRAFT, "convert", example, "--out", out], capture_output=True, check=False)
            if out.exists():
                yield out


def reports() -> Iterator[bytes]:
    for command in (
        "explore philosophers.graft",
        "compare scoop/eager_philosophers --semantics qoq,rq",
        "simulate philosophers.graft --random 3",
        "check philosophers.graft --ltl false",
    ):
        yield subprocess.run(
            [GRAFT, *command.split(), "--json"], cwd=ROOT / "examples", stdout=subprocess.PIPE, check=False
        ).stdout


def eiffel_programs() -> Iterator[bytes]:
    for root in examples("**/application.e"):
        yield b"\n".join(file.read_bytes() for file in sorted(root.parent.glob("*.e")))


def formulas() -> Iterator[bytes]:
    for page in sorted(ROOT.glob("docs/*.md")):
        yield from (found[1] for found in re.findall(rb"-(?:ltl|ctl) (['\"])(.+?)\1", page.read_bytes()))


def grammars() -> Iterator[bytes]:
    yield from (file.read_bytes() for file in examples("**/*.graft"))
    yield from re.findall(rb"```graft\n(.*?)```", (ROOT / "docs/language.md").read_bytes(), re.DOTALL)


def declared_programs() -> Iterator[bytes]:
    """Each with the types and the syntax of its language, which come first in the module."""
    for module, pattern in (("actors/actors.graft", "actors/*.act"), ("litmus/x86.graft", "litmus/*.litmus")):
        text = re.sub(rb"(?m)^import.*", b"", (ROOT / "examples" / module).read_bytes())
        language = text[: text.index(b"\n}\n") + 3]
        yield from (b"=== language\n" + language + b"=== program\n" + file.read_bytes() for file in examples(pattern))


def promela_models() -> Iterator[bytes]:
    for model in examples("**/*.pml"):
        yield subprocess.run(["cpp", "-P", "-xc", model], stdout=subprocess.PIPE, check=True).stdout


def graph_lines(file: Path) -> bytes:
    """The form that targets/gps.cpp reads."""
    graph = ElementTree.parse(file).find("{*}graph")
    assert graph is not None
    ends = {edge.get(side) for edge in graph.findall("{*}edge") for side in ("from", "to")}
    lines = [node.get("id", "") for node in graph.findall("{*}node") if node.get("id") not in ends]
    for attr in graph.findall("{*}attr"):
        if attr.get("name") not in ("$version", "remark"):
            lines.append(f"@{attr.get('name')} {attr.findtext('*')}")
    for edge in graph.findall("{*}edge"):
        label = edge.findtext("{*}attr[@name='label']/*")
        lines.append(f"{edge.get('from')} {edge.get('to')} {label}")
    return "\n".join(lines).encode()


def files_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def joined(folder: Path) -> bytes:
    """What split_files in target.hpp takes apart."""
    return b"".join(
        f"=== {file.relative_to(folder)}\n".encode()
        + (graph_lines(file) if file.suffix in GRAPHS else file.read_bytes())
        + b"\n"
        for file in files_of(folder)
    )


def zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files_of(folder)[:4]:
            archive.write(file, file.relative_to(folder.parent))
    return buffer.getvalue()


# A path is a file, or a folder that is joined into one input.
SEEDS: dict[str, Callable[[], Iterator[Path | bytes] | list[Path] | list[bytes]]] = {
    "aut": lambda: examples("**/*.aut"),
    "checkpoint": lambda: [gzip.decompress(file.read_bytes()) for file in ROOT.glob("tests/cli/checkpoints/*/*.gz")],
    "ecf": lambda: examples("**/*.ecf"),
    "eiffel": eiffel_programs,
    "formula": formulas,
    "graft": grammars,
    "is": lambda: examples("**/*.is"),
    "pi": lambda: examples("**/*.pi"),
    "pml": promela_models,
    "gps": lambda: converted(".gps"),
    "gxl": lambda: converted(".gst"),
    "pnml": lambda: examples("**/*.pnml"),
    "syntax": declared_programs,
    "trace": reports,
    "zip": lambda: map(zipped, converted(".gps")),
}


def main() -> None:
    target, corpus, *further = sys.argv[1:]
    Path(corpus).mkdir(parents=True, exist_ok=True)
    for source in (SEEDS[target](), map(Path, further)):
        for seed in source:
            data = seed if isinstance(seed, bytes) else joined(seed) if seed.is_dir() else seed.read_bytes()
            Path(corpus, hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()

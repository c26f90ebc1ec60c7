"""Runs the `console` blocks of the README and the docs, each page in a folder of its own.

A line that starts with `$ ` is a command, and the lines below it are its output, in which `...` stands for anything.
A `graft` block whose first line is `// NAME.graft` is saved under that name; if the name is in `examples`,
the block must quote that file.
"""
import os
import re
import subprocess
import unittest
from pathlib import Path

from harness import GRAFT, ROOT, SECONDS, GraftTest

BLOCK = re.compile(r"^```(console|graft)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def pattern_of(expected: str) -> str:
    lines = (r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
             for line in expected.splitlines())
    return "".join(lines)


def anchors_of(page: Path) -> set[str]:
    """GitHub's names for the page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(GraftTest):
    def run_session(self, session: str) -> int:
        """Returns the number of commands."""
        environment = os.environ | {"PATH": f"{GRAFT.parent}{os.pathsep}{os.environ['PATH']}"}
        status = 0
        commands = COMMAND.findall(session)
        for command, expected in commands:
            run = subprocess.run(["bash", "-c", f"(exit {status}); {command}"], cwd=self.folder, env=environment,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                                 timeout=SECONDS, check=False)
            status = run.returncode
            if not re.fullmatch(pattern_of(expected), run.stdout):
                self.assertEqual(expected, run.stdout, command)
            if status == 2:
                self.assertIn("error", expected, f"{command} was refused: {run.stdout}")
        return len(commands)

    def save_module(self, block: str) -> None:
        if named := re.match(r"// (\S+\.graft)\n", block):
            name, text = named[1], block[named.end():]
            if name.startswith("examples/"):
                self.assertIn(text, self.read(name))
            else:
                self.write(name, text)

    def run_page(self, page: Path) -> int:
        self.setUp()
        (self.folder / "build").mkdir()
        (self.folder / "build/graft").symlink_to(GRAFT)
        commands = 0
        for kind, block in BLOCK.findall(page.read_text(encoding="utf-8")):
            if kind == "graft":
                self.save_module(block)
            else:
                commands += self.run_session(block)
        return commands

    def test_examples_print_what_the_pages_show(self) -> None:
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            with self.subTest(page=page.name):
                commands = self.run_page(page)
                if page.name in ("README.md", "tutorial.md", "commands.md"):
                    self.assertGreater(commands, 0)

    def test_links_lead_somewhere(self) -> None:
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
            for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
                with self.subTest(page=page.name, file=file, anchor=anchor):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))


if __name__ == "__main__":
    unittest.main()

"""The XML formats, .aut and saved traces, as people and their tools really save them."""
import os
import re
import unittest
from collections.abc import Iterator

from harness import PHILOSOPHERS, GraftTest

NET = """<?xml version="1.0" encoding="UTF-8"?>
<pnml>
  <net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">
    <place id="café"><initialMarking><text>2</text></initialMarking></place>
    <transition id="goûter"/>
    <arc id="a" source="café" target="goûter"/>
  </net>
</pnml>
"""
GRAPH = """<?xml version="1.0" encoding="UTF-8"?>
<gxl>
  <graph>
    <node id="a"/>
    <edge from="a" to="a"><attr name="label"><string>type:Café</string></attr></edge>
  </graph>
</gxl>
"""
PROJECT = """<?xml version="1.0" encoding="UTF-8"?>
<system name="s">
  <target name="t">
    <root class="APPLICATION" feature="make"/>
    <cluster name="c" location="données"/>
  </target>
</system>
"""


def text_variants(text: str) -> Iterator[tuple[str, bytes]]:
    yield "CRLF", text.replace("\n", "\r\n").encode()
    yield "BOM", text.encode("utf-8-sig")
    yield "tabs", text.replace("  ", "\t").encode()
    yield "no final newline", text.rstrip().encode()


def xml_variants(text: str) -> Iterator[tuple[str, bytes]]:
    yield from text_variants(text)
    for encoding in ("ISO-8859-1", "windows-1252", "UTF-16", "UTF-16BE"):
        yield encoding, text.replace("UTF-8", encoding).replace("\n", "\r\n").encode(encoding)
    yield "UTF-8 under another name", text.replace("UTF-8", "ISO-8859-1").encode()
    yield "DOCTYPE", text.replace("?>", '?><!DOCTYPE any SYSTEM "missing.dtd">').encode()


class SavedFiles(GraftTest):
    def outputs(self, name: str, variants: Iterator[tuple[str, bytes]], *command: str, status: int) -> Iterator[str]:
        for variant, content in variants:
            (self.folder / name).write_bytes(content)
            run = self.graft(*command, status=status)
            yield f"{variant}: {run.stdout}{run.stderr}"

    def test_a_net(self) -> None:
        for output in self.outputs("n.pnml", xml_variants(NET), "explore", "n.pnml", status=1):
            self.assertIn("2  goûter: café ->", output)

    def test_the_place_of_an_error(self) -> None:
        broken = NET.replace('<transition id="goûter"/>', '<transition id="goûter"/><bad/>')
        variants = (variant for variant in xml_variants(broken) if variant[0] != "tabs")
        for output in self.outputs("n.pnml", variants, "explore", "n.pnml", status=2):
            self.assertIn("n.pnml:5:30: error: <bad>", output)

    def test_a_graph(self) -> None:
        self.write("eat.graft", "rule eat { - c: Café }")
        for output in self.outputs("g.gxl", xml_variants(GRAPH), "explore", "g.gxl", "--semantics", "eat.graft", status=0):
            self.assertRegex(output, r"states +2\n")

    def test_an_eiffel_project_with_a_pipe_and_a_loop_of_links(self) -> None:
        (self.folder / "données").mkdir()
        os.mkfifo(self.folder / "données/waits.e")
        (self.folder / "données/again").symlink_to(".")
        self.write("données/application.e", "class APPLICATION create make feature make do check False end end end")
        project = PROJECT.replace('"c"', '"c" recursive="true"')
        for output in self.outputs("p.ecf", xml_variants(project), "explore", "p.ecf", status=1):
            self.assertIn("Error: check", output)

    def test_a_transition_system(self) -> None:
        self.write("clean.aut", system := 'des (0,  2,  3)\n(0,  "café",  1)\n(1,  thé,  2)\n')
        for output in self.outputs("s.aut", text_variants(system), "equiv", "s.aut", "clean.aut", "--under", "strong", status=0):
            self.assertIn("quivalent", output)

    def test_a_trace(self) -> None:
        report = self.graft("explore", PHILOSOPHERS, "--json", status=1).stdout
        for output in self.outputs("r.json", text_variants(report), "simulate", PHILOSOPHERS, "--replay", "r.json", status=1):
            self.assertIn("Replayed 3 steps to deadlock", output)

    def test_a_damaged_trace(self) -> None:
        report = self.graft("explore", PHILOSOPHERS, "--json", status=1).stdout
        for text, message in (('{"a": 1,\n  ]', "r.json:2:3: error: this is not a JSON report"),
                              ('{"a":' + "[" * 200_000 + "]" * 200_000 + ',"b":1,"c":2}', "key 'errors' not found"),
                              (re.sub(r'"choice": ?(\d+)', r'"choice": \1.5', report), "not a JSON report")):
            self.write("r.json", text)
            self.assertIn(message, self.graft("simulate", PHILOSOPHERS, "--replay", "r.json", status=2).stderr)

    def test_bytes_that_fit_no_declared_encoding(self) -> None:
        (self.folder / "n.pnml").write_bytes(NET.encode("latin-1"))
        self.assertIn("n.pnml:4:19: error: cannot read this as UTF-8", self.graft("explore", "n.pnml", status=2).stderr)

    def test_deep_pages_and_long_chains_of_references(self) -> None:
        depth = 20_000
        references = "".join(f'<page><referencePlace id="r{n}" ref="r{n + 1}"/>' for n in range(depth))
        self.write("n.pnml", NET.replace('<arc id="a" source="café"', references + f'<referencePlace id="r{depth}" ref="café"/>'
                                         + "</page>" * depth + '<arc id="a" source="r0"'))
        self.assertRegex(self.graft("explore", "n.pnml", status=1).stdout, r"states +3\n")


if __name__ == "__main__":
    unittest.main()

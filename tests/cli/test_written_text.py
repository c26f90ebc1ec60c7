"""Whatever bytes a label has, each file that graft writes can be read by the tools that it is meant for."""
import json
import re
import subprocess
import unittest
from xml.etree import ElementTree

from harness import GRAFT, GraftTest

SVG = "{http://www.w3.org/2000/svg}"
# Each label, as JSON has it, and as XML has it.
LABELS = {
    b"caf\xe9": ("café", "café"),
    b"\xc3\xa9\xe8\xc3": ("éèÃ", "éèÃ"),
    b"\xed\xa0\xbd\xc0\xaf": ("í\xa0½À¯", "í\xa0½À¯"),  # A surrogate and an overlong form.
    b"a\x01b\x1bc": ("a\x01b\x1bc", "a\ufffdb\ufffdc"),
    "x\uffffy\U0001f600".encode(): ("x\uffffy\U0001f600", "x\ufffdy\U0001f600"),
}
AS_JSON = [spelling for spelling, _ in LABELS.values()]
AS_XML = [spelling for _, spelling in LABELS.values()]
LONG = "é&<\\W" * 8000


class WrittenText(GraftTest):
    def chain(self, labels: list[bytes]) -> str:
        lines = [b"des (0,%d,%d)" % (len(labels), len(labels) + 1)]
        lines += [b'(%d,"%s",%d)' % (state, label, state + 1) for state, label in enumerate(labels)]
        (self.folder / "chain.aut").write_bytes(b"\n".join(lines))
        return "chain.aut"

    def laid_out(self, file: str) -> list[str]:
        run = subprocess.run(["dot", "-Tsvg", file], cwd=self.folder, capture_output=True, check=True)
        self.assertEqual(run.stderr, b"")
        return [text.text or "" for text in ElementTree.fromstring(run.stdout).iter(SVG + "text")]

    def strings(self, file: str) -> str:
        return "\n".join(ElementTree.parse(self.folder / file).getroot().itertext())

    def test_state_spaces(self) -> None:
        self.graft("explore", self.chain(list(LABELS)), "--out", "s.gxl", "--out", "s.dot", "--out", "s.aut", "--json")
        for label in AS_XML:
            self.assertIn(label, self.strings("s.gxl"))
            self.assertIn(label, self.laid_out("s.dot"))
        self.assertIn(b'"caf\xe9"', (self.folder / "s.aut").read_bytes())

    def test_graphs(self) -> None:
        self.refuses(["convert", self.chain(list(LABELS)), "--out", "g.gst"], "control character")
        self.graft("convert", self.chain([b"caf\xe9"]), "--out", "g.gst")
        self.assertIn("café", self.strings("g.gst"))

    def test_json_and_the_page(self) -> None:
        self.write("none.aut", "des (0,0,1)")
        for label, (spelling, _) in LABELS.items():
            report = self.report("equiv", self.chain([label]), "none.aut", "--under", "trace", "--html", "p.html",
                                 status=1)
            self.assertEqual(report["witness"]["trace"], [spelling])
            data = re.findall(r'id="data">(.*?)</script>', self.read("p.html"), re.S)[0]
            self.assertEqual(json.loads(data)["systems"][0]["transitions"], [[0, spelling, 1]])

    def test_a_saved_run_replays(self) -> None:
        run = self.report("simulate", self.chain(list(LABELS)), "--random", "9", "--out", "run.json")
        self.assertEqual([step["label"] for step in run["trace"]], AS_JSON)
        self.assertEqual(self.report("simulate", "chain.aut", "--replay", "run.json")["trace"], run["trace"])

    def test_a_file_name_in_latin_1(self) -> None:
        name = self.write("caf\udce9.aut", "des (0,0,1)")
        self.assertEqual(self.report("explore", name)["input"], "café.aut")
        subprocess.run([GRAFT, "convert", name, "--out", "\udce9.gst"], cwd=self.folder, capture_output=True, check=True)
        self.assertEqual(ElementTree.parse(self.folder / "\udce9.gst").getroot()[0].get("id"), "é")

    def test_graphviz_lays_out_very_long_labels(self) -> None:
        self.write("long.aut", f'des (0,2,2)\n(0,"{LONG}",1)\n(0,"{LONG}2",1)')
        self.graft("explore", "long.aut", "--out", "space.dot")
        self.assertIn(LONG + "2", "".join(self.laid_out("space.dot")))
        name = "W" * 40000
        self.write("long.graft", f'type A {{ s: string, {name}: A* }}\n'
                                 f'start {{ a: A {{ s = "{"é&<W" * 9000}" }}; b: A; a -{name}-> b; a -{name}-> a }}')
        self.graft("convert", "long.graft", "--out", "start.dot")
        shown = "".join(self.laid_out("start.dot"))
        self.assertIn("é&<W" * 9000, shown)
        self.assertIn(name, shown)


if __name__ == "__main__":
    unittest.main()

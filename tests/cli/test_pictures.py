import os
import unittest
from unittest import mock
from xml.etree import ElementTree

from harness import LAZY, PHILOSOPHERS, GraftTest

SVG = "{http://www.w3.org/2000/svg}"
BLACK, BLUE, GREEN, RED, BROWN = "#000000", "#0000ff", "#00a000", "#ff0000", "#a52a2a"

HOSTILE = '</script><b>"x"&amp;\\N]]>é'
HOSTILE_GRAMMAR = r"""
type `@` { `@`: `@`*, text: string }
rule `@` { a: `@`; + a -`@`-> a }
start { a: `@` { text = "<i>&lt;" }; a -`@`-> a }
""".replace("@", HOSTILE.replace("\\", "\\\\"))


class Pictures(GraftTest):
    def texts(self, file: str) -> list[tuple[str, str]]:
        """Each piece of text with its colour."""
        return [((text.text or "").replace("\xa0", " ").strip(), text.get("fill", BLACK))
                for text in ElementTree.parse(self.folder / file).iter(SVG + "text")]

    def drawn(self, *arguments: str) -> list[tuple[str, str]]:
        self.graft("convert", *arguments, "--out", "picture.svg")
        return self.texts("picture.svg")

    def test_a_rule_has_the_colours_of_groove(self) -> None:
        self.assertCountEqual(self.drawn(PHILOSOPHERS, "--rule", "take_left"),
                              [("take_left(p)", BLACK), ("p : Phil", BLACK), ("f : Fork", BLACK), ("left", BLACK),
                               ("holds", GREEN), ("Phil", RED), ("holds", RED)])

    def test_attributes_flags_and_levels(self) -> None:
        self.write("g.graft", """
            type A { n: int, on: flag, off: flag, to: A* }
            rule r {
                a: A; - b: A
                a.n < 5; a.n := a.n + b.n; - a.on; not a.off
                forall { c: A; + a -to-> a }
                not { d: A -to-> e: A }
            }""")
        self.assertCountEqual(self.drawn("g.graft", "--rules"),
                              [("r", BLACK), ("a : A", BLACK), ("b : A", BLUE), ("n < 5", BLACK),
                               ("n := n + b.n", GREEN), ("− on", BLUE), ("! off", RED),
                               ("∀", BROWN), ("c : A", BLACK), ("to  @∀", GREEN),
                               ("not", RED), ("d : A", RED), ("e : A", RED), ("to", RED)])

    def test_type_and_start_graphs(self) -> None:
        self.assertCountEqual([text for text, _ in self.drawn(PHILOSOPHERS, "--types")],
                              ["Phil", "Fork", "left [1]", "right [1]", "holds [0..2]"])
        self.assertCountEqual([text for text, _ in self.drawn(PHILOSOPHERS)],
                              ["a : Fork", "b : Fork", "c : Fork", "kant : Phil", "hume : Phil", "mill : Phil"]
                              + 3 * ["left", "right"])

    def test_each_rule_gets_a_file(self) -> None:
        self.write("g.graft", "type A\nerror bad { :A }\nerror bad { not { :A } }\nrule `../up` { - :A }")
        self.graft("convert", "g.graft", "--rules", "--out", "r#.dot")
        self.assertEqual(self.files("*.dot"), ["r.._up.dot", "rbad-2.dot", "rbad.dot"])

    def test_labels_stay_text(self) -> None:
        self.write("g.graft", HOSTILE_GRAMMAR)
        for arguments, expected in [([], [f"a : {HOSTILE}", HOSTILE, 'text = "<i>&lt;"']),
                                    (["--types"], [HOSTILE, HOSTILE, "text: string"])]:
            self.assertCountEqual([text for text, _ in self.drawn("g.graft", *arguments)], expected)
        self.assertIn((f"a : {HOSTILE}", BLACK), self.drawn("g.graft", "--rules"))
        self.assertIn((HOSTILE, BLACK), self.texts("picture.svg"))

    def test_refusals(self) -> None:
        convert = ["convert", PHILOSOPHERS, "--out"]
        self.refuses([*convert, "x.svg", "--rule", "eta"], "no rule 'eta'", "did you mean 'eat'")
        self.refuses([*convert, "x.svg", "--rules"], "4 rules need a file each")
        self.refuses([*convert, "x.gst", "--types"], "the formats here are .dot .svg")
        self.refuses([*convert, "x.svg", "--types", "--rules"], "the type graph or a rule")
        self.write("many.graft", "type A\nstart {" + ":A;" * 2000 + "}")
        self.refuses(["convert", "many.graft", "--out", "x.svg"], "more than 1500 nodes and edges")
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.refuses([*convert, "x.svg"], "SVG needs Graphviz")
        self.assertEqual(self.files("x.*") + self.files(".graft*"), [])

    def test_a_page_replaces_no_input(self) -> None:
        self.refuses(["explore", LAZY, "--html", f"{LAZY}/fork.e"], "this is an input")


if __name__ == "__main__":
    unittest.main()

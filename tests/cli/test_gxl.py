"""GXL 1.0 as tools other than GROOVE write it."""
import subprocess
import unittest

from harness import COUNTER, GraftTest

META = "http://www.gupro.de/GXL/gxl-1.0.gxl#"
PAIR = '<node id="a"/><node id="b"/>'


def document(body: str, mode: str = "directed", before: str = "") -> str:
    return f'<gxl xmlns:xlink="http://www.w3.org/1999/xlink">{before}\n<graph id="g" edgemode="{mode}">\n{body}\n</graph></gxl>'


def attr(name: str, tag: str, value: object) -> str:
    return f'<attr name="{name}"><{tag}>{value}</{tag}></attr>'


def typed(name: str) -> str:
    return f'<type xlink:href="{name}"/>'


class Gxl(GraftTest):
    def has(self, text: str, pattern: str, declarations: str = "") -> bool:
        """Also checks that the graph is the same after a conversion to either notation."""
        rules = self.write("rules.graft", f"{declarations}\nerror found {{ {pattern} }}")
        self.graft("convert", self.write("g.gxl", text), "--out", "g.gst", "--out", "g.graft")
        (found,) = {str([error["rule"] for error in self.any_report("explore", graph, "--semantics", rules)["errors"]])
                    for graph in ("g.gxl", "g.gst")}
        self.assertIn(found, ("[]", "['found']"))
        return found != "[]"

    def test_values(self) -> None:
        values = (attr("i", "Integer", " +7 ") + attr("r", "double", "-.5E1") + attr("w", "float", 3) + attr("b", "bool", "True") +
                  attr("s", "String", "C  ") + attr("e", "enum", "Red") + attr("p", "int", "NVLIE") +
                  '<attr name="v" value="1"/><attr name="u"><locator xlink:href="a.html"/></attr>')
        self.assertTrue(self.has(
            document(f'<node id="0" x="y">{typed("schema.gxl#T")}{values}</node>'),
            ':T { i = 7, r = -5.0, w = 3.0, b = true, s = "C  ", e = "Red", p = "NVLIE", v = "1", u = "a.html", x = "y" }',
            "type T { i: int, r: real, w: real, b: bool, s: string, e: string, p: string, v: string, u: string, x: string }"))

    def test_directions(self) -> None:
        for mode, directed, is_two_way in (("directed", "", False), ("undirected", "", True), ("defaultundirected", "", True),
                                           ("defaultundirected", 'isdirected="true"', False),
                                           ("defaultdirected", 'isdirected="false"', True)):
            text = document(f'{PAIR}<edge from="a" to="b" {directed}/>', mode)
            self.assertEqual(self.has(text, "a: node -edge-> b: node -edge-> a"), is_two_way)

    def test_an_edge_with_attributes_or_a_twin_gets_a_node(self) -> None:
        road = f'<edge from="a" to="b">{typed("#road")}%s</edge>'
        self.assertTrue(self.has(document(PAIR + road % attr("km", "int", 4)),
                                 'a: node -road-> b: node; :Edge { edge = "road", source = a, target = b, km = 4 }'))
        self.assertTrue(self.has(document(PAIR + road % attr("km", "int", 4), "undirected"),
                                 "e: Edge; count { e -ends-> n: node } == 2"))
        self.assertTrue(self.has(document(PAIR + road % "" * 2), "count { e: Edge } == 2"))
        self.assertFalse(self.has(document(PAIR + road % ""), ":Edge"))

    def test_graphviz(self) -> None:
        dot = 'digraph { rankdir=LR; node [shape=box]; edge [label=to]; b [shape=oval]; a -> b [label="rem: x"]; b -> "c d" }'
        text = subprocess.run(["gv2gxl"], input=dot, capture_output=True, encoding="utf-8", check=True).stdout
        self.assertTrue(self.has(text, 'a: node -`rem: x`-> b: node -to-> c: node; a.shape == "box"; b.shape == "oval"; '
                                 'c.name == "c d"; not { b -shape-> "box" }', "attribute shape: string\nattribute name: string"))

    def test_a_schema_says_which_edges_are_undirected(self) -> None:
        schema = (f'<graph id="SCE">{typed(META + "gxl-1.0")}<node id="near">{typed(META + "EdgeClass")}'
                  f'{attr("isdirected", "bool", "false")}{attr("limits", "tup", "<int>0</int>")}</node></graph>')
        edges = "".join(f'<edge from="a" to="b">{typed(name)}</edge>' for name in ("#near", "#sees"))
        self.assertTrue(self.has(document(typed("#Model") + PAIR + edges, "defaultdirected", schema),
                                 "a: node -sees-> b: node -near-> a; not b -sees-> a; count { n: node } == 2"))

    def test_a_loop_may_keep_grooves_notation(self) -> None:
        self.assertTrue(self.has(
            document(f'<node id="a">{typed("#T")}</node><edge from="a" to="a">{attr("label", "string", "flag:on")}</edge>'),
            "a: T; a.on"))

    def test_what_is_refused(self) -> None:
        for body, cause in (
            ("<node/>", "has no id"), ('<node id="a"/>', "already used in line 3"), ("<rel/>", "hyperedge"),
            ("<vertex/>", "<vertex> in <graph>"), ('<node id="c"><graph/></node>', "inside a node"),
            ('<edge from="a" to="b"><graph/></edge>', "inside an edge"), ('<edge from="a" to="b" isdirected="no"/>', "true or false"),
            ('<node id="c"><type/></node>', "names no type"), ('<node id="c"><attr name="n"/></node>', "one value"),
            *((f'<node id="c">{attr("n", tag, value)}</node>', cause) for tag, value, cause in (
                ("int", "1.5", "'1.5' is no <int>"), ("float", "1,5", "is no <float>"), ("bool", "yes", "is no <bool>"),
                ("set", "<int>1</int>", "<set> is not supported"), ("attr", "", "attribute of an attribute"))),
        ):
            with self.subTest(cause):
                self.refuses(["convert", self.write("g.gxl", document(f"{PAIR}\n{body}")), "--out", "g.graft"], "g.gxl:4:", cause)
        self.refuses(["convert", self.write("g.gxl", document("", "both")), "--out", "g.graft"], "edgemode 'both'")
        self.graft("convert", self.write("c.graft", COUNTER), "--out", "c.gps")
        self.write("c.gps/more.gpr", document(f'<node id="a">{typed("#Counter")}</node>'))
        self.refuses(["explore", "c.gps"], "more.gpr:3:", "only a start graph")


if __name__ == "__main__":
    unittest.main()

"""The text languages: what is past a limit is refused at its place, and what is merely long, or saved
in another way, is read."""
import unittest
from collections.abc import Callable

from harness import GraftTest

CELL = "type C { n: int }\nrule r { c: C; c.n < 1; c.n := 1 }\nstart { :C { n = 0 } }\n"


def lines(count: int, line: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(map(line, range(count)))


def eiffel(body: str = "", features: str = "", classes: str = "") -> str:
    return f"class APPLICATION create make feature\nmake do {body} end\n{features}\nend\n{classes}"


class TextTest(GraftTest):
    def input_of(self, name: str, text: str) -> str:
        self.write(name, text)
        return "." if name.endswith(".e") else name


class Limits(TextTest):
    def check(self, name: str, *cases: tuple[str, str]) -> None:
        for text, phrase in cases:
            with self.subTest(phrase):
                note = self.report("explore", self.input_of(name, text), status=2)["diagnostics"][0]
                self.assertIn(phrase, note["message"])
                self.assertTrue(note["file"].endswith(name) and note["line"] > 0 and note["column"] > 0, note)

    def test_graft(self) -> None:
        self.check(
            "g.graft",
            ('param p0 = "ab"\n' + lines(40, lambda i: f"param p{i + 1} = p{i} + p{i}"), "10000 characters"),
            ("param p = " + "9" * 20_000, "10000 digits"),
            ("type T: " + lines(1001, lambda i: f"S{i}", ", ") + "\n" + lines(1001, lambda i: f"type S{i}"),
             "1000 supertypes"),
            (CELL + lines(300, lambda i: f"function f{i} {{ f{i + 1} }}") + "\nfunction f300 { r }", "200 deep"),
            (CELL + "control { " + "r;" * 10_001 + " }", "10000 statements"))

    def test_reading_stops_at_a_hundred_errors(self) -> None:
        for name, text in [("nothing but stray characters.graft", "@\n" * 5000),
                           ("a.e", eiffel("", lines(500, lambda i: f"f{i} do g end")))]:
            self.assertEqual(len(self.report("explore", self.input_of(name, text), status=2)["diagnostics"]), 100)

    def test_a_huge_file_is_not_read(self) -> None:
        with open(self.folder / "huge.is", "wb") as file:
            file.truncate(2**30 + 1)
        self.refuses(["explore", "huge.is"], "huge.is", "larger than 1 GB")

    def test_eiffel(self) -> None:
        self.check(
            "a.e",
            (eiffel("", "t: " + "TUPLE [a, b: " * 30 + "INTEGER" + "]" * 30), "1000 classes"),
            (eiffel("create c; c.f", "c: C [ANY]",
                    "class C [G] feature f local d: C [TUPLE [G, G, G, G, G, G]] do create d; d.f end end"),
             "1000 classes"),
            (eiffel("", lines(101, lambda i: f"f{i}", ", ") + " do end"), "100 names"),
            (eiffel("", "", "class C0 end\n" + lines(200, lambda i: f"class C{i + 1} inherit C{i} end")),
             "200 classes"))

    def test_promela(self) -> None:
        self.check(
            "m.pml",
            ("#define M0 " + "x" * 2000 + "\n" + lines(14, lambda i: f"#define M{i + 1} M{i} M{i}") + "\nM14",
             "preprocessor failed"),
            ("typedef T { byte a[99999] = { 1 + 1 } }\n" + lines(20, lambda i: f"typedef U{i} {{ T t }}"), "parts"),
            ("int x; init { d_step { if " + ":: x++ " * 1500 + "fi } }", "too large"),
            ("int x; active [2] proctype P() { x++; x = " + "(x < " * 88 + "x" + ")" * 88 + " }", "simpler steps"))

    def test_pi(self) -> None:
        self.check("a.pi", ("AGENT A0() := 0;" + lines(20, lambda i: f"AGENT A{i + 1}() := A{i} | A{i};"), "too large"))

    def test_a_macro_is_no_option_of_the_preprocessor(self) -> None:
        self.write("options=1", "N -o written")
        self.write("m.pml", "init { N }")
        self.refuses(["explore", "m.pml", "--set", "@options=1"], "not the name of a macro")
        self.assertEqual(self.files("written"), [])


class LongInputs(TextTest):
    def test_they_take_neither_stack_nor_undue_time(self) -> None:
        for name, text, counts in [
            ("g.graft", CELL + "condition c { c: C; " + lines(2000, lambda i: f"c.n == {i + 2}", " or ") + " }", (2, 1)),
            ("h.graft", CELL + "control { " + lines(6000, lambda _: "{ r; r }", " or ") + " }", (2, 1)),
            ("a.pi", "TEST " + "(" * 2000 + "_t" + " + 0)" * 2000 + ";;", (2, 1)),
            ("b.pi", "TEST " + "(0 + " * 2000 + "_t" + ")" * 2000 + ";;", (2, 1)),
            ("c.pi", "TEST " + "!0 | (" * 990 + "_t" + ")" * 990 + ";;", (2, 1)),
            ("m.pml", "init { skip; " + lines(2000, lambda i: f"L{i}: goto L{i + 1}") + "; L2000: skip }", (4, 3)),
        ]:
            with self.subTest(name):
                self.assertEqual(self.counts(self.input_of(name, text)), counts)

    def test_a_sorted_send_compares_long_messages(self) -> None:
        model = ("typedef T { byte a[150] }; T t; chan c = [2] of { T }\n"
                 "init { t.a[99] = 2; c!!t; t.a[99] = 1; t.a[120] = 9; c!!t; c?t; assert(t.a[99] == 1) }")
        self.assertEqual(self.report("explore", self.write("m.pml", model))["errors"], [])

    def test_anchors_that_double_are_resolved_once(self) -> None:
        anchors = "b0: APPLICATION\n" + lines(60, lambda i: f"b{i + 1}: like b{i}.b{i}")
        self.assertTrue(self.report("explore", self.input_of("a.e", eiffel("b60 := Current", anchors)))["complete"])

    def test_a_value_reaches_the_end_of_a_long_chain_of_variables(self) -> None:
        model = (lines(121, lambda i: f"byte x{i};") + "init { x120 = 7; do :: x0 == 7 -> assert(false)\n"
                 + lines(120, lambda i: f":: x{i} != x{i + 1} -> x{i} = x{i + 1}") + " od }")
        errors = self.report("explore", self.write("m.pml", model), status=1)["errors"]
        self.assertEqual([error["rule"] for error in errors], ["assertion"])


class SavedFiles(TextTest):
    """Each text is run as it is, and with a stray character at the mark, whose place must not change either."""

    TEXTS = {
        "é.graft": '// café\n' + CELL + 'forbidden f "thé" {\n  c: C /* é */ §\n  c.n == 1\n}\n',
        "é.e": '-- café\n' + eiffel('\n  print ("thé"); § print ("[\n    é\n  ]")\n  check False end\n'),
        "é.pml": '// café\n#define N \\\n  2\ninit {\n  printf("thé"); /* é */ § assert(N == 1)\n}\n',
        "é.is": "# café\ncomponent c {\n  port p { a } § init s\n  s -a-> t\n}\ninteraction { c.a } # thé\n",
        "é.pi": "(* café *)\nAGENT A(a) :=\n  a<a>. (* é *) § ^b b(x);\nTEST A(a);;\n",
    }

    def test_line_ends_marks_and_tabs_change_nothing(self) -> None:
        for name, marked in self.TEXTS.items():
            line = marked[:marked.index("§")].split("\n")
            results = []
            for form, save in {
                "clean": lambda text: text,
                "CRLF and BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
                "tabs, no final newline": lambda text: text.replace("  ", "\t\t").rstrip(),
            }.items():
                with self.subTest(name=name, form=form):
                    report = self.report("explore", self.input_of(name, save(marked.replace("§", ""))), status=1)
                    results.append((report["states"], report["actions"], report["errors"]))
                    self.assertEqual(results[-1], results[0])
                    note = self.report("explore", self.input_of(name, save(marked)), status=2)["diagnostics"][0]
                    self.assertEqual((note["line"], note["column"]), (len(line), len(line[-1]) + 1))


if __name__ == "__main__":
    unittest.main()

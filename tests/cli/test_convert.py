import shutil
import unittest

from harness import COUNTER, LAZY, PHILOSOPHERS, GraftTest


class Convert(GraftTest):
    def test_both_notations_keep_the_counts(self) -> None:
        self.graft("convert", self.write("a.graft", COUNTER), "--out", "b.gps")
        self.graft("convert", "b.gps", "--out", "c.graft")
        shutil.make_archive(str(self.folder / "b"), "zip", self.folder, "b.gps")
        for grammar in ("b.gps", "b.zip", "c.graft"):
            self.assertEqual(self.counts(grammar), (6, 5))

    def test_a_negative_zero_that_groove_would_lose_gets_a_warning(self) -> None:
        for name, literal in (("plain", "0.0"), ("signed", "-0.0")):
            model = self.write("a.graft", f"type C {{ r: real }}\nstart {{ :C {{ r = {literal} }} }}")
            warnings = self.graft("convert", model, "--out", f"{name}.gps").stderr
            self.assertEqual("reads the literal -0.0" in warnings, name == "signed")

    def test_a_scoop_program_keeps_its_states_as_a_groove_grammar(self) -> None:
        for semantics in ("rq", "qoq"):
            with self.subTest(semantics=semantics):
                self.graft("convert", LAZY, "--semantics", semantics, "--out", "lazy.gps")
                direct = self.report("explore", LAZY, "--semantics", semantics, status=int(semantics == "rq"))
                written = self.report("explore", "lazy.gps", status=int(semantics == "rq"))
                self.assertEqual([error["rule"] for error in written["errors"]], [error["rule"] for error in direct["errors"]])
                if not direct["errors"]:
                    self.assertEqual((written["states"], written["actions"]["step"]),
                                     (direct["states"], direct["actions"]["step"]))
                self.assertNotIn("halt", self.read("lazy.gps/control.gcp"))

    def test_an_empty_list_of_labels_does_not_become_a_wildcard(self) -> None:
        ring = "type N { a: N?, b: N? }\nstart { x: N; y: N; x -a-> y; y -b-> x }\n"
        for path, status in (("(a | [])+", 0), ("a . (b . [] | a)", 0), ("a . []* . b", 1), ("a . []*", 0),
                             ("a . (~[]+ | b)", 1), ("a . []", None), ("[]", None)):
            with self.subTest(path):
                shutil.rmtree(self.folder / "m.gps", ignore_errors=True)
                model = self.write("m.graft", f"{ring}path p = {path}\nerror bad {{ n: N -p-> n }}")
                self.report("explore", model, status=status or 0)
                if status is None:
                    self.refuses(["convert", model, "--out", "m.gps"], "GROOVE cannot express")
                else:
                    self.graft("convert", model, "--out", "m.gps")
                    self.report("explore", "m.gps", status=status)

    def test_a_groove_grammar_keeps_an_error_or_is_not_written(self) -> None:
        counter = "type C { x: int(0..3) }\nrule up { c: C; c.x < 2; c.x := c.x + 1 }\nstart { :C { x = 0 } }\n"
        for rest, status in (
            ("error bad policy report { c: C; c.x == 1 }", 1), ("error deadlock when stuck {}", 1),
            ("error bad when stuck { c: C; c.x == 2 }", 1), ("error bad when stuck { c: C; c.x == 1 }", 0),
            ("setting type_policy = report\nrule leap { c: C; c.x == 2; c.x := 9 }", 1),
            ("error bad { c: C; c.x == 1 }\ncontrol { atomic { up; up } }", None),
            ("error bad { c: C; c.x == 3 }\ncontrol { atomic { up; up } }", 0),
            ("error bad when stuck { c: C; c.x == 2 }\ncontrol { up; up; up }", None),
            ("error bad when stuck { c: C; c.x == 1 }\ncontrol { repeat { up } }", 0),
            ("rule stay { c: C; c.x := 0 }\nrecipe spin { stay; loop { stay } }\ncontrol { spin }", None),
        ):
            with self.subTest(rest):
                shutil.rmtree(self.folder / "m.gps", ignore_errors=True)
                self.report("explore", self.write("m.graft", counter + rest), status=int(status != 0))
                if status is None:
                    self.refuses(["convert", "m.graft", "--out", "m.gps"], "GROOVE would not flag")
                    self.assertEqual(self.files("*.gps"), [])
                else:
                    self.graft("convert", "m.graft", "--out", "m.gps")
                    self.report("explore", "m.gps", status=status)

    def test_what_graft_does_not_know_of_a_groove_grammar_is_refused(self) -> None:
        self.graft("convert", self.write("c.graft", COUNTER), "--out", "c.gps")
        known = self.read("c.gps/system.properties")
        for line, cause in (("parallelEdges=DPO", "'DPO' is not supported"), ("transitionParameters=all", "not one of"),
                            ("checkDanglin=true", "did you mean 'checkDangling'")):
            self.write("c.gps/system.properties", f"{known}{line}\n")
            self.refuses(["explore", "c.gps"], cause)
        self.assertEqual(self.counts("c.gps", "--set", "checkDanglin="), (6, 5))
        self.write("c.gps/system.properties", known + "enableControl=false\nparallelEdges=false\n")
        self.assertEqual(self.counts("c.gps"), (6, 5))
        self.write("c.gps/up.gpr", self.read("c.gps/up.gpr").replace("actionRole", "actionrole"))
        self.refuses(["explore", "c.gps"], "did you mean 'actionRole'")

    def test_a_scoop_start_graph_loads_again(self) -> None:
        program = "examples/scoop/void_call"
        self.graft("convert", program, "--out", "start.gst")
        self.write("mine.graft", self.graft("semantics", "show", "rq").stdout)
        for semantics, steps in (("rq", "merged"), ("mine.graft", "fine")):
            self.assertEqual(self.counts("start.gst", "--semantics", semantics, status=1),
                             self.counts(program, "--semantics", "rq", "--steps", steps, status=1))

    def test_a_graph_converts_without_a_semantics(self) -> None:
        self.graft("convert", PHILOSOPHERS, "--out", "start.gxl")
        self.assertEqual(self.report("convert", "start.gxl", "--out", "start.dot")["written"], ["start.dot"])
        self.assertEqual(self.read("start.dot").count('[label=" left "]'), 3)

    def test_no_output_replaces_an_input(self) -> None:
        self.write("c.graft", COUNTER)
        self.write("main.graft", "import c")
        (self.folder / "link.graft").symlink_to("c.graft")
        self.graft("convert", "c.graft", "--out", "c.gps", "--out", "c.gxl")
        for arguments in (["convert", "c.graft", "--out", "./c.graft"],
                          ["convert", "c.graft", "--out", "link.graft"],
                          ["convert", "main.graft", "--out", "c.graft"],
                          ["convert", "c.gps", "--out", "c.gps/"],
                          ["convert", "c.gps/start.gst", "--semantics", "c.graft", "--out", "c.gps"],
                          ["explore", "c.gps", "--out", "c.gps/start.gst"],
                          ["explore", "c.graft", "--start", "c.gxl", "--out", "c.gxl"]):
            with self.subTest(arguments):
                self.refuses(arguments, "no output replaces an input")
        self.assertEqual(self.read("c.graft"), COUNTER)

    def test_a_grammar_replaces_only_a_grammar(self) -> None:
        self.graft("convert", self.write("r.graft", COUNTER + "rule down { c: Counter; c.n := 0 }"), "--out", "g.gps")
        self.graft("convert", self.write("c.graft", COUNTER), "--out", "g.gps")
        self.assertEqual(self.files("g.gps/*.gpr"), ["up.gpr"])
        self.assertEqual(self.files(".*"), [])
        self.write("g.gps/notes.txt", "precious")
        self.refuses(["convert", "r.graft", "--out", "g.gps"], "notes.txt")
        self.assertEqual(self.files("g.gps/*.gpr"), ["up.gpr"])


if __name__ == "__main__":
    unittest.main()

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

    def test_a_scoop_program_keeps_its_states_as_a_groove_grammar(self) -> None:
        for semantics in ("rq", "qoq"):
            with self.subTest(semantics=semantics):
                self.graft("convert", LAZY, "--semantics", semantics, "--out", "lazy.gps")
                direct = self.report("explore", LAZY, "--semantics", semantics, status=int(semantics == "rq"))
                written = self.report("explore", "lazy.gps")
                self.assertEqual((written["states"], written["actions"]["step"]),
                                 (direct["states"], direct["actions"]["step"]))
                self.assertNotIn("halt", self.read("lazy.gps/control.gcp"))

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

import gzip
import lzma
import unittest

from harness import COUNTER, PHILOSOPHERS, GraftTest

MODELS = {"graft": PHILOSOPHERS, "promela": "examples/promela/peterson.pml", "pnml": "examples/nets/mutex.pnml",
          "interaction": "examples/interaction/kiosk.is", "pi": "examples/pi/handover_stuck.pi",
          "aut": "examples/buffer/queue.aut"}
SEARCHES = (["explore"], ["check"], ["check", "--ltl", "false"], ["simulate", "--random", "3"],
            ["reduce", "--under", "strong"])


class Formats(GraftTest):
    def test_format_names_the_kind_of_any_file(self) -> None:
        for name, model in MODELS.items():
            with self.subTest(name):
                self.write("model.txt", self.read(model))
                self.refuses(["explore", "model.txt"], "cannot tell", "--format")
                self.assertEqual(self.any_report("explore", "model.txt", "--format", name)["states"],
                                 self.any_report("explore", model)["states"])
        self.refuses(["explore", "model.txt", "--format", "cobol"], "--format takes", "promela")

    def test_format_overrides_an_extension(self) -> None:
        self.write("counter.pml", COUNTER)
        self.graft("convert", "counter.pml", "--format", "graft", "--out", "counter.gps", "--out", "start.gst")
        (self.folder / "counter.gps").rename(self.folder / "grammar")
        self.write("start.txt", self.read("start.gst"))
        expected = self.counts("counter.pml", "--format", "graft")
        self.assertEqual(self.counts("grammar", "--format", "gps"), expected)
        self.assertEqual(self.counts("start.txt", "--format", "gxl", "--semantics", self.write("c.graft", COUNTER)), expected)

    def test_of_two_inputs_format_is_for_the_one_that_needs_it(self) -> None:
        self.write("cells", self.read("examples/buffer/cells.graft"))
        self.graft("equiv", "cells", MODELS["aut"], "--format", "graft", "--hide", "pass", "--under", "branching")

    def test_the_root_element_tells_what_an_xml_file_is(self) -> None:
        self.assertEqual(self.counts(self.write("net.xml", self.read(MODELS["pnml"]))), self.counts(MODELS["pnml"]))
        self.refuses(["explore", self.write("other.xml", "<html><pnml/></html>")], "cannot tell")

    def test_a_compressed_file_is_refused_by_name(self) -> None:
        for name, program, compress in (("net.pnml.gz", "gzip", gzip.compress), ("a.aut", "xz", lzma.compress)):
            (self.folder / name).write_bytes(compress(self.read(MODELS["pnml"]).encode()))
            self.refuses(["explore", name], name, program)
            self.refuses(["reduce", name, "--under", "strong"], name, program)


class NothingToExplore(GraftTest):
    def test_an_empty_input_is_no_verdict(self) -> None:
        for extension in ("graft", "pml", "pnml", "is", "pi", "aut"):
            for command, *options in SEARCHES:
                with self.subTest(extension, command=command):
                    self.refuses([command, self.write("empty." + extension, "\n"), *options])
        self.refuses(["compare", "empty.graft", "--semantics", "rq,qoq"], "nothing to explore")
        self.graft("convert", self.write("c.graft", COUNTER), "--out", "c.gps")
        self.refuses(["explore", self.write("empty.gxl", '<gxl><graph id="g"/></gxl>'), "--semantics", "c.gps"], "nothing to explore")
        self.refuses(["equiv", "empty.graft", "empty.graft", "--under", "weak"], "nothing to explore")

    def test_a_removed_start_state_is_no_verdict(self) -> None:
        model = self.write("c.graft", COUNTER + "forbidden zero policy remove { c: Counter; c.n == 0 }\n")
        for command, *options in SEARCHES:
            self.refuses([command, model, *options], "no initial state")

    def test_rules_may_build_on_an_empty_graph(self) -> None:
        self.assertEqual(self.counts(self.write("a.graft", "type A\nrule make { not { :A }; + :A }")), (2, 1))


class ErrorRules(GraftTest):
    def errors(self, more: str) -> list[tuple[str, int]]:
        report = self.report("explore", self.write("c.graft", COUNTER + more), "--error-rule", "bad", status=1)
        return [(error["rule"], len(error["trace"])) for error in report["errors"]]

    def test_no_policy_switches_it_off(self) -> None:
        for role in ("error", "forbidden"):
            for policy in ("ignore", "remove"):
                self.assertEqual(self.errors(f"{role} bad policy {policy} {{ c: Counter; c.n == 2 }}"), [("bad", 2)])

    def test_no_recipe_switches_it_off(self) -> None:
        rules = "rule bad { c: Counter; c.n == 2; c.n := 0 }\nrule never { c: Counter; c.n < 0; c.n := 0 }\n"
        for control in ("recipe r { bad }\ncontrol { loop { up } }", "recipe r { never; bad }\ncontrol { loop { up or r } }"):
            self.assertEqual(self.errors(rules + control), [("bad", 2)])

    def test_a_rule_that_cannot_count_is_refused(self) -> None:
        self.write("c.graft", COUNTER + "rule bad(in n: int) { c: Counter; c.n == n; c.n := 0 }")
        self.refuses(["explore", "c.graft", "--error-rule", "bad"], "never calls it")


class Outputs(GraftTest):
    def test_two_outputs_never_share_a_file(self) -> None:
        (self.folder / "link.json").symlink_to("a.json")
        self.write("a.json", "")
        for options in (["--out", "a.json", "--html", "./a.json"], ["--out", "a.json", "--out", "link.json"],
                        ["--html", "a.json", "--checkpoint", "a.json"], ["--out", "s#.gst", "--html", "s5.gst"]):
            self.refuses(["explore", self.write("c.graft", COUNTER), "--set", "limit=5", *options], "two outputs")
        self.refuses(["convert", "c.graft", "--out", "c.gps", "--out", "c.gps/start.gst"], "two outputs")
        self.refuses(["generator", "c.graft", "-o", "a.gxl", "-f", "a.gxl"], "two outputs")

    def test_a_run_shows_what_the_program_prints(self) -> None:
        command = ["simulate", "examples/scoop/printing_clients", "--random", "50", "--seed", "1"]
        printed = self.graft(*command, "--json").stderr
        self.assertNotEqual(printed, "")
        self.assertIn("Printed:\n" + printed, self.graft(*command).stdout)


class GrooveTools(GraftTest):
    def test_errors_are_followed_by_the_usage(self) -> None:
        for arguments in (["modelchecker", PHILOSOPHERS, "-ctl", "AG(eat"], ["generator", "missing"],
                          ["generator", PHILOSOPHERS, "-s", "cebound:hlods>2"], ["generator", "--no-such-flag"]):
            self.assertRegex(self.graft(*arguments, status=2).stderr, rf"(?s)\AError: .*\nUsage: graft {arguments[0]} ")

    def test_a_counterexample_is_a_path(self) -> None:
        model = self.write("eight.graft", """type A { n: int }
            rule left { a: A; a.n == 0; a.n := 1 }
            rule right { a: A; a.n == 0; a.n := 2 }
            rule from_left { a: A; a.n == 1; a.n := 0 }
            rule from_right { a: A; a.n == 2; a.n := 0 }
            start { :A { n = 0 } }""")
        text = self.graft("generator", model, "-s", "ltl:!((G F from_left) & (G F from_right))").stdout
        for step in (r"s0 --left--> s\d --from_left--> s0", r"s0 --right--> s\d --from_right--> s0"):
            self.assertRegex(text, r"\(cycle\) .*" + step)


if __name__ == "__main__":
    unittest.main()

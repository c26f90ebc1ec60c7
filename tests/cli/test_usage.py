import re
import unittest

from harness import LAZY, PHILOSOPHERS, ROOT, GraftTest


class Usage(GraftTest):
    def test_bad_usage_names_its_cause(self) -> None:
        self.graft("convert", PHILOSOPHERS, "--out", "start.gst")
        explore = ["explore", PHILOSOPHERS]
        for arguments, phrase in (([], "name a command"),
                                  (["explor"], "'explor' is not a command"),
                                  (["explore"], "INPUT"),
                                  (["explore", "absent.graft"], "absent.graft: error: no such file"),
                                  (["explore", self.write("x.txt", "")], "cannot tell what this is"),
                                  (["explore", "start.gst"], "needs --semantics"),
                                  (["explore", LAZY, "--semantics", "qq"], "rq"),
                                  (["explore", LAZY, "--start", "start.gst"], "--start"),
                                  (["compare", LAZY, "--semantics", "rq,rq"], "twice"),
                                  (["semantics", "show", "nothing"], "'nothing'"),
                                  ([*explore, "--bogus"], "--bogus"),
                                  ([*explore, "--threads", "0"], "--threads"),
                                  ([*explore, "--max-states", "-1"], "--max-states"),
                                  ([*explore, "--max-memory", "5 parsecs"], "--max-memory"),
                                  ([*explore, "--timeout", "nan"], "--timeout"),
                                  ([*explore, "--steps", "coarse"], "--steps"),
                                  ([*explore, "--without", "care"], "static-part"),
                                  ([*explore, "--set", "n"], "NAME=VALUE"),
                                  ([*explore, "--set", "symetry=false"], "did you mean 'symmetry'"),
                                  ([*explore, "--error-rule", "take_lft"], "did you mean 'take_left'"),
                                  ([*explore, "--out", "x.pdf"], ".pdf")):
            with self.subTest(arguments):
                self.refuses(arguments, phrase)

    def test_what_does_not_exist_is_refused_by_name(self) -> None:
        self.refuses(["explore", PHILOSOPHERS, "--html=nowhere/x.html"], "nowhere/x.html: error: cannot write here")

    def test_diagnostics_are_json_on_request(self) -> None:
        [note] = self.report("explore", self.write("bad.graft", "type A\nrule r { a: B }\n"), status=2)["diagnostics"]
        self.assertEqual((note["file"], note["line"]), ("bad.graft", 2))
        self.assertIn("--bogus", self.report("explore", "bad.graft", "--bogus", status=2)["diagnostics"][0]["message"])

    def test_every_option_is_in_the_manual(self) -> None:
        pages = ("commands", "debugging", "equivalences", "finding-errors", "groove-tools", "interaction", "search",
                 "temporal")
        manual = "".join((ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in pages)
        for command in ("explore", "compare", "check", "simulate", "explain", "convert", "generator"):
            options = re.findall(r"^  -?(-[\w-]+)", self.graft(command, "--help").stdout, re.MULTILINE)
            self.assertGreater(len(options), 5)
            for option in set(options) - {"-h"}:
                self.assertTrue(re.search(f"[` ]-?{option}[ `]", manual), option)

    def test_the_help_names_every_input_and_the_silent_labels(self) -> None:
        self.assertIn("declares its syntax", self.graft("explore", "--help").stdout)
        self.assertIn("so is i in a .aut file", self.graft("equiv", "--help").stdout)

    def test_each_listed_module_can_be_shown(self) -> None:
        names = [module["name"] for module in self.report("semantics", "list")["modules"]]
        self.assertIn("scoop.qoq", names)
        for name in names:
            self.assertIn(f"module {name}\n", self.graft("semantics", "show", name).stdout)


if __name__ == "__main__":
    unittest.main()

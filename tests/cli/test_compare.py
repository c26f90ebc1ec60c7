import unittest

from harness import COUNTER, ENDLESS, LAZY, GraftTest

MAIL = "examples/mail/mail.graft"
QUEUE = "examples/mail/queue.graft"
BAG = "examples/mail/bag.graft"


def error_at(name: str, value: int, message: str = "") -> str:
    return f'error {name} {message} policy report {{ c: Counter; c.n == {value} }}\n'


class Compare(GraftTest):
    def compare(self, left: str, right: str, *options: str) -> list[str]:
        """The arguments that compare two extensions of the counter."""
        self.write("a.graft", left)
        self.write("b.graft", right)
        return ["compare", self.write("c.graft", COUNTER), "--semantics", "a.graft,b.graft", *options]

    def test_a_discrepancy_has_its_sides_and_a_trace_that_replays(self) -> None:
        report = self.report("compare", MAIL, "--semantics", f"{QUEUE},{BAG}", "--out", "r.json", status=1)
        [found] = report["discrepancies"]
        self.assertEqual((found["rule"], found["matched_under"], found["not_under"]), ("overtaken", [BAG], [QUEUE]))
        self.assertEqual([step["label"] for step in found["trace"]], ["send letter 1", "send letter 2", "receive letter 2"])
        self.assertEqual(report["results"][QUEUE], self.report("explore", MAIL, "--semantics", QUEUE))
        self.graft("simulate", MAIL, "--replay", "r.json", status=1)
        self.refuses(["simulate", MAIL, "--replay", "r.json", "--semantics", QUEUE], "step 3")

    def test_the_lazy_philosophers_deadlock_under_rq_only(self) -> None:
        text = self.graft("compare", LAZY, "--semantics", "rq,qoq", status=1).stdout
        self.assertRegex(text, r"deadlock +found +none\n")
        self.assertIn("Discrepancy: deadlock is reachable under rq only.", text)

    def test_a_shared_error_is_no_discrepancy(self) -> None:
        arguments = self.compare(error_at("e", 1), error_at("e", 2))
        report = self.report(*arguments)
        self.assertEqual((report["discrepancies"], report["shared_errors"]), ([], ["e"]))
        self.assertIn("Shared error: e", self.graft(*arguments).stdout)

    def test_places_that_differ_are_listed(self) -> None:
        both = error_at("e", 1, '"x.e:1: one {limit}"')
        arguments = self.compare(both + error_at("e", 2, '"x.e:2: two"'), both.replace("one", "first"))
        [place] = self.report(*arguments)["differing_places"]
        self.assertEqual((place["place"], place["matched_under"], place["not_under"]), ("x.e:2", ["a.graft"], ["b.graft"]))
        self.assertIn("different places", self.graft(*arguments).stdout)
        self.assertEqual(self.report(*arguments, "--max-depth", "4", status=3)["differing_places"], [])

    def test_a_stopped_run_is_unknown(self) -> None:
        arguments = self.compare(error_at("e", 1), error_at("e", 5000), *ENDLESS, "--max-states", "50")
        self.assertEqual(self.report(*arguments, status=3)["discrepancies"], [])
        self.assertRegex(self.graft(*arguments, status=3).stdout, r"e +found +unknown\n")

    def test_a_discrepancy_outranks_a_limit(self) -> None:
        arguments = self.compare(error_at("e", 1), error_at("e", 9) + "control { up }", *ENDLESS, "--max-states", "50")
        self.assertEqual(self.report(*arguments, status=1)["discrepancies"][0]["not_under"], ["b.graft"])

    def test_nothing_to_compare_is_no_verdict(self) -> None:
        self.assertIn("nothing to compare", self.graft(*self.compare("", ""), status=3).stdout)
        self.assertIn("nothing to compare", self.graft("compare", MAIL, "--semantics", QUEUE, status=3).stdout)

    def test_a_module_joins_one_side(self) -> None:
        self.write("c++.graft", "error any_mail { :Letter }")
        arguments = ["compare", MAIL, "--semantics", f"{QUEUE},{QUEUE}+c++.graft"]
        self.assertEqual(self.report(*arguments, status=1)["discrepancies"][0]["matched_under"], [f"{QUEUE}+c++.graft"])
        self.assertIn("has no error rule any_mail", self.graft(*arguments, status=1).stdout)

    def test_one_start_graph_runs_under_several_groove_grammars(self) -> None:
        self.write("c.graft", COUNTER + "rule wrap { c: Counter; c.n == 4; c.n := 0 }")
        self.graft("convert", "c.graft", "--out", "long.gps", "--out", "start.gst")
        self.graft("convert", "c.graft", "--set", "limit=3", "--out", "short.gps")
        report = self.report("compare", "start.gst", "--semantics", "short.gps,long.gps", "--error-rule", "wrap", status=1)
        self.assertEqual(report["discrepancies"][0]["matched_under"], ["long.gps"])


if __name__ == "__main__":
    unittest.main()

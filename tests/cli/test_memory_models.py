"""The example of sequential consistency against store buffers."""
import unittest

from harness import GraftTest

LITMUS = "examples/memory/litmus.graft"


class MemoryModels(GraftTest):
    def test_store_buffering_shows_under_tso_only(self) -> None:
        (found,) = self.report("compare", LITMUS, "--semantics", "sc,tso", status=1)["discrepancies"]
        self.assertEqual((found["rule"], found["matched_under"], found["not_under"]), ("surprise", ["tso"], ["sc"]))
        self.assertEqual(sorted(step["label"] for step in found["trace"]),
                         ["reads 0 from x", "reads 0 from y", "x := 1", "y := 1"])

    def test_no_other_test_surprises(self) -> None:
        for start in ("fenced", "swapped", "message", "own"):
            with self.subTest(start):
                report = self.report("compare", LITMUS, "--semantics", "sc.graft,tso.graft", "--start", start)
                self.assertEqual((report["verdict"], report["shared_errors"]), ("no discrepancy", []))

    def test_they_would_if_buffers_lost_their_order(self) -> None:
        self.write("examples/memory/bag.graft", self.read("examples/memory/tso.graft").replace("not w.after", ""))
        for start in ("message", "own"):
            with self.subTest(start):
                self.report("compare", LITMUS, "--semantics", "tso,bag", "--start", start, status=1)

    def test_a_semantics_without_a_program_is_refused(self) -> None:
        self.refuses(["explore", "examples/memory/tso.graft"], "the start graph is empty")


if __name__ == "__main__":
    unittest.main()

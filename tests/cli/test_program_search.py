"""`compare --search` and `--shrink`."""
import os
import unittest
from typing import Any

from harness import LAZY, GraftTest

FENCES = """
search {
    forbid first { :Thread -code-> :Fence }
    forbid last { f: Fence; not f.next }
    forbid doubled { :Fence -next-> :Fence }
}
"""
ASK = """class APPLICATION create make, default_create feature
    value, graft_answer: INTEGER
    spare: INTEGER
    set do value := 7 end
    make local s: separate APPLICATION do create s
        if spare = 0 then
            separate s as t do t.set; graft_answer := t.value end
        end
    end
end
"""
RQ_AND_BAG = ("--semantics", "rq,examples/scoop/bag.graft")


SETTER = """
type Program { body: Statement }
abstract type Statement
type Set: Statement { cell: Cell }
type Block: Statement { body: Statement }
type Cell { name: string, value: int }
syntax { Program = body; Set = "set" @cell; Block = "{" body "}"; implicit Cell }
outcome "{c.value}" { c: Cell }
"""


def litmus(*models: str) -> tuple[str, str]:
    return "--semantics", ",".join(f"examples/litmus/{model}.graft" for model in models)


def actors(*orders: str) -> tuple[str, str]:
    return "--semantics", ",".join(f"examples/actors/{order}.graft" for order in orders)


def column(report: Any, name: str) -> list[int]:
    return [size[name] for size in report["sizes"]]


class ProgramSearch(GraftTest):
    def test_the_saved_program_shows_the_discrepancy_and_threads_change_nothing(self) -> None:
        report = self.report("compare", "--search", *litmus("tso", "pso"), "--out", "found.litmus", status=1)
        self.assertEqual((report["size"], report["is_smallest"], self.read("found.litmus")), (4, True, report["program"]))
        self.graft("compare", "found.litmus", *litmus("tso", "pso"), status=1)
        alone = self.report("compare", "--search", *litmus("tso", "pso"), "--threads", "1", status=1)
        self.assertEqual((alone["program"], alone["programs_tried"]), (report["program"], report["programs_tried"]))

    def test_litmus_programs_are_counted_up_to_symmetry(self) -> None:
        self.folder /= "examples/litmus"
        report = self.report("compare", "--search", "--all", "--max-size", "5", "--semantics", "sc,tso,pso", status=1)
        self.assertEqual(column(report, "programs"), [9, 82, 709, 5389])
        self.assertEqual(column(report, "separating_pairs"), [{}, {}, {"sc,tso": 2, "sc,pso": 5, "tso,pso": 3},
                                                              {"sc,tso": 44, "sc,pso": 112, "tso,pso": 71}])

    def test_rules_compiled_once_judge_as_those_compiled_for_each_program(self) -> None:
        search = ("compare", "--search", "--all", "--max-size", "3", *actors("fifo", "unordered"))
        once = self.report(*search, status=1)
        each = self.report(*search, "--generator", "examples/actors/fifo.graft", status=1)
        self.assertEqual((once["sizes"], once["programs"]), (each["sizes"], each["programs"]))

    def test_filters_are_applied_and_named_and_no_find_is_no_verdict(self) -> None:
        self.write("again.graft", 'import "examples/litmus/tso.graft"')
        report = self.report("compare", "--search", "--max-size", "3", "--with", self.write("fences.graft", FENCES),
                             "--semantics", "examples/litmus/tso.graft,again.graft", status=3)
        self.assertEqual((column(report, "programs"), report["exhausted_size"]), ([6, 42], 3))
        self.assertIn("forbid doubled", report["restrictions"])

    def test_programs_that_reach_a_limit_are_not_taken_to_agree(self) -> None:
        text = self.graft("compare", "--search", "--max-size", "3", "--max-states", "5", *litmus("sc", "tso"), status=3)
        self.assertIn("reached a limit", text.stdout)
        self.assertNotIn("No program up to size", text.stdout)

    def test_all_writes_a_suite_that_tells_a_wrong_semantics(self) -> None:
        report = self.report("compare", "--search", "--all", "--max-size", "4", *litmus("sc", "tso"),
                             "--out", "suite.graft", status=1)
        self.assertEqual(self.report("test", "suite.graft")["passed"], 2 * len(report["programs"]))
        self.write("suite.graft", self.read("suite.graft").replace('under "examples/litmus/sc', 'under "examples/litmus/tso'))
        self.assertEqual(self.report("test", "suite.graft", status=1)["failed"], 2)

    def test_a_template_fixes_the_actors(self) -> None:
        self.assertEqual(self.report("compare", "--search", *actors("fifo", "unordered"), status=1)["size"], 3)
        self.assertEqual(self.report("compare", "--search", *actors("fifo", "causal"), status=1)["size"], 5)

    def test_shrinking_keeps_the_discrepancy(self) -> None:
        self.write("large.act", """
            main(u) { s = spawn worker(self); s ! first(0); s ! extra(7); s ! second(0); idle(0) }
            worker(p) { receive { first(x) -> {} second(x) -> { assert 0 == 1 } } }
            idle(u) { receive { never(z) -> {} } }
        """)
        report = self.report("compare", "large.act", "--shrink", *actors("fifo", "unordered"), "--out", "small.act", status=1)
        self.assertFalse(report["is_smallest"])
        self.assertNotIn("never", self.read("small.act"))
        self.graft("compare", "small.act", *actors("fifo", "unordered"), status=1)
        self.graft("compare", "examples/actors/selective.act", "--shrink", *actors("fifo", "causal"), status=3)

    @unittest.skipIf(os.environ.get("GRAFT_SANITIZED"), "the search has a minute, and sanitizers make it too slow")
    def test_scoop_gets_an_eiffel_program(self) -> None:
        models = ("--semantics", "dscoop,examples/scoop/unordered_prelocks.graft")
        self.assertEqual(self.report("compare", "--search", *models, "--out", "found", status=1)["size"], 2)
        self.graft("compare", "found", *models, status=1)

    def test_an_eiffel_programs_outcome_is_what_its_queries_returned(self) -> None:
        (self.folder / "ask").mkdir()
        self.write("ask/application.e", ASK)
        results = self.report("compare", "ask", *RQ_AND_BAG, status=1)["results"]
        self.assertEqual(results["rq"]["outcomes"], ["answer=7"])
        self.assertEqual(results["examples/scoop/bag.graft"]["outcomes"], ["answer=0", "answer=7"])

    def test_an_eiffel_program_is_shrunk_as_text(self) -> None:
        (self.folder / "ask").mkdir()
        self.write("ask/application.e", ASK.replace("\n", "\r\n"))
        self.write("ask/unused.e", "class UNUSED end")
        self.graft("compare", "ask", *RQ_AND_BAG, "--shrink", "--out", "small", status=1)
        self.assertEqual(self.files("small/*"), ["application.e"])
        self.assertNotRegex(self.read("small/application.e"), "if|spare|7")
        self.graft("compare", "small", *RQ_AND_BAG, status=1)
        self.graft("compare", "small", "--semantics", "rq,qoq", "--shrink", status=3)

    def test_a_timeout_while_a_program_is_loaded_still_gives_the_report(self) -> None:
        report = self.report("compare", "--search", "--semantics", "qoq,dscoop", "--timeout", "0.3", status=3)
        self.assertEqual((report["stop_reason"], report["program"]), ("timeout", None))
        self.refuses(["compare", LAZY, "--semantics", "rq,qoq", "--shrink", "--out", LAZY], "this is the input")

    def test_a_name_is_used_only_in_its_scope_and_no_program_is_lost(self) -> None:
        self.write("blocks.graft", """
            type Program { body: Statement }
            abstract type Statement { next: Statement? }
            type Block: Statement { body: Statement? }
            type Declare: Statement
            type Use: Statement { of: Declare }
            syntax {
                Program = body+
                Block = "{" body* "}"
                Declare = "let" @
                Use = "use" @of
                local Declare in Block
            }
            search { size Statement }
        """)
        self.write("same.graft", "import blocks")
        report = self.report("compare", "--search", "--max-size", "2", "--semantics", "blocks,same", status=3)
        # Of size 2: four rows of two blocks or declarations, two nestings, and a use before or after its declaration.
        self.assertEqual(column(report, "programs"), [2, 8])

    def search_setters(self, more: str, *options: str, status: int = 3) -> Any:
        self.write("a.graft", SETTER + more)
        self.write("b.graft", "import a")
        return self.report("compare", "--search", "--semantics", "a,b", "--max-size", "3", *options, status=status)

    def test_a_fault_that_hides_every_difference_is_named(self) -> None:
        report = self.search_setters("rule zero { forall { c: Cell; c.value := 0 } }\nelaborate { zero }")
        self.assertRegex(report["warnings"][0], "error type on 2 of the programs.*'set x'")
        errors = self.report("explore", self.write("p.set", "set x"), "--semantics", "a", status=1)["errors"]
        self.assertIn("':=' only replaces", errors[0]["message"])
        report = self.search_setters('rule main { :Cell { name = "main" } }\nelaborate { main }')
        self.assertRegex(report["warnings"][0], "refused.*no match for the rule 'main'")
        self.assertEqual(self.search_setters("rule zero { c: Cell; + c -value-> 0 }\nelaborate { zero }")["warnings"], [])

    def test_a_program_that_is_cut_at_a_depth_is_not_judged(self) -> None:
        report = self.report("compare", "--search", *litmus("sc", "tso"), "--max-size", "2", "--max-depth", "1", status=3)
        self.assertGreater(sum(column(report, "undecided")), 0)

    def test_a_nesting_without_size_is_refused(self) -> None:
        self.assertIn("nest without end", self.search_setters("search { size Set }", status=2)["diagnostics"][0]["message"])

    def test_shrinking_finds_the_semantics_beside_the_program(self) -> None:
        report = self.report("compare", "examples/goroutines/timeout.go", "--semantics", "unbuffered,buffered", "--shrink",
                             status=1)
        self.assertEqual((report["size"], list(report["results"])), (1, ["unbuffered", "buffered"]))

    def test_each_initial_state_is_judged_by_itself(self) -> None:
        self.write("m.graft", """
            type T { n: int?, bad: flag }
            rule pick { t: T; k: int in 1..2; t.n := k }
            recipe generate { pick }
            initial generate
            open pattern goes_wrong(t: T)
            rule step { t: T; goes_wrong(t); + t.bad }
            error bad { t: T; t.bad }
            start { :T }
        """)
        self.write("one.graft", "pattern goes_wrong(t: T) { t.n == 1 }")
        self.write("two.graft", "pattern goes_wrong(t: T) { t.n == 2 }")
        self.write("uno.graft", "pattern goes_wrong(t: T) { t.n < 2 }")
        self.assertEqual(len(self.report("compare", "m.graft", "--semantics", "one,two", status=1)["discrepancies"]), 1)
        self.graft("compare", "m.graft", "--semantics", "one,uno")


if __name__ == "__main__":
    unittest.main()

import unittest

from harness import COUNTER, ENDLESS, PHILOSOPHERS, GraftTest

CELLS, QUEUE = "examples/buffer/cells.graft", "examples/buffer/queue.aut"
LATE = 'des (0, 3, 4)\n(0, a, 1)\n(1, "b", 2)\n(1, c, 3)\n'
EARLY = "des (0, 4, 5)\n(0, a, 1)\n(0, a, 2)\n(1, b, 3)\n(2, c, 4)\n"

# Two tasks that print, in an order that a semantics decides.
TASKS = """
module tasks
type Task { n: int }
open pattern may_run(t: Task)
rule run "run({t.n})" prints "task {t.n}\\n" { - t: Task; may_run(t) }
start { :Task { n = 1 }; :Task { n = 2 } }
"""
ANY_ORDER = "import tasks\npattern may_run(t: Task) {}\n"
IN_ORDER = "import tasks\npattern may_run(t: Task) { not { u: Task; u.n < t.n } }\n"


class Equivalences(GraftTest):
    def size(self, *arguments: str) -> tuple[int, int]:
        report = self.report("reduce", *arguments)
        return report["states"], report["transitions"]

    def test_labels_name_the_same_node_in_every_state(self) -> None:
        for effect in ("not p.on; + p.on", "- p"):
            rule = f"type P {{ on: flag, k: int? }}\nrule go(p: P) {{ {effect} }}\n"
            alike = self.write("alike.graft", rule + "start { x, y: P }")
            distinct = self.write("distinct.graft", rule + "start { y: P { k = 1 }; x: P { k = 2 } }")
            spelt_out = self.write("both.aut", 'des (0,4,4)\n(0,"go(x)",1)\n(0,"go(y)",2)\n(1,"go(y)",3)\n(2,"go(x)",3)\n')
            for other in (distinct, spelt_out):
                self.assertTrue(self.report("equiv", alike, other, "--under", "strong")["equivalent"])

    def chain(self, name: str, *labels: str) -> str:
        steps = "".join(f'({index},"{label}",{index + 1})\n' for index, label in enumerate(labels))
        return self.write(name, f"des (0,{len(labels)},{len(labels) + 1})\n{steps}")

    def test_what_options_do_to_gates_and_multi_actions(self) -> None:
        for label, options, seen in (
            ("b(2)|a", [], "a|b(2)"), ("b | a|tau", [], "a|b"), ("x = b|a", [], "x = b|a"), ("f(b|a)", [], "f(b|a)"),
            ("log(1)|go(2)", ["--hide", "log"], "go(2)"), ("log(1)|go(2)", ["--hide", "log*"], "go(2)"),
            ("log(1)|go(2)", ["--hide", "log,go"], "tau"), ("log(1)|go(2)", ["--show", "go"], "go(2)"),
            ("a|b(1)", ["--rename", "a=z"], "b(1)|z"), ("a|b", ["--hide", "b|a"], "tau"), ("a|b|c", ["--hide", "b|a"], "a|b|c"),
            ("PUT !PAIR (1, 2)", ["--hide", "PUT"], "i"), ("PUT !1", ["--rename", "PUT=IN"], "IN !1"),
            ("PUTS !1", ["--hide", "PUT"], "PUTS !1"), ("x != 1", ["--hide", "x"], "x != 1"),
            ("i", [], "i"), ("tau", [], "tau"), ("i", ["--rename", "i=in"], "in"), ("i", ["--rename", "i=i"], "i()"),
        ):
            with self.subTest(label=label, options=options):
                self.graft("reduce", self.chain("in.aut", label), "--under", "strong", *options, "--out", "out.aut")
                self.assertIn(f'(0,"{seen}",1)', self.read("out.aut"))

    def test_i_is_silent_only_in_an_aut_file(self) -> None:
        model = self.write("i.graft", "type C\nrule i { - c: C }\nstart { :C }")
        self.report("equiv", self.chain("i.aut", "i"), self.chain("none.aut"), "--under", "weak")
        self.report("equiv", model, "none.aut", "--under", "weak", status=1)
        self.report("explore", model, "--out", "own.aut")
        self.report("equiv", model, "own.aut", "--under", "strong")

    def test_a_probabilistic_system_is_refused_by_name(self) -> None:
        for text in ('des (0,1,2)\n(0,"flip",0 1/3 1)\n', "des (0 1/2 1,0,2)\n"):
            self.refuses(["reduce", self.write("coin.aut", text), "--under", "strong"], "probabilistic")

    def test_a_grammar_meets_its_specification_once_its_inner_steps_are_hidden(self) -> None:
        for under in ("branching", "divergence-branching", "weak", "weak-trace", "failures"):
            self.assertTrue(self.report("equiv", CELLS, QUEUE, "--hide", "pass", "--under", under)["equivalent"])
        for under in ("strong", "trace"):
            self.assertFalse(self.report("equiv", CELLS, QUEUE, "--hide", "pass", "--under", under, status=1)["equivalent"])

    def test_each_kind_of_witness(self) -> None:
        files = self.write("late.aut", LATE), self.write("early.aut", EARLY)
        self.graft("equiv", *files, "--under", "trace")
        self.assertEqual(self.report("equiv", *files, "--under", "failures", status=1)["witness"],
                         {"kind": "refusal", "trace": ["a"], "refused": ["c"], "side": "right"})
        self.assertEqual(self.report("equiv", *files, "--under", "strong", status=1)["witness"],
                         {"kind": "formula", "formula": "<a>(<b>true && <c>true)", "side": "left"})
        self.assertEqual(self.report("equiv", QUEUE, CELLS, "--under", "weak-trace", "--included", "--rename", "put=in",
                                     "--hide", "put(1)", status=1)["witness"],
                         {"kind": "trace", "trace": ["get(1)"], "side": "left"})

    def test_inclusion_has_a_direction(self) -> None:
        late, early = self.write("late.aut", LATE), self.write("early.aut", EARLY)
        self.assertTrue(self.report("equiv", late, early, "--under", "failures", "--included")["included"])
        self.assertFalse(self.report("equiv", early, late, "--under", "failures", "--included", status=1)["included"])
        self.refuses(["equiv", late, early, "--under", "weak", "--included"], "has no inclusion")

    def test_patterns_choose_labels(self) -> None:
        for options, size in ((["--hide", "get"], (1, 2)), (["--show", "p*t"], (1, 2)), (["--hide", "*"], (1, 0)),
                              (["--rename", "put(1)=put(0),get(1)=get(0)"], (3, 4))):
            self.assertEqual(self.size(QUEUE, "--under", "branching", *options), size, options)
        self.assertEqual(self.report("reduce", QUEUE, "--under", "strong", "--hide", "putt")["warnings"],
                         ["no visible label matches 'putt'; did you mean 'put'?"])

    def test_a_quotient_is_written_and_read_back(self) -> None:
        self.assertEqual(self.size(CELLS, "--hide", "pass", "--under", "weak", "--out", "q.aut", "--out", "q.dot"), (7, 12))
        self.graft("equiv", "q.aut", QUEUE, "--under", "strong")
        self.assertEqual(self.read("q.dot").count(" -> "), 12)
        self.refuses(["reduce", "q.aut", "--under", "strong", "--out", "q.aut"], "q.aut")

    def test_an_incomplete_search_gives_no_verdict_and_no_file(self) -> None:
        endless = self.write("c.graft", COUNTER), *ENDLESS, "--under", "strong"
        self.assertIsNone(self.report("equiv", QUEUE, *endless, "--max-states", "50", status=3)["equivalent"])
        self.assertIsNone(self.report("reduce", *endless, "--max-depth", "3", "--out", "q.aut", status=3)["states"])
        self.assertEqual(self.files("*.aut"), [])

    def test_states_that_an_error_ends_are_counted(self) -> None:
        self.assertEqual(self.report("reduce", PHILOSOPHERS, "--under", "strong")["inputs"][0]["ended_by_error"], 1)

    def test_several_initial_states(self) -> None:
        choice = 'type T { n: int }\nrule pick { - :T }\nrecipe choose { pick }\ninitial choose\n' \
                 'rule go "go{t.n}" { - t: T }\nstart { :T { n = 1 }; :T { n = 2 } }\n'
        files = self.write("c.graft", choice), self.write("one.aut", "des (0, 2, 2)\n(0, go1, 1)\n(0, go2, 1)\n")
        self.graft("equiv", *files, "--under", "trace")
        self.graft("equiv", *files, "--under", "failures", status=1)
        self.graft("equiv", *files, "--under", "strong", status=1)


class AutFiles(GraftTest):
    def test_as_editors_save_them(self) -> None:
        late = self.write("late.aut", LATE)
        loose = '\n des( 7 ,4, 4000000000 ) \n\n(7,"a" , 9)\n\t( 9 , b,3999999999 )\n(9,c,0)\n(9,"c",0)'
        for text in (LATE.replace("\n", "\r\n"), LATE.replace("\n", "\r"), "\ufeff" + LATE, LATE.rstrip(), loose):
            self.graft("equiv", self.write("saved.AUT", text), late, "--under", "strong")

    def test_lines_are_counted_across_the_reader_s_chunks(self) -> None:
        for padding in range(9):
            text = f"des (0, 60001, 1){' ' * padding}\r\n" + "(0,a,0)\r\n" * 60000 + "(0,a,1)\r\n"
            self.refuses(["reduce", self.write("long.aut", text), "--under", "strong"], "long.aut:60002:6:")

    def test_each_flaw_has_its_place_and_cause(self) -> None:
        head = "des (0, 1, 2)\n"
        for text, place, cause in (
                ("", "1:1", "empty"), ("(0, a, 1)\n", "1:1", "header"), ("des (0, 1)\n", "1:10", "','"),
                ("des (2, 0, 2)\n", "1:6", "no state 2"), ("des (0, 0, 99999999999)\n", "1:12", "too large"),
                (head, "1:9", "the file has 0"), (head + "(0, a, 1)\n" * 2, "1:9", "the file has 2"),
                (head + "(0, é, 2)\n", "2:8", "no state 2"), (head + "(-1, a, 1)\n", "2:2", "source state"),
                (head + '(0, "a, 1)\n', "2:5", "closing quote"), (head + "(0, , 1)\n", "2:5", "a label"),
                (head + "(0, a, b, 1)\n", "2:8", "quotes"), (head + "(0, a, 1\n", "2:9", "')'"),
                (head + "(0, a, 1) x\n", "2:11", "end of the line"), (head + '(0, a", 1)\n', "2:6", "quote")):
            for command in (["reduce", "--under", "strong"], ["explore"]):
                self.refuses([*command, self.write("bad.aut", text)], f"bad.aut:{place}:", cause)
        (self.folder / "wide.aut").write_text(LATE, encoding="utf-16")
        self.refuses(["reduce", "wide.aut", "--under", "strong"], "UTF-16")
        self.refuses(["reduce", "missing.aut", "--under", "strong"], "missing.aut", "no such file")

    def test_they_are_explored_and_converted_like_any_input(self) -> None:
        self.assertEqual(self.counts(self.write("early.aut", EARLY), "--out", "explored.aut"), (5, 4))
        self.graft("convert", "early.aut", "--out", "e.graft", "--out", "e.gps", "--out", "e.aut", "--out", "e.dot")
        for copy in ("explored.aut", "e.graft", "e.aut"):
            self.graft("equiv", "early.aut", copy, "--under", "strong")
        self.assertEqual(self.counts("e.gps"), (5, 4))
        self.assertEqual(self.read("e.dot").count(" -> "), 4)


class Behaviour(GraftTest):
    def compare(self, *options: str, status: int) -> list[tuple[str, bool | None, list[str] | None]]:
        semantics = f"{self.write('any.graft', ANY_ORDER)},{self.write('ordered.graft', IN_ORDER)}"
        report = self.report("compare", self.write("tasks.graft", TASKS), "--semantics", semantics, "--behaviour",
                             *options, status=status)
        return [(pair["left"], pair["included"], pair["trace"]) for pair in report["behaviour"]]

    def test_a_shortest_behaviour_that_only_one_allows(self) -> None:
        self.assertEqual(self.compare(status=1), [("any.graft", False, ["run(2)"]), ("ordered.graft", True, None)])
        self.assertEqual(self.compare("--observe", "output", status=1)[0], ("any.graft", False, ["print(task 2)"]))

    def test_less_is_seen_of_rule_names(self) -> None:
        for under in ("weak-trace", "failures"):
            self.assertEqual(self.compare("--observe", "rules", "--under", under, status=0),
                             [("any.graft", True, None), ("ordered.graft", True, None)])

    def test_failures_see_what_is_refused(self) -> None:
        self.assertEqual(self.compare("--under", "failures", status=1)[1], ("ordered.graft", False, []))

    def test_no_verdict(self) -> None:
        for options in (["--hide", "run"], ["--max-depth", "1"]):
            self.assertEqual(self.compare(*options, status=3), [("any.graft", None, None), ("ordered.graft", None, None)])


if __name__ == "__main__":
    unittest.main()

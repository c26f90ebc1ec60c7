import re
import unittest

from harness import COUNTER, ENDLESS, GraftTest

# Two counters from 0 to 3: a grid of 16 states.
GRID = """
type Point { x: int, y: int }
rule east { p: Point; p.x < 3; p.x := p.x + 1 }
rule north { p: Point; p.y < 3; p.y := p.y + 1 }
start { :Point { x = 0, y = 0 } }
"""
GROWTH = """
type Cell { next: Cell? }
rule grow { c: Cell; not c.next; + c -next-> :Cell }
start { :Cell }
"""
EDGE = re.compile(r'<edge from="n(\d+)" to="n(\d+)">\n *<attr name="label">\n *<string>(.*)</string>')


class Generator(GraftTest):
    def setUp(self) -> None:
        super().setUp()
        self.graft("convert", self.write("grid.graft", GRID), "--out", "grid.gps")

    def generate(self, *arguments: str, status: int = 0) -> tuple[int, ...]:
        """States, transitions and results."""
        text = self.graft("generator", *arguments, status=status).stdout
        found = re.search(r"^States: +(\d+)\nTransitions: +(\d+)\n\nExploration result: (\d+) states", text, re.MULTILINE)
        assert found, text
        return tuple(map(int, found.groups()))

    def edges(self, file: str) -> list[tuple[int, int, str]]:
        return [(int(source), int(target), label) for source, target, label in EDGE.findall(self.read(file))]

    def test_strategies(self) -> None:
        for strategy, expected in (("bfs", (16, 24, 1)), ("dfs", (16, 24, 1)), ("bfs:2", (6, 6, 0)),
                                   ("dfs:1", (6, 6, 0)), ("state", (3, 2, 0)), ("linear", (7, 6, 1)),
                                   ("random", (7, 6, 1)), ("uptorule:bfs->!east", (16, 21, 0)),
                                   ("uptorule:dfs->east", (3, 2, 0)), ("uptorule:bfs=>east", (3, 2, 0)),
                                   ("uptorule:bfs1->!east", (3, 2, 0)), ("crule:!north", (16, 21, 0))):
            with self.subTest(strategy):
                self.assertEqual(self.generate("-s", strategy, "grid"), expected)

    def test_bounds_on_a_growing_graph(self) -> None:
        self.write("g.graft", GROWTH)
        self.assertEqual(self.generate("g.graft", "-s", "cnbound:4"), (5, 4, 0))
        self.assertEqual(self.generate("g.graft", "-s", "cebound:next>4"), (6, 5, 0))
        self.assertEqual(self.generate("g.graft", "-s", "cebound:next>1,Cell>6"), (7, 6, 0))

    def test_acceptors(self) -> None:
        for acceptor, results in (("final", 1), ("any", 16), ("none", 0), ("inv:east", 12), ("inv:!east", 4),
                                  ("ruleapp:north", 12), ("formula:east&north", 9), ("formula:east || north", 15),
                                  ("formula:(!east)&north", 3), ("formula:!east&north", 7), ("formula:east->north", 13)):
            with self.subTest(acceptor):
                self.assertEqual(self.generate("grid.gps", "-a", acceptor), (16, 24, results))

    def test_enough_results_end_the_run(self) -> None:
        self.write("g.graft", GROWTH)
        for strategy in ("bfs", "dfs", "linear"):
            with self.subTest(strategy):
                self.assertEqual(self.generate("g.graft", "-s", strategy, "-a", "any", "-r", "3"), (3, 2, 3))
                self.assertEqual(self.generate("g.graft", "-s", strategy, "-a", "ruleapp:grow", "-r", "2"), (3, 2, 2))

    def test_properties_and_the_grammars_own_strategy(self) -> None:
        self.assertEqual(self.generate("-D", "explorationStrategy=linear any 0", "grid"), (7, 6, 7))
        self.assertEqual(self.generate("-D", "explorationStrategy=linear any 0", "grid", "-s", "bfs"), (16, 24, 16))
        self.write("other.properties", self.read("grid.gps/system.properties") + "explorationStrategy=bfs\\:1 none\n")
        self.assertEqual(self.generate("grid", "-P", "other"), (3, 2, 0))

    def test_results_are_saved_and_start_another_run(self) -> None:
        self.generate("-f", "end#", "grid.gps", "start", "-s", "linear")
        self.assertEqual(self.files("*.gst"), ["end6.gst"])
        self.assertEqual(self.generate("grid.gps", "-a", "any", "end6.gst"), (1, 0, 1))
        self.generate("grid.gps", "-s", "linear", "-a", "any", "-f", "all#.gst")
        self.assertEqual(self.generate("grid.gps", "all0.gst"), (16, 24, 1))

    def test_the_state_space_has_grooves_layout_and_marks(self) -> None:
        self.write("c.graft", COUNTER)
        self.generate("c.graft", "-D", "limit=1", "-o", "lts")
        self.assertEqual(self.edges("lts.gxl"), [(0, 0, "$start"), (0, 1, "up"), (1, 1, "$result"), (1, 1, "$final")])
        self.generate("c.graft", "-s", "bfs:1", "-ef", "o'todo'n", "-o", "lts")
        self.assertEqual(self.edges("lts.gxl"), [(0, 0, "$s0"), (0, 1, "up"), (1, 1, "$todo"), (1, 1, "$s1")])
        self.generate("c.graft", "-s", "bfs:1", "-o", "lts.aut")
        self.assertEqual(self.read("lts.aut"), "des (0, 3, 2)\n(0,$start,0)\n(0,up,1)\n(1,$open,1)\n")
        self.generate("grid", "-o", "#.dot")
        self.assertEqual(self.files("*.dot"), ["grid@start.dot"])

    def test_filters(self) -> None:
        self.generate("grid", "-o", "tree.gxl", "-ef", "", "-spanning")
        self.assertEqual(sorted(target for _, target, _ in self.edges("tree.gxl")), list(range(1, 16)))
        self.generate("-traces", "grid", "-o", "path.gxl", "-ef", "")
        sources, targets, labels = zip(*self.edges("path.gxl"))
        self.assertEqual((sources, sorted(labels)), ((0, *targets[:-1]), ["east"] * 3 + ["north"] * 3))
        self.generate("-traces", "grid", "-o", "path.aut", "-ef", "")
        self.assertTrue(self.read("path.aut").startswith("des (0, 6, 7)"))

    def test_a_linear_run_ends_on_a_cycle_however_long(self) -> None:
        self.write("c.graft", COUNTER + "rule wrap { c: Counter; c.n == limit; c.n := 0 }")
        self.assertEqual(self.generate("c.graft", "-s", "linear"), (6, 6, 0))
        self.assertEqual(self.generate("c.graft", "-s", "linear", "-D", "limit=11999"), (12000, 12000, 0))

    def test_a_linear_run_gets_past_a_loop(self) -> None:
        self.write("c.graft", "rule a_loop { c: Counter; c.n == 2; c.n := 2 }" + COUNTER)
        self.assertEqual(self.generate("c.graft", "-s", "linear")[::2], (6, 1))

    def test_a_long_run_that_never_returns_has_the_counts_of_its_search(self) -> None:
        self.write("c.graft", COUNTER + "condition late { c: Counter; c.n > 99999 }")
        self.write("d.graft", COUNTER)
        for strategy in ("linear", "random"):
            for model in ("c.graft", "d.graft"):
                question = (model, "-s", strategy, "-D", "limit=10500")
                self.assertEqual(self.generate(*question, "-f", "end.gst"), (10501, 10500, 1))
                self.assertIn("10500", self.read("end.gst"))
                self.assertEqual(self.generate(*question, "-a", "ruleapp:up")[2], 10500)

    def test_a_linear_run_leaves_states_with_other_steps_open(self) -> None:
        for strategy in ("linear", "random"):
            self.generate("grid", "-s", strategy, "-o", "walk.gxl", "-ef", "o")
            self.assertIn((0, 0, "$open"), self.edges("walk.gxl"))
            self.assertNotIn((6, 6, "$open"), self.edges("walk.gxl"))

    def test_a_linear_run_prints_within_recipes(self) -> None:
        self.write("c.graft", COUNTER.replace("rule up", 'rule up prints "{c.n},"') +
                   "recipe twice { up; up }\ncontrol { loop { twice } }")
        self.assertEqual(self.graft("generator", "-v", "0", "-s", "linear", "c.graft").stdout, "0,1,2,3,")

    def test_a_hunt_finds_results_far_from_the_start(self) -> None:
        switches = "; ".join(f":Switch {{ number = {number} }}" for number in range(40))
        self.write("s.graft", "type Switch { number: int, on: flag }\nrule turn(s: Switch) { not s.on; + s.on }\n"
                   f"condition most {{ count {{ :Switch {{ on }} }} == 30 }}\nstart {{ {switches} }}")
        question = ("s.graft", "-s", "hunt", "-a", "inv:most")
        self.assertEqual(self.generate(*question, "-r", "2", "-f", "r#.gst")[2], 2)
        self.assertEqual([self.read(file).count("flag:on") for file in self.files("r*.gst")], [30, 30])
        self.assertIn("needs -a inv:RULE", self.graft("generator", *question[:3], status=2).stderr)

    def test_a_seed_fixes_a_random_run(self) -> None:
        def path(seed: int) -> str:
            self.generate("grid", "-s", "random", "--seed", str(seed), "-o", "walk.aut")
            return self.read("walk.aut")

        self.assertEqual(path(1), path(1))
        self.assertGreater(len({path(seed) for seed in range(8)}), 1)

    def test_a_limit_is_no_success(self) -> None:
        self.write("c.graft", COUNTER)
        for strategy in ("bfs", "linear"):
            self.generate("c.graft", "-D", ENDLESS[1], "-s", strategy, "--max-states", "50", status=3)

    def test_rules_print(self) -> None:
        self.write("c.graft", COUNTER.replace("rule up", 'rule up prints "{c.n},"'))
        for strategy in ("bfs", "linear"):
            self.assertEqual(self.graft("generator", "-v", "0", "-s", strategy, "c.graft").stdout, "0,1,2,3,4,")

    def test_verbosity_and_log(self) -> None:
        self.assertEqual(self.graft("generator", "-v", "0", "grid", "-l", ".").stdout, "")
        [log] = self.files("grid@start-*.log")
        self.assertIn("States:       16\n", self.read(log))
        self.assertIn("    Final:        1\n", self.graft("generator", "grid", "-v", "2").stdout)

    def test_refusals(self) -> None:
        for flags, phrase in ((["-s", "ltlbounded:1;G true"], "not available"), (["-a", "cycle"], "only with each"),
                              (["-s", "widest"], "'widest'"), (["-s", "bfs:x"], "'x'"), (["-s", "uptorule:east"], "->"),
                              (["-a", "inv:eest"], "did you mean 'east'"), (["-a", "formula:(east"], "')'"),
                              (["-o", "x", "-ef", "q"], "'q'"), (["-o", "x.fsm"], ".fsm"), (["nowhere"], "nowhere")):
            with self.subTest(flags):
                self.refuses(["generator", "grid", *flags], phrase)


if __name__ == "__main__":
    unittest.main()

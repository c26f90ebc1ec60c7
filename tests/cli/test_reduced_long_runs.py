"""On seeded random grammars, reduction loses nothing when a search is saved and resumed, or shared among processes.

Such a search cannot look at its whole graph, so it has its own way to keep a step from being put off for ever.
"""
import random
import unittest
from typing import Any

from harness import FIRST_SEED, SEED_FACTOR
from long_runs import MpiTest

SEEDS = range(FIRST_SEED, FIRST_SEED + 24 * SEED_FACTOR)
SEEDS_PER_MPI_RUN = 8
COMPARE = ("compare", "model.graft", "--semantics", "narrow.graft,wide.graft")

TYPES = """
type Shared { x: int(0..2), y: int(0..2) }
type Process { id: int, at: int, v: int(0..2), items: Item* }
type Item
open pattern has_room(p: Process)
"""
PRIVATE = ("p.v := (p.v + 1) % 3", "p.v := 1", "p.v != 1", "has_room(p); p.v := p.v + 1", "")
SHARED = ("s.x := p.v", "s.x := 1", "s.x == 0", "p.v := s.x", "s.y < 2; s.y := s.y + 1", "s.y > 0; s.y := s.y - 1", "s.y != 1")
ON_ITEMS = ("not { p -items-> _ }; + p -items-> :Item", "p -items-> i: Item; - i")


def random_grammar(dice: random.Random) -> str:
    """Three processes with loops. They either share counters in a flat graph, or create nodes and never meet."""
    is_flat = dice.random() < 0.7
    effects = 2 * PRIVATE + (tuple(f"s: Shared; {effect}" for effect in SHARED) if is_flat else 2 * ON_ITEMS)
    lines = [TYPES]
    for process in range(3):
        length = dice.randint(2, 4)
        for number, at in enumerate([*range(length), dice.randrange(length)]):
            to = at + 1 if dice.random() < 0.7 else dice.randrange(length)
            lines.append(f"rule step{process}_{number}(p) by p {{ p: Process; p.id == {process}; p.at == {at}; p.at := {to}; "
                         f"{dice.choice(effects)} }}")
    for number in range(2):
        lines.append(f'error fault{number} "v = {{p.v}}" {dice.choice(("", "policy report", "when stuck"))} '
                     f"{{ p: Process; p.id == {dice.randrange(3)}; p.at == {dice.randint(2, 4)} }}")
    lines.append('outcome "{p.id} at {p.at}" { p: Process }')
    lines.append("start { :Shared { x = 0, y = 0 }; for i in 0..2 { :Process { id = i, at = 0, v = 0 } } }")
    return "\n".join(lines)


def findings(report: Any) -> dict[str, Any]:
    return {name: (result["complete"], {error["rule"]: sorted(error["messages"]) for error in result["errors"]},
                   sorted(result["outcomes"])) for name, result in report["results"].items()}


def states(report: Any) -> int:
    return min(result["states"] for result in report["results"].values())


class ReducedLongRuns(MpiTest):
    def test_breaks_and_processes_change_no_finding(self) -> None:
        self.write("narrow.graft", "pattern has_room(p: Process) { p.v < 1 }")
        self.write("wide.graft", "pattern has_room(p: Process) { p.v < 2 }")
        reduced = 0
        for seed in SEEDS:
            dice = random.Random(seed)
            grammar = random_grammar(dice)
            with self.subTest(seed=seed, grammar=grammar):
                self.write("model.graft", grammar)
                full = self.any_report(*COMPARE, "--without", "reduction")
                saved = f"saved{seed}"
                first_stop, second_stop = sorted(dice.randint(1, states(full) // 3 + 1) for _ in range(2))
                self.any_report(*COMPARE, "--checkpoint", saved, "--max-states", str(first_stop))
                going_on = (*COMPARE, "--resume", saved, "--threads", dice.choice("12"))
                self.any_report(*going_on, "--checkpoint", saved, "--max-states", str(second_stop))
                if seed % SEEDS_PER_MPI_RUN == 0:
                    resumed = self.shared(2, *going_on, status=1 if full["discrepancies"] else 0)
                else:
                    resumed = self.any_report(*going_on)
                self.assertEqual(findings(resumed), findings(full))
                reduced += states(resumed) < states(full)
        self.assertGreater(reduced, len(SEEDS) // 3)


if __name__ == "__main__":
    unittest.main()

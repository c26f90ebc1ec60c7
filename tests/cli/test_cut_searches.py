"""Cuts each command short in many places. Whatever it then says must be what the full run says."""
import json
import random
import subprocess
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from harness import FIRST_SEED, GRAFT, SECONDS, SEED_FACTOR, GraftTest

PLACES = 12
LTL = ("G !$dead", "G F a", "F G !b", "G (a -> F b)", "F $dead", "a U c", "G (c -> O b)")
CTL = ("AG EF a", "EF $dead", "AF b", "EG !c", "AG (a -> EX b)", "E[!a U $error]", "AX AX !$dead")
RELATIONS = ("strong", "branching", "divergence-branching", "weak", "trace", "weak-trace", "failures")

Claims = Iterator[tuple[Any, ...]]


def random_model(dice: random.Random) -> str:
    """A token on a random graph. The semantics `wary` bars some of its steps."""
    text = "type Token { at: int }\nopen pattern may(t: Token) { t.at >= 0 }\nstart { :Token { at = 0 } }\n"
    for action in "abc":
        ways = " or ".join(f"t.at == {place}" for place in dice.sample(range(PLACES), 6) + [0] * (action == "a"))
        step = f"(t.at * {dice.randrange(1, PLACES)} + {dice.randrange(1, PLACES)}) % {PLACES}"
        text += f"rule {action} {{ t: Token; {ways}; {'may(t); ' * (action == 'b')}t.at := {step} }}\n"
    text += f"error trap {{ t: Token; t.at == {dice.randrange(1, PLACES)} }}\n"
    return text + "error deadlock when stuck {}\n"


def claims_of_explore(report: Any) -> Claims:
    for error in report["errors"]:
        yield "error", error["rule"]
    if report["complete"]:
        yield "counts", report["states"], report["transitions"], len(report["errors"])


def claims_of_compare(report: Any) -> Claims:
    if report["verdict"] != "unknown":
        yield "verdict", report["verdict"]
    for found in report["discrepancies"]:
        yield from (("never", found["rule"], name) for name in found["not_under"])
    for pair in report.get("behaviour", []):
        if pair["included"] is not None:
            yield "included", pair["left"], pair["right"], pair["included"]
    for name, run in report["results"].items():
        yield from ((name, *claim) for claim in claims_of_explore(run))


def claims_of_check(report: Any) -> Claims:
    return ((index, one["holds"]) for index, one in enumerate(report["properties"]) if one["holds"] is not None)


def claims_of_equiv(report: Any) -> Claims:
    return (item for item in report.get("results", {"": report.get("equivalent")}).items() if item[1] is not None)


def claims_of_reduce(report: Any) -> Claims:
    if report["states"] is not None:
        yield report["states"], report["transitions"]


def claims_of_ports(report: Any) -> Claims:
    if report["verdict"] == "proved":
        yield ("proved",)
    yield from claims_of_explore(report["fallback"]) if "fallback" in report else ()


CLAIMS: dict[str, Callable[[Any], Claims]] = {
    "explore": claims_of_explore, "compare": claims_of_compare, "check": claims_of_check, "equiv": claims_of_equiv,
    "reduce": claims_of_reduce, "ports": claims_of_ports}


class CutSearches(GraftTest):
    def outcome(self, *arguments: str) -> tuple[int, set[tuple[Any, ...]]]:
        run = subprocess.run([GRAFT, *arguments, "--json"], cwd=self.folder, capture_output=True, encoding="utf-8",
                             timeout=SECONDS, check=False)
        self.assertIn(run.returncode, (0, 1, 3), f"{arguments}\n{run.stderr}")
        return run.returncode, set(CLAIMS[arguments[0]](json.loads(run.stdout)))

    def cut(self, dice: random.Random, most_states: int, *arguments: str) -> int:
        """Returns how many cuts left no verdict."""
        status, truths = self.outcome(*arguments)
        cuts = [("--max-states", dice.randint(1, most_states)) for _ in range(3)]
        cuts += [("--max-depth", dice.randrange(6)) for _ in range(0 if arguments[0] == "ports" else 2)]
        unknown = 0
        for option, value in cuts:
            with self.subTest(" ".join((*arguments, option, str(value)))):
                cut_status, claims = self.outcome(*arguments, option, str(value))
                self.assertIn(cut_status, (status, 3))
                if arguments[0] == "check" and status == 1:
                    # Once an error has cut a run short, check no longer says of every such property that it holds.
                    decided = {index for index, _ in truths}
                    claims = {(index, holds) for index, holds in claims if index in decided or not holds}
                self.assertLessEqual(claims, truths)
                unknown += cut_status == 3
        return unknown

    def test_random_grammars(self) -> None:
        unknown = 0
        for seed in range(FIRST_SEED, FIRST_SEED + 4 * SEED_FACTOR):
            dice = random.Random(seed)
            model = self.write(f"m{seed}.graft", random_model(dice))
            self.write("bold.graft", "module bold")
            self.write("wary.graft", f"pattern may(t: Token) {{ t.at != {dice.randrange(PLACES)} }}")
            both = ("--semantics", "bold.graft,wary.graft")
            formulas = [word for option, texts in (("--ltl", LTL), ("--ctl", CTL)) for text in texts
                        for word in (option, text)]
            fairness = dice.choice(((), ("--weak-fair", "a,b"), ("--strong-fair", "c")))
            under = ("--under", dice.choice(RELATIONS), "--hide", "c")
            for command in (("explore", model), ("compare", model, *both), ("compare", model, *both, "--behaviour"),
                            ("check", model, *formulas, *fairness), ("equiv", model, model, *both, *under),
                            ("reduce", model, *under)):
                unknown += self.cut(dice, PLACES, *command)
        self.assertGreater(unknown, 0)

    def test_the_shipped_languages(self) -> None:
        dice = random.Random(FIRST_SEED)
        for most_states, *command in SEED_FACTOR * (
                (30, "explore", "examples/interaction/poller.is", "--stuck"),
                (30, "ports", "examples/interaction/round_table.is", "--fallback"),
                (8, "check", "examples/nets/mutex.pnml", "--ctl", "AG EF $start", "--ltl", "G !$dead"),
                (60, "check", "examples/promela/peterson.pml"),
                (300, "equiv", "examples/pi/handover_stuck.pi", "--under", "weak-ground")):
            self.cut(dice, most_states, *command)


if __name__ == "__main__":
    unittest.main()

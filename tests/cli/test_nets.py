"""Place/transition nets: against a naive token game, and PNML as tools write it."""
import random
import unittest
from collections import Counter
from dataclasses import dataclass

from harness import GraftTest

MUTEX = "examples/nets/mutex.pnml"
PRODUCER = "examples/nets/producer.pnml"
PTNET = "http://www.pnml.org/version-2009/grammar/ptnet"

Marking = tuple[int, ...]


def document(body: str, kind: str = PTNET) -> str:
    return f'<pnml>\n<net id="n" type="{kind}"><page id="g">\n{body}\n</page></net></pnml>'


def place(name: str, tokens: object) -> str:
    return f'<place id="{name}"><initialMarking><text>{tokens}</text></initialMarking></place>'


def arc(source: str, target: str, weight: object = 1) -> str:
    return f'<arc source="{source}" target="{target}"><inscription><text>{weight}</text></inscription></arc>'


@dataclass
class Net:
    start: Marking
    transitions: dict[str, tuple[Marking, Marking]]

    def pnml(self) -> str:
        parts = [place(f"p{index}", tokens) for index, tokens in enumerate(self.start)]
        for name, (takes, gives) in self.transitions.items():
            parts.append(f'<transition id="{name}"/>')
            parts += [arc(f"p{index}", name, weight) for index, weight in enumerate(takes) if weight]
            parts += [arc(name, f"p{index}", weight) for index, weight in enumerate(gives) if weight]
        return document("\n".join(parts))

    def successors(self, marking: Marking) -> dict[str, Marking]:
        return {name: tuple(held - taken + given for held, taken, given in zip(marking, takes, gives))
                for name, (takes, gives) in self.transitions.items()
                if all(held >= taken for held, taken in zip(marking, takes))}

    def reachable(self, limit: int) -> set[Marking]:
        seen, queue = {self.start}, [self.start]
        while queue and len(seen) < limit:
            fresh = set(self.successors(queue.pop()).values()) - seen
            seen |= fresh
            queue += fresh
        return seen

    def run(self, trace: list[dict[str, str]]) -> list[Marking]:
        markings = [self.start]
        for step in trace:
            markings.append(self.successors(markings[-1])[step["label"]])
        return markings


def random_net(seed: int) -> Net:
    rng = random.Random(seed)
    places = rng.randint(2, 5)

    def vector(choices: list[int]) -> Marking:
        return tuple(rng.choice(choices) for _ in range(places))

    return Net(vector([0, 1, 2, 4]),
               {f"t{index}": (vector([0, 0, 1, 1, 2]), vector([0, 0, 0, 1, 2])) for index in range(rng.randint(2, 5))})


class Nets(GraftTest):
    def test_random_nets_play_the_token_game(self) -> None:
        kinds: Counter[str] = Counter()
        for seed in range(60):
            net = random_net(seed)
            markings = net.reachable(3000)
            dead = [marking for marking in markings if not net.successors(marking)]
            is_bounded = len(markings) < 3000
            kinds["unbounded" if not is_bounded else "dead" if dead else "live"] += 1
            with self.subTest(seed=seed):
                extra = [[], ["--without", "all"], ["--symmetry"]][seed % 2 if is_bounded else seed % 3]
                report = self.report("explore", self.write("n.pnml", net.pnml()), "--timeout", "20", *extra,
                                     status=int(bool(dead) or not is_bounded))
                runs = {error["rule"]: net.run(error["trace"]) for error in report["errors"]}
                if not is_bounded:
                    *earlier, last = runs["unbounded"]
                    self.assertTrue(any(old != last and all(map(int.__le__, old, last)) for old in earlier))
                    self.assertEqual((report["stop_reason"], "bounds" in report), ("unbounded", False))
                    continue
                self.assertEqual((report["states"], report["transitions"], report["error_states"]),
                                 (len(markings), sum(len(net.successors(marking)) for marking in markings), len(dead)))
                self.assertEqual(report["bounds"], {f"p{i}": max(held) for i, held in enumerate(zip(*markings))})
                self.assertEqual(report["max_tokens"], max(map(max, markings)))
                self.assertEqual([run[-1] in dead for run in runs.values()], [True] if dead else [])
        self.assertGreater(min(kinds[kind] for kind in ("unbounded", "dead", "live")), 1, kinds)

    def test_a_pump_is_found_behind_a_long_prefix(self) -> None:
        net = Net((700, 0, 0), {"count": ((1, 0, 0), (0, 1, 0)), "pump": ((0, 700, 0), (0, 700, 1))})
        (error,) = self.report("explore", self.write("n.pnml", net.pnml()), "--timeout", "20", status=1)["errors"]
        self.assertIn("adds p2", error["message"])

    def test_a_limit_lets_the_search_go_on_after_a_pump(self) -> None:
        report = self.report("explore", PRODUCER, "--max-states", "500", "--out", "r.json", status=1)
        self.assertEqual((report["states"], [error["rule"] for error in report["errors"]]), (500, ["unbounded"]))
        self.assertIn("Replayed 2 steps", self.graft("simulate", PRODUCER, "--replay", "r.json", status=1).stdout)

    def test_other_firing_rules_have_no_pumps(self) -> None:
        self.write("full.graft", "import nets\nforbidden full policy remove { p: Place; p.tokens > 9 }")
        self.assertEqual(self.report("explore", PRODUCER, "--with", "full.graft")["max_tokens"], 9)

    def test_other_commands_stop_on_an_unbounded_net(self) -> None:
        self.assertIn("infinitely many", self.graft("reduce", PRODUCER, "--under", "strong", status=3).stdout)

    def test_tokens_do_not_wrap(self) -> None:
        net = Net((10**18, 10, 0), {"t": ((0, 1, 0), (10**9, 0, 10**9))})
        report = self.report("explore", self.write("n.pnml", net.pnml()), status=1)
        self.assertEqual(report["bounds"], {"p0": 10**18 + 10**10, "p1": 10, "p2": 10**10})

    def test_options(self) -> None:
        self.assertEqual(self.counts(MUTEX), (8, 14))
        self.assertEqual(self.counts(MUTEX, "--symmetry"), (5, 9))
        self.assertEqual(self.counts(MUTEX, "--set", "lock=2"), (9, 18))
        self.refuses(["explore", MUTEX, "--set", "lokc=2"], "did you mean 'lock'")
        self.refuses(["explore", MUTEX, "--set", "lock=-1"], "N from 0")
        for converted in ("m.graft", "m.gps", "m.gst"):
            self.graft("convert", MUTEX, "--out", converted)
            report = self.report("explore", converted, *(["--semantics", "nets"] * (converted == "m.gst")))
            self.assertEqual((report["states"], report["actions"]["fire"]), (8, 14))

    def test_atoms(self) -> None:
        self.write("n.pnml", document(
            place("p-1", 2) + '<place id="q"><name><text>done</text></name></place>' + arc("p-1", "t") + arc("t", "q") +
            '<transition id="t"><name><text>work</text></name></transition>'))
        for formula, holds in (("G {p-1 + done == 2}", True), ("G {p-1-q >= 0}", False), ('G ("p-1" <-> work)', True),
                               ("G t", False), ("!q & X G done", True)):
            with self.subTest(formula):
                self.report("check", "n.pnml", "--ltl", formula, "--weak-fair", "work", status=int(not holds))
        self.report("check", MUTEX, "--ltl", "G (crit1 -> !crit2) & F crit1", "--symmetry", status=1)
        self.refuses(["check", MUTEX, "--ltl", "G crti1"], "did you mean 'crit1'")
        self.refuses(["check", MUTEX, "--ltl", "G (crit1 + crti2 <= 1)"], "1:12", "did you mean 'crit2'")
        self.refuses(["check", MUTEX, "--ltl", "G {crit1 + <= 1}"], "no comparison")

    def test_pnml_as_tools_write_it(self) -> None:
        depth = 50_000
        text = document(
            '<arc source="r0" target="u"><arctype><text>normal</text></arctype></arc>' + arc("p", "t", " 2\n") +
            '<page id="h">' * depth + '<place id="p"><name><text>réservé</text></name><toolspecific><place id="p"/>'
            '</toolspecific><initialMarking><graphics/><text>\n 7 </text></initialMarking></place>' + "</page>" * depth +
            "".join(f'<referencePlace id="r{i}" ref="r{i + 1}"/>' for i in range(depth)) +
            f'<referencePlace id="r{depth}" ref="p"/><referenceTransition id="u" ref="t"/><transition id="t"/>')
        for name, data in (("bom.pnml", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()),
                           ("latin.PNML", b'<?xml version="1.0" encoding="ISO-8859-1"?>' + text.encode("latin-1"))):
            (self.folder / name).write_bytes(data)
            self.assertIn("2  t: 3*réservé -> nothing\nNo transition is enabled.\nMarking: réservé\n",
                          self.graft("explore", name, status=1).stdout)

    def test_start_picks_one_of_several_nets(self) -> None:
        self.write("n.pnml", f'<pnml><net id="a" type="{PTNET}"/><net id="b" type="{PTNET}">{place("p", 3)}</net></pnml>')
        self.refuses(["explore", "n.pnml"], "--start picks one of: a, b")
        self.assertEqual(self.report("explore", "n.pnml", "--start", "b", status=1)["bounds"], {"p": 3})

    def test_what_is_refused(self) -> None:
        for body, cause in (
            ('<arc source="p" target="t"><type value="inhibitor"/></arc>', "inhibitor arcs"),
            ('<arc source="p" target="t" type="read"/>', "read arcs"),
            ('<arc source="p" target="t"><arctype><text>reset</text></arctype></arc>', "reset arcs"),
            ('<arc source="p" target="t" weight="2"/>', "attribute 'weight'"),
            ('<place id="q"><capacity><text>1</text></capacity></place>', "<capacity> in <place>"),
            ('<place id="q"><hlinitialMarking/></place>', "coloured"),
            ('<place id="q"><initialMarking>3</initialMarking></place>', "must stand in a <text>"),
            ('<place id="q"><initialMarking><value>3</value></initialMarking></place>', "<value>"),
            (place("q", "1.5"), "whole number"), (place("q", 2**64), "whole number"), (arc("p", "t", 0), "from 1"),
            (arc("p", "t", 10**9) + arc("p", "t"), "together"),
            (arc("p", "p"), "joins two places"), (arc("p", "u"), "'u' is no place"), (place("t", 1), "already used"),
            ('<referencePlace id="r" ref="s"/><referencePlace id="s" ref="r"/>', "circle"),
            ('<referencePlace id="r" ref="t"/>', "refers to a <transition>"), ("<place/>", "has no id"),
            ("<place id=q/>", "malformed XML"),
        ):
            with self.subTest(cause):
                self.write("n.pnml", document(f'<place id="p"/><transition id="t"/>\n{body}'))
                self.refuses(["explore", "n.pnml"], "n.pnml:4:", cause)
        for kind, cause in ((PTNET.replace("ptnet", "symmetricnet"), "coloured nets"), ("timed", "type 'timed'")):
            self.refuses(["explore", self.write("n.pnml", document("", kind))], "n.pnml:2:1", cause)


if __name__ == "__main__":
    unittest.main()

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
            ('<arc source="t" target="p"><type value="inhibitor"/></arc>', "must lead from a place"),
            ('<arc source="p" target="t" type="transfer"/>', "transfer arcs"),
            ('<arc source="p" target="t" colour="2"/>', "attribute 'colour'"),
            ('<arc source="p" target="t" inscription="[1,3]"/>', "timed nets"),
            ('<place id="q" invariant="&lt;= 3"/>', "timed nets"),
            ('<place id="q" initialMarking="2"><capacity><text>1</text></capacity></place>', "the capacity 1"),
            ('<place id="q" initialMarking="2"><initialMarking><text>1</text></initialMarking></place>', "a second"),
            ('<transition id="u"><delay/></transition>', "<delay> in <transition>"),
            ('<transition id="u" guard="x &gt; 1"/>', "guards"), ('<transition id="u" priority="2"/>', "priorities"),
            ('<page id="t"><net/></page>', "subprocess"),
            ('<place id="q"><hlinitialMarking/></place>', "coloured"),
            (place("q", "Default,1,Red,2"), "'Default' and 'Red'"),
            ('<place id="q"><initialMarking><token>3</token></initialMarking></place>', "<token>"),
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


@dataclass
class ExtendedNet(Net):
    inhibits: dict[str, dict[int, int]]
    resets: dict[str, set[int]]
    capacities: dict[int, int]
    priorities: dict[str, int]

    def pnml(self) -> str:
        text = super().pnml()
        for index, capacity in self.capacities.items():
            text = text.replace(f'"p{index}"><init', f'"p{index}"><capacity><value>{capacity}</value></capacity><init')
        for name, priority in self.priorities.items():
            text = text.replace(f'<transition id="{name}"/>', f'<transition id="{name}"><timed><value>false</value></timed>'
                                f'<priority><value>{priority}</value></priority></transition>')
        arcs = [f'<arc source="p{index}" target="{name}" type="inhibitor" weight="{weight}"/>'
                for name, limits in self.inhibits.items() for index, weight in limits.items()]
        arcs += [f'<arc source="p{index}" target="{name}"><arctype><text>reset</text></arctype></arc>'
                 for name, places in self.resets.items() for index in places]
        return text.replace("</page>", "".join(arcs) + "</page>")

    def successors(self, marking: Marking) -> dict[str, Marking]:
        found = {}
        for name, plain in super().successors(marking).items():
            after = tuple(self.transitions[name][1][i] if i in self.resets[name] else held for i, held in enumerate(plain))
            if (all(marking[i] < weight for i, weight in self.inhibits[name].items())
                    and all(after[i] <= capacity for i, capacity in self.capacities.items())):
                found[name] = after
        highest = max((self.priorities[name] for name in found), default=0)
        return {name: after for name, after in found.items() if self.priorities[name] == highest}


def random_extended_net(seed: int) -> ExtendedNet:
    rng = random.Random(seed)
    net = random_net(seed)

    def some_places() -> list[int]:
        return [index for index in range(len(net.start)) if rng.random() < 0.15]

    return ExtendedNet(net.start, net.transitions,
                       {name: {index: rng.randint(2, 9) for index in some_places()} for name in net.transitions},
                       {name: set(some_places()) for name in net.transitions},
                       {index: rng.randint(4, 9) for index in some_places()},
                       {name: rng.randint(1, 2) if seed % 4 == 0 else 1 for name in net.transitions})


class ExtendedNets(GraftTest):
    def test_random_nets_play_the_token_game_and_no_bounded_one_is_called_unbounded(self) -> None:
        kinds: Counter[str] = Counter()
        for seed in range(90):
            net = random_extended_net(seed)
            markings = net.reachable(600)
            with self.subTest(seed=seed):
                report = self.any_report("explore", self.write("n.pnml", net.pnml()), "--max-states", "1000")
                pump = next((error for error in report["errors"] if error["rule"] == "unbounded"), None)
                kinds["bounded" if len(markings) < 600 else "pump" if pump else "open"] += 1
                if len(markings) < 600:
                    self.assertEqual(
                        (report["states"], report["transitions"], report["error_states"], pump),
                        (len(markings), sum(len(net.successors(marking)) for marking in markings),
                         sum(not net.successors(marking) for marking in markings), None))
                elif pump:
                    first = int(pump["message"].split()[1]) - 1
                    net.run(pump["trace"] + pump["trace"][first:] * 20)
        self.assertGreater(min(kinds["bounded"], kinds["pump"]), 3, kinds)

    def test_no_net_with_a_deadlock_is_proved_free_of_one(self) -> None:
        proofs = 0
        for seed in range(120):
            net = (random_extended_net if seed % 2 else random_net)(seed)
            report = self.any_report("check", self.write("n.pnml", net.pnml()), "--max-states", "5")
            if "structural_proof" in report:
                proofs += 1
                markings = net.reachable(600)
                self.assertTrue(all(map(net.successors, markings)), seed)
                self.assertFalse(report["structural_proof"]["bounded"] and len(markings) >= 600, seed)
        self.assertGreater(proofs, 5)

    def test_a_huge_net_is_proved_free_of_deadlock(self) -> None:
        huge = [MUTEX, "--set", "idle1=1000000000", "--set", "idle2=1000000000", "--max-states", "2000"]
        report = self.report("check", *huge)
        self.assertEqual((report["holds"], report["structural_proof"]["bounded"]), (True, True))
        self.report("check", *huge, "--without", "reduction", "--without", "hunting", status=3)
        self.assertIn("never overflow", self.graft("check", PRODUCER).stdout)

    def test_a_proof_of_no_deadlock_hides_no_other_error(self) -> None:
        counter = "rule up { c: C; c.n := c.n + 1 }\nerror deadlock when stuck {}\nstart { :C { n = 0 } }\n"
        for rest, error in (("type C { n: int(0..900) }", "type"), ("type C { n: int }\nerror big { c: C; c.n > 900 }", "big"),
                            ("type C { n: int }\nrule odd { c: C; 1 / (900 - c.n) == 5 }", "arithmetic")):
            report = self.report("check", self.write("c.graft", counter + rest), status=1)
            self.assertEqual([found["rule"] for found in report["errors"]], [error])

    def test_an_inhibited_transition_is_not_enabled_in_a_formula(self) -> None:
        self.write("n.pnml", document(place("p", 0) + '<transition id="put"/><transition id="get"/>' + arc("put", "p") +
                                      arc("p", "get") + '<inhibitorArc source="p" target="put" weight="2"/>'))
        for extra in ([], ["--symmetry"]):
            self.report("check", "n.pnml", "--ltl", "G (put <-> p < 2)", *extra)
        self.graft("convert", "n.pnml", "--out", "n.gst", "--out", "n.graft")
        self.assertEqual([self.counts("n.gst", "--semantics", "nets"), self.counts("n.graft")], [(3, 4)] * 2)

    def test_a_read_arc_takes_nothing(self) -> None:
        self.write("n.pnml", document(place("p", 3) + '<transition id="t"/>' + arc("p", "t") +
                                      '<arc source="p" target="t" type="read" weight="2"/>'))
        self.assertEqual(self.counts("n.pnml", status=1), (3, 2))

    def test_only_a_final_marking_is_a_proper_end(self) -> None:
        steps = '<transition id="t"/>' + arc("p", "t") + arc("t", "q") + place("p", 1) + place("r", 0)
        listed = ('<place id="q"/><finalmarkings><marking><place idref="q"><text>5</text></place></marking><marking>'
                  '<place idref="q"><text>1</text></place><place idref="p"><text>0</text></place></marking></finalmarkings>')
        for final in (listed, '<place id="q"><finalMarking><text>1</text></finalMarking></place>'):
            self.write("n.pnml", document(steps + final))
            for change, status in (("p=1", 0), ("p=2", 1), ("r=1", 1), ("p=0", 1)):
                self.report("explore", "n.pnml", "--set", change, status=status)

    def test_pipe_fires_immediate_transitions_first(self) -> None:
        def transition(name: str, timed: str) -> str:
            return (f'<transition id="{name}"><rate><value>1.0</value></rate><timed><value>{timed}</value></timed>'
                    f'</transition><arc source="p" target="{name}"><inscription><value>Default,1,Red,0</value>'
                    '</inscription><arcpath id="0"/><arcpath id="1"/><type value="normal"/></arc>')

        self.write("n.pnml", document('<token id="Default"/><labels><text>note</text></labels>' + place("p", "Default,2") +
                                      transition("slow", "true") + transition("now", "false"), "P/T net"))
        (error,) = self.report("explore", "n.pnml", status=1)["errors"]
        self.assertEqual(([step["label"] for step in error["trace"]], self.counts("n.pnml", status=1)), (["now"] * 2, (3, 2)))

    def test_an_untimed_net_of_tapaal(self) -> None:
        self.write("n.tapn", '<pnml><constant name="W" value="2"/><net active="false" id="off" type="P/T net"/>'
                   '<net active="true" id="n" type="P/T net"><place id="a" initialMarking="6" invariant="&lt; inf" positionX="1"/>'
                   '<place id="b" initialMarking="0"/><transition id="t" angle="0" priority="0" urgent="false"/>'
                   '<arc source="a" target="t" type="timed" inscription="[0,inf)" weight="W"/>'
                   '<arc source="t" target="b" type="normal" inscription="1" weight="3"/>'
                   '<arc source="b" target="t" type="tapnInhibitor" inscription="[0,inf)" weight="4"/></net><k-bound bound="3"/></pnml>')
        self.assertEqual(self.report("explore", "n.tapn", status=1)["bounds"], {"a": 6, "b": 6})

    def test_names_are_the_labels_that_are_compared_and_written(self) -> None:
        def chain(file: str, *transitions: str) -> str:
            return self.write(file, document(place("p0", 1) + "".join(
                f'<transition id="t{i}">{body}</transition><place id="p{i + 1}"/>' + arc(f"p{i}", f"t{i}") +
                arc(f"t{i}", f"p{i + 1}") for i, body in enumerate(transitions))))

        pay, ask = "<name><text>pay</text></name>", "<name><text>ask</text></name>"
        skip = ask + '<toolspecific tool="ProM" activity="$invisible$"/>'
        one = chain("one.pnml", pay)
        self.report("equiv", one, chain("other.pnml", ask), "--under", "strong", status=1)
        self.report("equiv", one, chain("two.pnml", ask, pay), "--under", "weak", "--hide", "ask")
        self.report("equiv", one, "other.pnml", "--under", "strong", "--observe", "rules")
        self.report("equiv", one, chain("skips.pnml", skip, pay), "--under", "weak")
        self.report("explore", "skips.pnml", "--out", "own.aut", status=1)
        self.report("equiv", "skips.pnml", "own.aut", "--under", "strong")
        self.refuses(["equiv", one, "other.pnml", "--under", "strong", "--symmetry"], "--symmetry forgets")


if __name__ == "__main__":
    unittest.main()

"""Promela models as their users meet them. Each number of states is also Spin's."""
import unittest
from typing import Any

from harness import GraftTest

PETERSON, LOCK, PIPELINE = (f"examples/promela/{name}.pml" for name in ("peterson", "lock", "pipeline"))
LISTENER = "chan c = [0] of { bit }; byte x; active proctype R() { end: do :: c?_ od } "
SENDER = "chan c = [2] of { bit }; init { c!1; c!1; end: false } "
FACTORIAL = """
proctype Factorial(byte n; chan result) {
    chan below = [1] of { int }; int rest
    if
    :: n == 0 -> result!1
    :: else -> run Factorial(n - 1, below); below?rest; result!n * rest
    fi
}
init { chan answer = [1] of { int }; int n; run Factorial(3, answer); answer?n; assert(n == 6) }
"""


class PromelaTest(GraftTest):
    def model(self, text: str) -> str:
        return self.write("m.pml", text + "\n")

    def errors(self, text: str) -> dict[str, Any]:
        return {error["rule"]: error for error in self.report("explore", self.model(text), status=1)["errors"]}

    def holds(self, *arguments: str, holds: bool) -> None:
        self.assertEqual(self.report("check", *arguments, status=0 if holds else 1)["holds"], holds)


class Steps(PromelaTest):
    def test_the_numbers_of_states(self) -> None:
        for text, states in [
            ("active [2] proctype P() { skip }", 7),
            ("bit x; init { { do :: x = 1 - x od } }", 3),
            ("init { goto a; a: skip }", 3),
            ("byte x; init { if :: skip; skip; skip :: skip; skip; skip fi; x = 2 }", 6),
            ("init { byte i; select (i : 0 .. 3) }", 6),
            ("inline f() { select (i : 0 .. 3) } init { byte i; f() }", 13),
            ("inline f(v) { byte t = v; again: if :: t > 0 -> t--; goto again :: else fi } init { f(1); f(2) }", 12),
            ("inline twice(v) { return 2 * v } init { byte x; x = twice(4); assert(x == 8) }", 4),
            ("mtype:fruit = { fig, pear }; mtype = { on }; init { assert(fig == 2 && on == 1) }", 3),
            ("typedef T { byte a[2] }; chan c = [2] of { T }; init { T t; t.a[1] = 3; c!t; c!t; "
             "for (t in c) { assert(t.a[1] == 3) } }", 17),
            ("typedef T { byte a; bit b }; proctype P(T t) { assert(t.a == 3 && t.b) } "
             "init { T t; t.a = 3; t.b = 1; run P(t) }", 7),
            ("byte a[2], i, j = 1; init { atomic { a[i] = 1; a[j] = 2; a[j - 1]++; assert(a[0] == 2 && a[1] == 2) } }", 3),
            ("short s = -32768; unsigned u : 3; init { s--; u--; s = s * 3; assert(s == 32765 && u == 7) }", 6),
            ("short n; init { d_step { do :: n < 1000 -> n++ :: else -> break od; skip }; assert(n == 1000) }", 4),
            ("proctype P() { do :: break :: skip -> skip od } init { atomic { run P(); run P() } }", 15),
            (LISTENER + "active proctype S() { atomic { x = 1; if :: c!1 fi }; x = 2 }", 5),
            (LISTENER + "active proctype S() { do :: atomic { x = 1; c!1; break } od; x = 2 }", 5),
            (LISTENER + "active proctype S() { atomic { x = 1; { c!1 } }; x = 2 }", 4),
            (FACTORIAL, 43),
            ("hidden byte t; byte a; init { do :: atomic { t = a; a = (t + 1) % 3 } :: d_step { t = 7 } od }", 3),
            ("typedef R { byte a = 1 }; R r[2] = 255; byte n; init { n[0] == 0 --> assert(r[1].a == 1) /* /* */ */ }", 4),
        ]:
            with self.subTest(text=text):
                self.assertEqual(self.counts(self.model(text))[0], states)

    def test_a_long_chain_of_operators_is_no_nesting(self) -> None:
        chain = " || ".join(f"x == {number}" for number in range(500))
        self.assertEqual(self.counts(self.model(f"short x = 499; init {{ {chain} }}"))[0], 3)

    def test_each_failure_is_reported_with_its_cause(self) -> None:
        for text, rule, cause in [
            ("byte x; init { atomic { x = 1; assert(x == 0); x = 0 } }", "assertion", "assert(x == 0) fails"),
            ("byte a[2], i = 2; init { a[i] == 0 }", "assertion", "an index of a[] is not in 0..1"),
            ("byte x; init { x = 1 / x }", "runtime_error", "division by zero"),
            ("init { d_step { skip; false } }", "runtime_error", "d_step blocks"),
            ("chan c; init { c!1 }", "runtime_error", "not initialised"),
            ("chan c = [1] of { bit }; init { c!1, 1 }", "runtime_error", "number of fields"),
            ("chan c; proctype P() { chan d = [1] of { bit }; c = d } init { run P(); _nr_pr == 1; c!1 }",
             "runtime_error", "does not exist any more"),
            ("proctype P() { end: false } init { do :: run P() od }", "runtime_error", "more than 255 processes"),
            ("bit x; init { atomic { do :: x = 1 - x od } }", "divergence", "for ever"),
            ("bit x; active proctype P() provided (x) { skip }", "invalid_end", "P[0] waits"),
            ("init { set_priority(0, 0) }", "runtime_error", "not in 1..255"),
            ("init { enabled(_pid) }", "runtime_error", "enabled itself"),
            ("bit x; active D_proctype P() { if :: x :: else fi; if :: !x :: skip fi }", "runtime_error", "more than one"),
            (SENDER + "trace { do :: c!1; c!0 od }", "assertion", "does not allow c!1"),
            (SENDER + "trace { c!1; c!1; c!0 }", "invalid_end", "the trace block waits at m.pml:1"),
            (SENDER + "trace { do :: c!1 :: c!_ od }", "runtime_error", "more than one way"),
            (SENDER + "notrace { c!1; c!1 }", "assertion", "completes the notrace block"),
            ("bit x; init { x }", "invalid_end", "init[0] waits at m.pml:1: x"),
        ]:
            with self.subTest(text=text):
                self.assertEqual(list(self.errors(text)), [rule])
                self.assertIn(cause, self.graft("explore", "m.pml", status=1).stdout)

    def test_a_higher_priority_interrupts_an_atomic_sequence_but_no_d_step(self) -> None:
        text = "byte x; active proctype L() {{ {} {{ x = 1; x = 2 }} }} active proctype H() priority 2 {{ x; assert(x == 2) }}"
        self.counts(self.model(text.format("d_step")))
        self.assertEqual(list(self.errors(text.format("atomic"))), ["assertion"])

    def test_a_hidden_variable_that_a_later_step_reads_is_kept(self) -> None:
        self.counts(self.model("hidden byte t; init { t = 1; assert(t == 1) }"))
        self.holds(self.model("hidden byte t; init { t = 1 } ltl { <> (t == 1) }"), holds=True)

    def test_eval_of_a_record_matches_all_its_fields(self) -> None:
        self.counts(self.model("typedef K { byte a, b }; chan c = [1] of { K }; "
                               "init { K k; c!k; assert(c?[eval(k)]); k.b = 1; assert(!c?[eval(k)]) }"))

    def test_what_c_would_not_evaluate_does_not_fail(self) -> None:
        self.counts(self.model("byte a[2], i; init { select (i : 0 .. 3); i > 1 || a[i] == 0; "
                               "assert(i == 0 || a[3 / i % 2] == 0) }"))

    def test_a_trace_shows_process_line_statement_and_changes(self) -> None:
        model = self.model("""mtype = { ping }; chan c = [0] of { mtype }, log = [2] of { mtype, byte }
            active proctype A() { c!ping }
            active proctype B() { mtype m; byte n = 65
                c?m; log!m, 7; printf("%e {%c} %d%%\\n", m, n, n + 1); assert(false) }""")
        trace = " ".join(self.graft("explore", model, status=1).stdout.split())
        self.assertIn('1 A[0] m.pml:2 c!ping B[1] m.pml:4 c?m {m = ping} 2 B[1] m.pml:4 log!m, 7 {log = [ping,7]}', trace)
        self.assertIn('prints "ping {A} 66%\\n"', trace)


class Claims(PromelaTest):
    def test_formulas_use_macros_labels_channels_and_the_past(self) -> None:
        self.holds(PIPELINE, "--ltl", "G len(link[N]) <= 2 & F nempty(link[N])", holds=True)
        self.holds(PIPELINE, "--ltl", "G Stage[1]:n < 20", holds=False)
        self.holds(PETERSON, "--ltl", "G (critical -> Y O flag[0] | Y O flag[1])", holds=True)
        self.holds(PETERSON, "--ctl", "AG EF User[1]@critical", holds=True)
        self.holds(self.model("byte x; init { x = 1; x = 2 } ltl { X (x == 1) && [] (x == 2 -> O (x == 1)) }"), holds=True)
        self.refuses(["check", PETERSON, "--ltl", "G insid"], "did you mean 'inside'")
        self.refuses(["check", PETERSON, "--ltl", "F User[0]@critcal"], "did you mean 'critical'")
        self.refuses(["check", PETERSON, "--ltl", "F flag[2]"], "not in 0..1")

    def test_an_undefined_atom_is_an_error_however_it_is_negated(self) -> None:
        counter = "byte a[2], i; chan c; init { i = 1; i = 2; i = 0 } "
        for formula, rule in [("[] !(a[i] == 1)", "assertion"), ("[] (a[i] != 1)", "assertion"),
                              ("[] !(1 / i == 2)", "runtime_error"), ("[] !(i == 1 && len(c) > 0)", "runtime_error")]:
            with self.subTest(formula=formula):
                report = self.report("check", self.model(f"{counter} ltl {{ {formula} }}"), status=1)
                self.assertEqual([error["rule"] for error in report["errors"]], [rule])
        self.graft("check", self.model(counter), "--ltl", "G !(a[i] == 1)", status=1)
        self.holds(self.model(counter + "ltl { [] (i < 2 -> a[i] == 0) }"), holds=True)
        self.holds(self.model(counter + "never { do :: a[i] == 1 -> break :: true od }"), holds=False)
        self.holds(self.model(counter + "never { a[i] == 0; a[i] == 1 }"), holds=True)

    def test_processes_of_one_priority_are_told_apart_for_fairness(self) -> None:
        model = self.model("bit x; active proctype A() priority 2 { do :: x == 0 od } "
                           "active proctype B() priority 2 { x = 1 } active proctype C() { x = 0 } ltl { <> x }")
        self.holds(model, holds=False)
        self.holds(model, "--fair-processes", holds=True)

    def test_fairness_per_process_and_per_label(self) -> None:
        self.holds(LOCK, "--fair-processes", holds=False)
        self.holds(LOCK, "--strong-fair-processes", holds=True)
        self.holds(LOCK, "--strong-fair", "acquire", holds=False)
        self.holds(LOCK, "--strong-fair", "acquire(*)", holds=True)
        self.refuses(["check", LOCK, "--weak-fair", "aquire"], "acquire")

    def test_both_sides_of_a_rendezvous_move(self) -> None:
        model = self.model("chan c = [0] of { bit }; bit heard; active proctype S() { do :: c!1 od } "
                           "active proctype R() { do :: c?_ od } active proctype T() { c?heard } ltl { <> heard }")
        self.holds(model, holds=False)
        self.holds(model, "--fair-processes", holds=True)

    def test_never_claims_as_spin_writes_them(self) -> None:
        for limit, holds in [(2, False), (3, True)]:
            self.holds(self.model(f"byte x; init {{ x = 1; x = 3 }} never {{ do "
                                  f":: atomic {{ x > {limit} -> assert(!(x > {limit})) }} :: true od }}"), holds=holds)
        self.refuses(["check", self.model("byte x; init { skip } never { x = 1 }")], "changes the state")

    def test_accept_labels_in_processes_are_a_claim(self) -> None:
        self.holds(self.model("bit x; init { accept: do :: x = 1 - x od }"), holds=False)
        # Nothing reads the counter, so the reduced cycle is shorter than the real one.
        counter = self.model("byte x; init { accept: do :: x++ od }")
        self.assertEqual(len(self.report("check", counter, status=1)["counterexample"]["cycle"]), 256)
        self.holds(self.model("bit x; init { accept: x = 1; do :: x = 1 - x od }"), holds=True)


class Reading(PromelaTest):
    def test_macros_and_included_files(self) -> None:
        self.assertLess(self.counts(PIPELINE, "--set", "N=2")[0], self.counts(PIPELINE)[0])
        self.refuses(["explore", PIPELINE, "--set", "NN=2"], "does not use a macro 'NN'")
        self.write("lock.h", "#define N 2\ninline fail() {\n    assert(false)\n}\n")
        model = self.model('#include "lock.h"\ninit { fail() }')
        self.assertIn("lock.h:3", self.graft("explore", model, status=1).stdout)
        self.refuses(["explore", model, "--set", "N=3"], "lock.h:1", "#ifndef N")

    def test_the_usual_extensions_and_the_predefined_macros(self) -> None:
        for extension in ["prom", "promela", "pr", "prm", "pm", "spin", "PML"]:
            self.graft("explore", self.write("m." + extension, "#ifdef __unix__\ninit { assert(0) }\n#endif\n"), status=1)

    def test_files_as_editors_save_them(self) -> None:
        text = "\ufeff/* é */ " + self.read(PIPELINE).rstrip().replace("\n", "\r\n")
        for name in ["-odd name é.pml", '@"quoted".pml']:
            self.assertEqual(self.counts("./" + self.write(name, text)), self.counts(PIPELINE))

    def test_bad_input_gets_its_place_and_cause(self) -> None:
        bomb = "".join(f"inline f{n + 1}() {{ f{n}(); f{n}() }}\n" for n in range(30))
        for text, *phrases in [
            ("byte count;\ninit {  /* é */  cuont++ }", "m.pml:2:18", "did you mean 'count'"),
            ("init { skip skip }", "m.pml:1:13", "expected ';'"),
            ("byte café; init { skip }", "m.pml:1:9", "found 'é'"),
            ("init { goto nowhere }", "no label 'nowhere'"),
            ("init { a: goto a }", "without a statement"),
            ("init { d_step { skip; goto out }; out: skip }", "d_step"),
            ("proctype P(byte n) { skip } init { run P() }", "takes 1"),
            ("inline f() { f() } init { f() }", "calls itself"),
            ("proctype P() { skip }", "no process is active"),
            ('#include "missing.h"', "m.pml:1:10", "missing.h"),
            ("byte x; init { skip } ltl { [] x == 1 }\n/*", "m.pml:2:1", "unterminated comment"),
            ("int a[60000], b[60000]; init { skip }", "at most 100000"),
            ("init { " + "(" * 5000 + "1" + ")" * 5000 + " }", "nested"),
            ("init { " + "{" * 5000 + "skip" + "}" * 5000 + " }", "nested"),
            (f"inline f0() {{ skip }}\n{bomb} init {{ f30() }}", "expand to more than"),
            ("init { skip; byte a[5000] = 1 }", "at most 1000 values"),
            ("init { c_code { x++; } }", "embedded C"),
            ("chan c = [0] of { bit }; init priority 2 { skip }", "'priority' cannot be combined with rendezvous"),
            ("proctype P(bit b) { skip } init { run P() priority 2 }", "arguments is 0, but 'P' takes 1"),
            ("active [2] proctype P() { enabled(1 - _pid) }", "ask for each other"),
            ("init { skip } trace { skip }", "a send or a receive"),
            ("byte x; init { x[1] = 1 }", "'x' is no array"),
        ]:
            with self.subTest(text=text[:60]):
                self.refuses(["explore", self.model(text)], *phrases)


class Conversion(PromelaTest):
    def test_an_atomic_sequence_with_many_branches_and_assertions_gives_few_rules(self) -> None:
        checks = "; ".join(f"assert(x + y != {200 + n} || y == {n})" for n in range(20))
        body = "; ".join(f"if :: x > {n} -> y = (x + y) % 250 :: x == {n} -> y = x :: else fi; {checks}" for n in range(30))
        model = self.model(f"byte x, y; init {{ do :: atomic {{ x = (x + 1) % 251; {body}; y = 0 }} od }}")
        self.graft("convert", model, "--out", "m.graft")
        self.assertLess(len(self.read("m.graft")), 3_000_000)

    def test_the_rules_alone_give_the_same_states(self) -> None:
        for model in [PETERSON, PIPELINE, self.model(FACTORIAL)]:
            for out in ["out.graft", "out.gps"]:
                with self.subTest(model=model, out=out):
                    self.graft("convert", model, "--out", out)
                    self.assertEqual(self.counts(out)[0], self.counts(model)[0])

    def test_a_picture_has_an_arrow_for_each_statement(self) -> None:
        self.graft("convert", PETERSON, "--out", "machines.dot")
        arrows = [line for line in self.read("machines.dot").splitlines() if "->" in line and "label" in line]
        self.assertEqual(len(arrows), 7)
        self.assertTrue(any("inside++" in arrow for arrow in arrows))


if __name__ == "__main__":
    unittest.main()

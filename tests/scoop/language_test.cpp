#include <doctest/doctest.h>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

const std::string cell = "end class CELL [G] feature item: G  put (x: G) do item := x end ";

TEST_CASE("operators have Eiffel's precedence and meaning") {
    holds("do", R"(1 + 2 * 3 = 7; 10 - 3 - 2 = 5; -7 // 2 = -3; -7 \\ 2 = -1; 7 \\ -2 = 1; 1_000 = 0x3E8)");
    holds("do", "1 < 2 and 2 <= 2 and 3 > 2 and 2 >= 2 and 1 /= 2 and not (2 < 2) and not (1 >= 2)");
    holds("do", "True or False and False; (False implies False); (True xor False) and not (True xor True)");
    holds("local i: INTEGER; b: BOOLEAN do i := -4; b := i < 0",
          "b; i.abs = 4; i.min (1) = -4; i.max (1) = 1; 0 = - i - 4; i.item = i");
    holds("do", "{INTEGER_64} 10_000_000_000 // 2 = 5_000_000_000; 'a' < 'b'; ('%N').code = 10");
    CHECK(error_of("do check 1 + 1 = 3 end") == "check");
}

TEST_CASE("and, or and implies are lazy") {
    holds("local i: INTEGER do", "not (i /= 0 and 1 // i = 1); i = 0 or 1 // i = 1; i /= 0 implies 1 // i = 1");
    CHECK(error_of("local i: INTEGER do i := 1 // i") == "precondition");
    CHECK(error_of(R"(local i: INTEGER do i := 1 \\ 0)") == "precondition");
}

TEST_CASE("conditionals, inspect and loops") {
    holds(
        "local i, n: INTEGER do from until i = 6 loop inspect i when 0, 5 then n := n + 1 when 1..3 then n := n + 10 "
        "else n := n + 100 end i := i + 1 end",
        "n = 132");
    holds("local n: INTEGER do if n > 0 then n := 1 elseif n = 0 then n := 2 else n := 3 end", "n = 2");
    holds(
        "local n: INTEGER do across 1 |..| 4 as c loop n := n + c.item end across 1 |..| 0 as c loop n := 0 end "
        "across <<5, 6>> as c from n := n + 1 loop n := n + c end",
        "n = 22");
    holds("local i: INTEGER do from invariant i <= 3 variant 3 - i until i = 3 loop i := i + 1 end", "i = 3");
    CHECK(error_of("do inspect 3 when 1 then end") == "check");
    CHECK(error_of("do inspect 3 when 1 then else end") == "");
    CHECK(error_of("local i: INTEGER do from invariant i < 3 until i = 3 loop i := i + 1 end") == "check");
    CHECK(error_of("local i: INTEGER do from until i = 3 loop i := i + 1 variant 2 - i end") == "check");
    CHECK(error_of("local i: INTEGER do from until i = 3 loop i := i + 1 variant 5 end") == "check");
}

TEST_CASE("recursion, and loops longer than one step's share") {
    holds("do", "fib (10) = 55",
          "fib (n: INTEGER): INTEGER do if n < 2 then Result := n else Result := fib (n - 1) + fib (n - 2) end end");
    holds("local n: INTEGER do across 1 |..| 5000 as i loop n := n + i end", "n = 12502500");
}

TEST_CASE("arrays, lists and queues") {
    holds("local a: ARRAY [INTEGER] do create a.make_filled (7, -1, 2); a [0] := 1; a.put (2, 2)",
          "a.count = 4; a.lower = -1; a.upper = 2; a [-1] = 7; a.item (0) = 1; a [2] = 2");
    holds(
        "local l: LIST [INTEGER]; n: INTEGER do create {ARRAYED_LIST [INTEGER]} l.make (0); l.extend (1); l.extend "
        "(2); "
        "l.extend (3); l.start; l.forth; l.remove; across l as c loop n := n * 10 + c.item end",
        "n = 13; l.item = 3; l.count = 2; l.first = 1; l.last = 3; l [2] = 3; not l.after");
    holds("local q: LINKED_QUEUE [INTEGER] do create q.make; q.put (4); q.extend (5); q.remove",
          "q.item = 5; q.count = 1; not q.is_empty");
    CHECK(error_of("local a: ARRAY [INTEGER] do a := <<1>>; a [2] := 0") == "precondition");
    CHECK(error_of("local a: ARRAY [INTEGER] do a := <<1>>; check a [2] = 0 end") == "precondition");
    CHECK(error_of("local q: ARRAYED_QUEUE [INTEGER] do create q.make (1); q.remove") == "precondition");
    CHECK(error_of("local l: LINKED_LIST [INTEGER] do create l.make; l.extend (1); print (l.item)") == "precondition");
    CHECK(error_of("local l: LINKED_LIST [INTEGER] do across l as c loop end") == "void_call");
}

TEST_CASE("agents given to do_all") {
    holds(
        "local l: LINKED_LIST [INTEGER] do create l.make; l.extend (1); l.extend (2); l.do_all (agent add (?, 10)); "
        "l.do_all (agent bump)",
        "sum = 33",
        "sum: INTEGER  add (x, times: INTEGER) do sum := sum + x * times end  bump (x: INTEGER) do add (x, 1) end");
}

TEST_CASE("a generic class has the defaults of its actual generics") {
    holds("local n: CELL [INTEGER]; s: CELL [detachable STRING] do create n; create s",
          "n.item = 0; attached n.item; s.item = Void", cell);
}

TEST_CASE("an argument of a formal generic type is not reserved") {
    // Reserving the sleeper would leave the root waiting under RQ.
    const std::string program = application(
        "local c: CELL [separate SLEEPER]; s: separate SLEEPER; g: separate CELL [BOOLEAN] do "
        "create c; create g; create s.make (g); c.put (s); separate g as x do x.put (True) end",
        cell + "end class SLEEPER create make feature make (g: separate CELL [BOOLEAN]) require g.item do end");
    CHECK(answer_of(program, {.semantics = "rq"}) == "");
}

TEST_CASE("object tests look at the class and, unless separate, at the handler") {
    const std::string classes = "end class A end class B inherit A";
    holds("local a: A; far: separate A; none: detachable A do create {B} a; create {separate B} far",
          "attached {B} a as b and then b = a; attached {separate B} far; not attached {B} far; not attached "
          "{APPLICATION} a; "
          "not attached none; not attached {A} none",
          classes);
}

TEST_CASE("the name of an object test's local can be used again") {
    CHECK(output_of(R"(local s, t: detachable STRING; far: separate STRING do s := "s"; t := "t"
        if attached s as n then print (n) end
        across 1 |..| 2 as n loop print (n.item) end
        far := s; separate far as n do print (create {STRING}.make_from_separate (n)) end
        if not attached t as n then if attached s as n then print (n) end else print (n) end)") == "s12st");
}

TEST_CASE("across runs on a program's own cursor, and has a symbolic form") {
    const std::string countdown = R"(end class COUNTDOWN inherit ITERABLE [INTEGER] ITERATION_CURSOR [INTEGER] feature
        item: INTEGER  after: BOOLEAN do Result := item = 0 end  forth do item := item - 1 end
        new_cursor: COUNTDOWN do create Result; Result.set (3) end  set (n: INTEGER) do item := n end)";
    CHECK(output_of(R"(local d: COUNTDOWN; any: ITERABLE [INTEGER] do create d; any := <<7, 8>>
        across d as c loop print (c.item) end  ⟳ n: any ¦ print (n) ⟲
        print (∀ n: d ¦ n < 3); print (∃ n: d ¦ n < 3)
        across <<4, 5>> as c loop if c.is_last then print (c.item) end end)",
                    countdown) == "32178FalseTrue5");
}

TEST_CASE("a call on a type needs a feature that says 'ensure class'") {
    holds("do {EXECUTION_ENVIRONMENT}.sleep (5)", "{MATH}.twice (4) = 8; {INTEGER_64}.min_value < 0",
          "end class MATH feature twice (n: INTEGER): INTEGER do Result := 2 * n ensure free: class; Result > n end");
    CHECK_THROWS_AS(error_of("do {APPLICATION}.make"), InputError);
}

TEST_CASE("an heir may rename what graft's library lacks, and older programs write 'is'") {
    holds("local w: WORKER do create w; w.launch", "w.n = 3",
          "end class WORKER inherit EXECUTION_ENVIRONMENT rename launch as start_process end feature "
          "n: INTEGER  size: INTEGER is 3  launch is do sleep (1); n := size end");
}

TEST_CASE("a basic value in an entity of type ANY") {
    holds("local a, b: ANY do a := 5; b := 5; print (a.out)", "a = b; attached {ANY} a; not attached {STRING} a");
}

TEST_CASE("renaming, redefinition, Precursor and inherited contracts") {
    const std::string classes =
        "end deferred class A feature size: INTEGER deferred end  f (x: INTEGER): INTEGER require x > 0 do Result := x "
        "+ size "
        "ensure Result > x end end class B inherit A rename f as g redefine g end feature size: INTEGER = 2 "
        "g (y: INTEGER): INTEGER require else y = -1 do if y = 9 then Result := 0 elseif y > 0 then Result := 2 * "
        "Precursor (y) end end";
    holds("local a: A; n: INTEGER do create {B} a; n := a.f (1) + a.f (-1)", "n = 6", classes);
    CHECK(error_of("local a: A do create {B} a; print (a.f (0))", classes) == "precondition");
    CHECK(error_of("local a: A do create {B} a; print (a.f (9))", classes) == "postcondition");
}

TEST_CASE("old is evaluated on entry") {
    holds("do bump", "n = 1", "n: INTEGER  bump do n := n + 1 ensure n = old n + 1 end");
    CHECK(error_of("do bump", "n: INTEGER  bump do n := n + 1 ensure n = old n end") == "postcondition");
}

TEST_CASE("a routine called from an assertion has no assertions evaluated") {
    const std::string features = "f: BOOLEAN require False do check False end Result := True ensure False end";
    holds("do", "f", features);
    CHECK(error_of("do print (f)", features) == "precondition");
}

TEST_CASE("the invariant is checked around qualified calls only") {
    const std::string features = "n: INTEGER  set (k: INTEGER) do n := k end invariant n = 0";
    CHECK(error_of("do set (1); set (0)", features) == "");
    CHECK(error_of("do Current.set (1); set (0)", features) == "invariant");
    CHECK(error_of("do set (1); Current.set (0)", features) == "invariant");
    CHECK(error_of("do set (1)", features) == "invariant");
}

TEST_CASE("a once routine runs once, and a recursive call sees its Result so far") {
    holds("local a: INTEGER do a := f; a := f; p; p", "a = 4; calls = 11",
          "calls: INTEGER  f: INTEGER once calls := calls + 1; Result := 2; Result := Result + f end  p once calls := "
          "calls + 10 end");
}

TEST_CASE("strings have an identity") {
    holds(R"(local s: STRING do s := Greeting; print ("a%"%N" + s + (3).out); io.put_string (s); io.put_new_line)",
          R"(s = Greeting; s /= "x")", R"(Greeting: STRING = "x")");
}

}  // namespace
}  // namespace graft::scoop::test

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <random>
#include <sstream>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

TEST_CASE("integers wrap at the size of their type") {
    holds("local i: INTEGER; n: NATURAL; l: INTEGER_64; b: INTEGER_8 do i := {INTEGER}.max_value; l := i; b := 127",
          "i + 1 = i.min_value; l + 1 = 2147483648; i + l = 4294967294; n - 1 = 4294967295; b + 1 = -128; "
          "(l * 2).as_integer_32 = -2; i.to_integer_64 * i = 4611686014132420609");
}

TEST_CASE("32-bit arithmetic agrees with the machine's") {
    std::mt19937 random(7);
    std::string claims;
    for (int k = 0; k < 40; ++k) {
        const std::uint32_t a = random();
        const std::uint32_t b = random();
        const auto text = [](std::uint32_t n) { return "(" + std::to_string(static_cast<std::int32_t>(n)) + ")"; };
        claims += text(a) + " * " + text(b) + " = " + text(a * b) + "; " + text(a) + " - " + text(b) + " = " +
                  text(a - b) + ";\n";
    }
    holds("do", claims);
}

TEST_CASE("unsigned 64-bit arithmetic and bit operations agree with the machine's") {
    std::mt19937_64 random(7);
    const auto text = [](std::uint64_t n) {
        return "(" + std::to_string(static_cast<std::int64_t>(n)) + ").as_natural_64";
    };
    std::string claims =
        "{NATURAL_64}.max_value / 2 > 9.0e18; (-7) |>> 1 = -4; 1 |<< 31 < 0; (5).bit_not = -6; 1.0e30 < 2.0e30\n";
    for (unsigned k = 0; k < 12; ++k) {
        const std::uint64_t a = random();
        const std::uint64_t b = random() >> (k % 3 * 29);
        for (const auto& [op, result] : {std::pair{"//", a / b}, {"\\\\", a % b}, {"&", a & b}, {"|", a | b}}) {
            claims += ";" + text(a) + op + text(b) + " = " + text(result);
        }
        claims += ";" + text(a) + (a < b ? " < " : " >= ") + text(b) + ";" + text(a) + ".out ~ \"" + std::to_string(a) +
                  "\";" + text(a) + " |>> 3 = " + text(a >> 3U) + "\n";
    }
    holds("do", claims);
}

TEST_CASE("square roots agree with the machine's") {
    std::mt19937_64 random(7);
    std::ostringstream claims;
    claims << std::scientific << std::setprecision(17) << "{DOUBLE_MATH}.sqrt (0) = 0; {DOUBLE_MATH}.sqrt (49) = 7";
    for (int k = 0; k < 40; ++k) {
        const double number = std::ldexp(static_cast<double>(random()), k - 84);
        claims << ";\n{DOUBLE_MATH}.sqrt (" << number << ") = " << std::sqrt(number);
    }
    holds("do", claims.str());
}

TEST_CASE("a sorter orders lists and arrays") {
    holds(
        "local s: QUICK_SORTER [INTEGER]; a: ARRAY [INTEGER]; l: ARRAYED_LIST [INTEGER]; b: BOOLEAN do "
        "create s.make (create {COMPARABLE_COMPARATOR [INTEGER]}); a := <<3, 1, 4, 1, 2>>; "
        "create l.make_from_array (a); b := s.sorted (a); s.sort (a); s.sort (l)",
        "not b; a ~ <<1, 1, 2, 3, 4>>; s.sorted (l); l.last = 4");
}

TEST_CASE("a large array stores no default values, and behaves as a small one") {
    holds(
        "local a, b: ARRAY [INTEGER]; t: ARRAY [BOOLEAN]; s: ARRAY [STRING]; o: ARRAY [INTEGER] do "
        "create a.make (1, 1001); b := a.twin; b [7] := 3; create t.make_filled (False, 0, 2_000_000_000); "
        "create s.make (1, 5000); s.force (\"x\", 5002); create o.make_filled (1, 1, 1001); o.grow (1002)",
        "a [7] = 0; b [7] = 3; a /~ b; not a.standard_is_equal (b); not t [9]; t [9].out ~ \"False\"; s [5] = Void; "
        "s.count = 5002; o [1001] = 1; o [1002] = 0");
}

TEST_CASE("structures with a capacity, sets and two-dimensional arrays") {
    holds("local q: ARRAYED_QUEUE [INTEGER]; b: BOOLEAN do create q.make (1); q.put (1); b := q.full; q.put (2)",
          "b; not q.full; q.capacity = 6");
    CHECK(error_of("local q: BOUNDED_QUEUE [INTEGER] do create q.make (1); q.put (1); q.put (2)") == "precondition");
    holds("local s: ARRAYED_SET [INTEGER] do create s.make (3); s.put (4); s.extend (5); s.put (4); s.prune (5)",
          "s.count = 1; s.has (4)");
    holds(
        "local a: ARRAY2 [INTEGER]; s: SPECIAL [INTEGER] do create a.make_filled (1, 2, 3); a [2, 1] := 7; "
        "create s.make_empty (2); s.extend (8)",
        "a [2, 1] = 7; a.item (1, 2) = 1; a.count = 6; s [0] = 8; s.count = 1");
    CHECK(error_of("local a: ARRAY2 [INTEGER] do create a.make (2, 2); a.put (1, 1, 3)") == "precondition");
    CHECK(output_of("local s: ARRAYED_STACK [INTEGER] do create s.make (2); s.put (1); s.put (2); print (s.item); "
                    "across s as c loop print (c.item) end") == "212");
}

TEST_CASE("the command line is given with --set, and the verdict says so") {
    const Folder folder(
        "class APPLICATION inherit ARGUMENTS create make feature make do "
        "if attached separate_character_option_value ('n') as n then "
        "check n.to_integer + argument_count /= argument (1).to_integer end end end end");
    const Run bare(load_program(folder.path()));
    CHECK(bare.answer() == "");
    CHECK(bare.model.assumptions.back().text.starts_with("the command line has no arguments"));
    CHECK(Run(load_program(folder.path(), {{"arguments", "7  -n 4"}})).answer() == "check");
    CHECK(Run(load_program(folder.path(), {{"arguments", "8 -n 4"}})).answer() == "");
}

TEST_CASE("reals") {
    holds("local r: REAL; d: DOUBLE do r := 1; r := r / 4; d := -2.5",
          "r = 0.25; r * 4 = 1; r < 0.5; -0.5 < r; d < -2; d.floor = -3; d.ceiling = -2; d.truncated_to_integer = -2; "
          "d.rounded = -3; d.abs = 2.5; 7 / 2 = Rate * 7; 2 ^ 9 = 512; 1.5e1 = 15; d.out ~ \"-2.5\"; 0 / -1 = 0",
          "Rate: REAL_64 = 0.5");
    CHECK(error_of("local r: REAL do r := 1 / r") == "precondition");
}

TEST_CASE("strings have contents") {
    holds(
        R"(local s, t: STRING do s := "ab" + (12).out; t := s.twin; t.append ("%N"); t [1] := 'X'; t.to_upper)",
        R"(s ~ "ab12"; s /= "ab12"; s /~ t; s.count = 4; t.same_string ("XB12%/10/"); s [2] = 'b'; t < s; )"
        R"(s.substring (3, 4).to_integer = 12; not s.is_integer; s.index_of ('1', 1) = 3; s.starts_with ("ab"); )"
        R"(True.out ~ "True"; ('%U').out.item (1).code = 0; ("a,b").split (',').last ~ "b"; (" -3").to_integer = -3)");
    holds("local s: STRING do s := \"[\n  a\n   b\n  ]\"", R"(s ~ "a%N b"; ("é").count = 1)");
    CHECK(error_of(R"(do print (("a").item (2)))") == "precondition");
}

TEST_CASE("a separate string is copied after the commands that were logged on it") {
    holds(R"(local far: separate STRING; s: STRING do create far.make_filled ('a', 2)
             separate far as x do x.extend ('b'); create s.make_from_separate (x) end)",
          R"(s ~ "aab")");
}

TEST_CASE("what a program prints") {
    CHECK(output_of(R"(local a: ANY; s: STRING do print ("a%T"); print (1); print (s); a := True; print (a); a := 'c'
                       print (a.out); print (Current); io.put_integer (-2); io.put_new_line; print (create {A}))",
                    R"(end class A inherit ANY redefine out end feature out: STRING = "own")") ==
          "a\t1TruecAPPLICATION-2\nown");
}

TEST_CASE("twin, copy and is_equal") {
    holds(
        "local a, b, c: CELL [INTEGER] do create a.put (1); b := a.twin; c := a.twin; c.put (2); a.copy (c)",
        "a /= c; a ~ c; a /~ b; b.item = 1; equal (a, c); not equal (a, Void); <<1, 2>> ~ <<1, 2>>; <<1>> /~ <<1, 2>>");
}

TEST_CASE("RANDOM, TIME and the console are fixed, and the verdict says so") {
    holds("local r, s: RANDOM do create r.make; create s.set_seed (5); s.forth",
          "r.item = 2074941799; s.item = 84035; (r.real_item * 1000).floor = 966; s.next_random (1) = 16807");
    const Folder folder(application(
        "local r: RANDOM do create r.set_seed ((create {TIME}.make_now).milli_second); io.read_integer; io.read_line; "
        "check io.last_integer /= 4 or io.last_string /~ \"x\" end"));
    const Run run(load_program(folder.path(), {{"input", "4,x"}}));
    CHECK(run.answer() == "check");
    for (const char* word : {"seed", "clock", "4,x"}) {
        CHECK(std::ranges::count_if(texts_of(run.model.assumptions), [&](const std::string& phrase) {
                  return phrase.find(word) != std::string::npos;
              }) == 1);
    }
    CHECK(Run(load_program(folder.path())).answer() == "");
    CHECK(Run(load_program(Folder(application("do", "unused do io.read_line end")).path())).model.assumptions.size() ==
          1);
}

TEST_CASE("lists, stacks, tables and intervals") {
    holds(
        "local l: ARRAYED_LIST [STRING] do create l.make_from_array (<<\"b\", \"c\">>); l.put_front (\"a\"); "
        "check not l.has (\"a\") end l.compare_objects; l.prune_all (\"b\")",
        "l.has (\"a\"); l.count = 2; l.last ~ \"c\"");
    holds("local s: LINKED_STACK [INTEGER] do create s.make; s.put (1); s.put (2); s.put (3); s.remove",
          "s.item = 2; s.count = 2");
    holds(R"(local t: HASH_TABLE [INTEGER, STRING]; n: INTEGER do create t.make (2); t.put (1, "a"); t.put (9, "a")
             t ["bb"] := 2; t.force (5, "c"); t.remove ("c"); across t as c loop n := n + c.item * c.key.count end)",
          R"(n = 5; t ["a"] = 1; not t.has ("c"); t.item ("c") = 0; t ~ t.twin)");
    holds("local a: ARRAY [INTEGER] do create a.make_empty; a.force (7, 1); a.force (8, 3)",
          "a.count = 3; a [2] = 0; (1 |..| 3).has (3)");
}

TEST_CASE("across and if as expressions") {
    holds("do",
          "across <<1, 2>> as c all c.item > 0 end; not across 1 |..| 3 as i some i > 3 end; "
          "across 1 |..| 3 as i some across <<2>> as c all c = i end end; if 1 > 2 then 1 elseif True then 2 else 3 "
          "end = 2");
}

TEST_CASE("tuples") {
    holds("local t, u: TUPLE [n: INTEGER; s: STRING] do t := [1, \"a\"]; t.n := t.n + 1; create u",
          "t.n = 2; t.s ~ \"a\"; t.count = 2; attached {INTEGER} t [1] as i and then i = 2; u.n = 0; u.s = Void");
}

TEST_CASE("agents: stored, closed, open, inline and on queries") {
    const std::string features =
        "sum: INTEGER  add (x, y: INTEGER) do sum := sum + x * y end  twice (x: INTEGER): INTEGER do Result := 2 * x "
        "end";
    holds(
        "local p: PROCEDURE [INTEGER, INTEGER]; q: PROCEDURE; o: PROCEDURE [ANY, TUPLE [INTEGER]] do p := agent add; "
        "p.call ([1, 2]); p.call (2, 5); p (10, 10); q := agent add (1000, 1); q.apply; q.call (Void); o := agent add "
        "(?, 0); o (1)",
        "sum = 2112", features);
    holds(
        "local f: FUNCTION [INTEGER, INTEGER]; g: FUNCTION [STRING, INTEGER] do f := agent twice; g := agent "
        "{STRING}.count",
        "f.item ([4]) = 8; f (f (1)) = 4; g (\"abc\") = 3; (agent sum).item (Void) = 0", features);
    holds(
        "local a: ARRAY [INTEGER] do a := <<1, 2>>; a.do_all (agent (x, k: INTEGER) do sum := sum + k * x end (?, 10))",
        "sum = 30; a.for_all (agent (x: INTEGER): BOOLEAN do Result := x < 3 end)", features);
    CHECK(error_of("do (agent (x: INTEGER) require x > 0 do end).call (0)") == "precondition");
}

TEST_CASE("an agent runs on the handler of its target") {
    holds(
        "local c: separate CELL [INTEGER]; p: separate PROCEDURE [INTEGER]; n: INTEGER do create c.put (1); "
        "separate c as x do p := agent x.put end; separate p as x do x.call ([5]) end; separate c as x do n := x.item "
        "end",
        "n = 5; not attached {PROCEDURE [INTEGER]} p");
    CHECK(
        error_of(
            "local c: separate CELL [INTEGER]; p: separate PROCEDURE do separate c as x do p := agent x.put (1) end") ==
        "void_call");
}

}  // namespace
}  // namespace graft::scoop::test

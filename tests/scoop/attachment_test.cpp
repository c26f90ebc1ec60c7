// Expanded objects, conversions, and the rules of numbers.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

const std::string point = R"(end expanded class POINT feature x: INTEGER  move (n: INTEGER) do x := x + n end
    end expanded class LINE feature from_point, to_point: POINT )";

bool is_refused(const std::string& make, const std::string& cause, const std::string& features = "") {
    return refusal_of(Folder(application(make, features)).path()).find(cause) != std::string::npos;
}

TEST_CASE("an expanded object exists from the start, and is copied on every attachment") {
    holds(
        "local p, q: POINT; a: ANY; l: LINE; all: ARRAY [POINT] do p.move (1); q := p; a := p; p.move (1); shift (q); "
        "own.to_point.move (5); l := own; own.to_point.move (1); create all.make_filled (p, 1, 2); p.move (1)",
        "p.x = 3; q.x = 1; attached {POINT} a as r and then r.x = 1; l.to_point.x = 5; own.to_point.x = 6; "
        "all [2].x = 2; q = a; p /= q; l /= own; l.twin = l; l.from_point = create {POINT}",
        "own: LINE  shift (p: POINT) do p.move (10) end " + point);
}

TEST_CASE("an expanded argument belongs to the supplier, and an expanded result to the client") {
    holds(
        "local s: separate KEEPER; p, q: POINT; a: separate ANY do create s; p.move (1); "
        "separate s as x do x.keep (p); q := x.kept; a := x.as_any end",
        "p.x = 1; q.x = 3; attached {POINT} a",
        "end class KEEPER feature kept: POINT  keep (p: POINT) do p.move (2); kept := p end "
        "as_any: ANY do Result := kept end " +
            point);
    const std::string named = "end expanded class NAMED feature name: detachable STRING";
    CHECK(is_refused("do", "VUAR(4)", "f (s: separate APPLICATION; n: NAMED) do s.f (s, n) end " + named));
    CHECK(is_refused("do", "VUER", "f (s: separate APPLICATION): NAMED do Result := s.f (s) end " + named));
    CHECK(is_refused("do separate Current as c do end", "V1SE"));
    CHECK(is_refused("local e: E do", "contains itself", "end expanded class E feature inner: E"));
}

TEST_CASE("convert clauses, attribute bodies, assignment attempts and once strings") {
    holds(R"(local d: DURATION; n: INTEGER; s: STRING; a: ANY; i: INTEGER do d := 90; n := d; d := "abc"
             names.extend ("x"); a := d; s := "kept"; s ?= a; a := 4; i ?= a)",
          R"(n = 90; d.seconds = 3; names.count = 1; never = Void; s = Void; i = 4; word = word)",
          R"(names: LINKED_LIST [STRING] attribute create Result.make end
             never: detachable STRING attribute Result := "" end  word: STRING do Result := once "w" end
             end class DURATION create set, parse convert set ({INTEGER}), parse ({STRING}), seconds: {INTEGER} feature
             seconds: INTEGER  set (n: INTEGER) do seconds := n end  parse (s: STRING) do seconds := s.count end)");
}

TEST_CASE("a result is like its actual argument, and a last tuple needs no brackets") {
    holds(
        R"(do)",
        R"(same ("abc").count = 3; size (1, "a", 2) = 3; size (1) = 1; size (1, 'c') = 2; size (1, [2, 3]) = 3)",
        "same (a: ANY): like a do Result := a end  size (n: INTEGER; t: TUPLE): INTEGER do Result := n + t.count end");
}

TEST_CASE("types as values, free operators and typed anchors") {
    holds("local n: like {V}.size; v: V do create v; n := v |>| 2 + # v",
          R"(n = 7; generating_type = {APPLICATION}; v.generating_type /= generating_type; ({INTEGER}).default = 0;
             (<<1>>).generating_type.name ~ "ARRAY [INTEGER_32]"; default_pointer.out ~ "0x0")",
          R"(end class V feature size alias "#": INTEGER do Result := 3 end
             twice alias "|>|" alias "⊕" (n: INTEGER): INTEGER do Result := 2 * n end)");
}

TEST_CASE("a number converts only to a type with room for it") {
    const std::string locals =
        "local b: INTEGER_8; i: INTEGER; n: NATURAL; l: INTEGER_64; u: NATURAL_64; r: REAL; d: DOUBLE do ";
    for (const char* body :
         {"b := i", "n := i", "i := n", "u := l", "l := u", "b := 128", "n := -1", "r := d", "i := r"}) {
        CHECK_MESSAGE(is_refused(locals + body, "expected"), body);
    }
    CHECK(is_refused(locals + "l := i + n", "does not apply to INTEGER and NATURAL"));
    holds(
        locals + "b := 100; l := n; n := 1; u := 18446744073709551615; i := 0xFFFFFFFF",
        "100 + b = 200; b + 100 = -56; 0 - n = 4294967295; u = u.max_value; i = -1; i = 0xFFFFFFFF; "
        "n - 2 = 0xFFFFFFFF; {INTEGER_8} 0x80 = -128; {INTEGER_64} 0x80000000 > 0; -9223372036854775808 = l.min_value");
    for (const char* body : {"n := (-1).to_natural_32", "b := (128).to_integer_8", "l := u.max_value.to_integer_64",
                             "b := u.max_value.to_integer_8", "i := 1 |<< 33", "print ((256).to_character_8)"}) {
        CHECK_MESSAGE(error_of(locals + body) == "precondition", body);
    }
}

TEST_CASE("REAL_32 agrees with the machine's float") {
    std::mt19937 random(5);  // NOLINT(cert-msc51-cpp)
    const auto text = [](float number) { return fmt::format("({{REAL_32}} {:.9e})", number); };
    std::string claims =
        "{REAL_32} 16777216.0 + 1 = 16777216; {REAL_32} 16777218.0 + 1 = 16777220; "
        "{REAL_32} 0.1 = 0.1; ({REAL_32} 0.1).to_double /= 0.1; 1700000000.0 < 1700000000.001";
    for (int k = 0; k < 12; ++k) {
        const float a =
            std::ldexp(static_cast<float>(random() >> 8U), static_cast<int>(random() % 60) - 50 - k / 10 * 90);
        const float b = -std::ldexp(static_cast<float>(random() >> 8U), static_cast<int>(random() % 8) - 24);
        claims += fmt::format(";\n{0} + {1} = {2}; {0} * {1} = {3}; {0} / {1} = {4}; {0}.out ~ \"{5:g}\"", text(a),
                              text(b), text(a + b), text(a * b), text(a / b), a);
    }
    for (const float tie : {376736.5F, 376737.5F, -12345.25F, 1234565.0F, 999999.5F}) {
        claims += fmt::format(";\n{}.out ~ \"{:g}\"", text(tie), tie);
    }
    holds("do", claims);
}

TEST_CASE("a test tells the type of a number in an entity of type ANY, or gives no verdict") {
    holds("local a: ANY do a := {NATURAL} 1",
          "attached {NATURAL} a; not attached {INTEGER} a; not attached {DOUBLE} a");
    CHECK(error_of("local a: ANY do a := 1; a := {NATURAL} 1; check attached {INTEGER} a end") == "unsupported");
}

TEST_CASE("cursors and bounds are those of EiffelBase") {
    holds(
        "local l: LINKED_LIST [INTEGER]; a: ARRAYED_LIST [INTEGER]; s: LINKED_SET [INTEGER] do create l.make; "
        "l.search (1); check l.before end l.start; l.extend (1); create a.make (0); a.put_front (1); create s.make; "
        "s.start; s.put (1)",
        "l.after; a.index = 1; s.after");
    holds(
        "local a: ARRAY [INTEGER]; t: HASH_TABLE [INTEGER, INTEGER] do create a.make_empty; a.force (7, 3); "
        "create t.make (0); t [1] := 1; t [2] := 2; t [3] := 3; t.start; t.forth; t.remove (1)",
        R"(a.lower = 1; a.count = 3; t.key_for_iteration = 2; (5 |..| 2).lower = 1; ("ab").substring (2, 9).is_empty;
             ("9223372036854775807").is_integer_64; not ("2147483648").is_integer; ("-002147483648").is_integer)");
}

}  // namespace
}  // namespace graft::scoop::test

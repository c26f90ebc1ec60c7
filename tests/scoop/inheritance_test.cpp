#include <doctest/doctest.h>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

const std::string diamond =
    "end class A feature n: INTEGER  f: INTEGER do Result := 1 end  bump do n := n + f end "
    "end class B inherit A redefine f end feature f: INTEGER do Result := Precursor + 10 end "
    "end class C inherit A redefine f end feature f: INTEGER do Result := Precursor + 100 end ";

std::string refusal(const std::string& classes) {
    return refusal_of(Folder(application("do", classes)).path());
}

TEST_CASE("undefine lets another parent's version win, and a shared attribute is one field") {
    holds("local b: B; c: C; d: D do create d; b := d; c := d; b.bump; c.bump", "b.f = 101; d.n = 202",
          diamond + "end class D inherit B undefine f end C");
}

TEST_CASE("select decides what a call through the ancestor reaches") {
    holds("local a: A; d: D do create d; a := d", "a.f = 101; d.left = 11; d.f = 101",
          diamond + "end class D inherit B rename f as left end C select f end");
    holds("local a: A; d: D do create d; a := d; d.set", "a.f = 11; d.f = 101; d.m = 1; d.n = 2; a.n = 1",
          diamond +
              "end class D inherit B rename f as left, n as m select left, m end C feature set do m := 1; n := 2 end");
}

TEST_CASE("Precursor names the parent") {
    holds("local a: A do create {D} a", "a.f = 112",
          diamond +
              "end class D inherit B redefine f end C redefine f end feature f: INTEGER do Result := Precursor {B} + "
              "Precursor {C} end");
}

TEST_CASE("joined features have the contracts, and an heir the invariants, of all parents") {
    const std::string classes =
        "end deferred class A feature f (x: INTEGER) require x > 0 deferred ensure x /= 5 end "
        "end class B feature n: INTEGER  f (y: INTEGER) require y = -1 do n := y end invariant n /= 7 "
        "end class C inherit A B export {NONE} all end";
    const auto after = [&](const std::string& argument) {
        return error_of("local a: A do create {C} a; a.f (" + argument + ")", classes);
    };
    CHECK(after("1") == "");
    CHECK(after("-1") == "");
    CHECK(after("0") == "precondition");
    CHECK(after("5") == "postcondition");
    CHECK(after("7") == "invariant");
}

TEST_CASE("non-conforming inheritance gives features but no conformance") {
    holds("local x: ANY; b: B do create b; x := b", "b.n = 0; not attached {A} x",
          "end class A feature n: INTEGER end class B inherit {NONE} A");
}

TEST_CASE("aliases and COMPARABLE") {
    holds("local a, b: V do create a.make (1); b := a + a", "a < b; b >= a; a.max (b) = b; (- b).n = -2; a + a ~ b",
          "end class V inherit COMPARABLE create make feature n: INTEGER  make (k: INTEGER) do n := k end "
          "is_less alias \"<\" (o: V): BOOLEAN do Result := n < o.n end "
          "plus alias \"+\" (o: V): V do create Result.make (n + o.n) end  opposite alias \"-\": V do create "
          "Result.make (- n) end");
}

TEST_CASE("clashes are refused") {
    CHECK(refusal(diamond + "end class D inherit B C").find("inherits two features named 'f', from B and C") !=
          std::string::npos);
    CHECK(refusal(diamond + "end class D inherit B rename f as g end C").find("select one of them") !=
          std::string::npos);
    CHECK(refusal(diamond + "end class D inherit B undefine g end").find("no feature 'g' is inherited from B") !=
          std::string::npos);
}

}  // namespace
}  // namespace graft::scoop::test

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "semantics/pi/start_graph.hpp"
#include "support.hpp"

namespace graft::pi::testing {
namespace {

/// `line:column: message`
std::string refusal(const std::string& text) {
    try {
        agent_graph(program_of(text));
    } catch (const InputError& error) {
        const Diagnostic& first = error.diagnostics().at(0);
        return fmt::format("{}:{}: {}", first.line, first.column, first.message);
    }
    return "accepted";
}

std::string times(std::size_t count, const std::string& text) {
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

bool are_congruent(const std::string& text) {
    return answer_to(text, "strong-late-congruence").holds.value();
}

TEST_CASE("a mistake gets its place and its cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "1:1: expected AGENT, LIST or TEST"},
        {"TEST a<b> WITH a<b>\n", "1:20: expected ';;', found the end"},
        {"TEST 0 WITH 0;; 0", "1:17: expected nothing after"},
        {"TEST (a<b> + c<d> + e<f>) WITH 0;;", "1:19: expected ')', found '+'; a sum has exactly two"},
        {"TEST a<b> + c<d> WITH 0;;", "1:11: expected 'WITH', found '+'; a sum"},
        {"TEST (^x a<x> + a<b>) WITH 0;;", "1:7: an operand of +"},
        {"AGENT A(a) := 0; TEST (0 + A(a)) WITH 0;;", "1:28: an operand of +"},
        {"TEST [a=b](a<b> | 0) WITH 0;;", "1:11: expected a prefix"},
        {"TEST a.0 WITH 0;;", "1:7: expected '(' or '<'"},
        {"TEST _tau WITH 0;;", "1:6: '_tau' is no name"},
        {"(* é *) TEST é", "1:14: 'é' has no meaning"},
        {"TEST 0 (* WITH", "1:8: this comment is never closed"},
        {"AGENT A(a) :=\n  a(x).x<b>;", "2:10: 'b' is free in A, but is not among its parameters"},
        {"AGENT A(a) := a(x) | x<a>;", "1:22: 'x' is free in A"},
        {"AGENT A(a,a) := 0;", "1:11: A has the parameter 'a' twice"},
        {"LIST A := a; AGENT A() := 0;", "1:20: A is defined twice"},
        {"TEST a<L> WITH 0;;", "1:8: there is no LIST L"},
        {"AGENT Cell() := 0; TEST Cel WITH 0;;", "1:25: there is no agent Cel; did you mean 'Cell'?"},
        {"AGENT A(a) := a<a>.A(a,a);", "1:20: A takes 1 name, not 2"},
        {"AGENT A(a) := a<a>.A(a) | !A(a);", "1:28: unguarded recursion: A calls itself with"},
        {"AGENT A() := B; AGENT B() := ^x C; AGENT C() := _t.C | B;",
         "1:33: unguarded recursion: B calls itself, through C,"},
    };
    for (const auto& [text, start] : cases) {
        CHECK(refusal(text).substr(0, start.size()) == start);
    }
}

TEST_CASE("what nests or expands beyond the limits is refused, and a long run of prefixes is not") {
    CHECK(refusal("TEST " + times(100'000, "a<a>.(")).find("nested more than 1000 deep") != std::string::npos);
    CHECK(refusal("TEST " + times(40, "!") + "(a<a> + a(x));;").find("too large") != std::string::npos);
    std::string agents = "AGENT A0() := 0;";
    std::string lists = "LIST L0 := a;";
    for (int level = 1; level <= 60; ++level) {
        agents += fmt::format("AGENT A{0}() := A{1} | A{1};", level, level - 1);
        lists += fmt::format("LIST L{0} := L{1},L{1};", level, level - 1);
    }
    CHECK(refusal(agents).find("too large") != std::string::npos);
    CHECK(refusal(lists).find("too large") != std::string::npos);
    CHECK(program_of("TEST " + times(5000, "a<a>.") + "0;;").terms.size() == 5000);
}

TEST_CASE("the shorthand means what the manual says") {
    CHECK(are_congruent(test_of("[a=b]a<>.b()", "[a=b]_t.^w a<w>.b(w)")));
    CHECK(are_congruent(test_of("a(w,a).a<w>", "a(l).l(x).l(y).y<x>")));
    CHECK(are_congruent("LIST L := b,c; " + test_of("a<L,a>", "_t.^w a<w>.w<b>.w<c>.w<a>")));
    CHECK(are_congruent("AGENT A(x,y) := ^b x<b>.y<b>; " + test_of("A[b,b]", "^c. b<c>.b<c>")));
    CHECK(are_congruent(test_of("^a a<b> | !c<c> | a<a>", "(!(c<c>)) | a<a>")));
    CHECK(!are_congruent(test_of("a<b,c>", "a<c,b>")));
}

}  // namespace
}  // namespace graft::pi::testing

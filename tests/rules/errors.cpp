#include "rules/check.hpp"
#include "support.hpp"

namespace graft::testing {
namespace {

const std::string phils = "type Phil { left: Fork, holds: Fork*, hungry: flag, meals: int, goal: int? }; type Fork\n";

void check_refused(const std::string& text, const std::string& cause) {
    const std::string errors = errors_in(phils + text);
    INFO(text.substr(0, 200), "\n", errors);
    CHECK(errors.find(cause) != std::string::npos);
    CHECK(errors.find('\n') + 1 == errors.size());
}

std::string repeated(const std::string& text, int times) {
    std::string result;
    for (int index = 0; index < times; ++index) {
        result += text;
    }
    return result;
}

TEST_CASE("all errors come at once, with suggestions and without consequential ones") {
    CHECK(errors_in(phils + R"(rule eat {
    phil: Phil -lfet-> f: Fork
    phil.meals = 3
    g: Frok
    g.clean
    phli.hungry
}
rlue rest { }
rule think { p: Phil -left-> ; p.meals := "many" }
control { eta; rest }
)") == R"(3:17: 'Phil' has no field 'lfet'; did you mean 'left'?
4:16: expected the end of the line, found '='; '==' compares and ':=' assigns
5:8: unknown type 'Frok'; did you mean 'Fork'?
7:5: 'phli' is not declared; did you mean 'phil'?
9:1: expected a declaration, found 'rlue'; did you mean 'rule'?
10:30: expected an expression, found ';'
11:11: unknown rule or procedure 'eta'; did you mean 'eat'?
)");
}

TEST_CASE("the habits of other languages get advice") {
    check_refused("rule r { p: Phil; n: int; if { p.hungry } then { n == 1 } else { n == 2 } }", "an inner one cannot");
    check_refused("rule r { p: Phil; f: Fork; f <-left+- p }", "arrows point to the right");
    check_refused("rule r { p: Phil -left-> g }", "as in 'g: T'");
    check_refused("rule r { p: Phil; p.hungry or { p.meals > 0 } }", "'exists { }'");
    check_refused("rule r { p: Phil; exists { p.hungry } or p.meals > 0 }", "put it in parentheses");
    check_refused("type Sage extends Phil", "expected ':' before a supertype");
    check_refused("enum Mood { }", "an enumeration needs a member");
    check_refused("# note", "a comment starts with //");
}

TEST_CASE("a forall that only selects is warned of") {
    const auto warnings = [](const std::string& body) { return read(phils + "rule r { " + body + " }").warnings; };
    CHECK(
        warnings("forall { p: Phil; not p.hungry }").at(0).starts_with("test.graft:2:10: this 'forall' always holds"));
    for (const char* body : {"forall { p: Phil; exists { p.hungry } }", "forall+ { p: Phil }", "count { :Phil } > 1",
                             "forall { p: Phil; - p.hungry }", "forall { p: Phil; + p.hungry }"}) {
        CHECK(warnings(body).empty());
    }
}

TEST_CASE("an error shows its line and a caret, however the file was saved") {
    CHECK_THROWS_WITH(read("\xEF\xBB\xBFtype Café\r\n\r\nrule r { é: Café; é.x }\r\n"),
                      "test.graft:3:21: error: 'Café' has no field 'x'\n"
                      "    rule r { é: Café; é.x }\n"
                      "                        ^");
    CHECK_THROWS_AS(read(std::string("t\0y\0", 4)), InputError);
    CHECK_THROWS_AS(SourceFile::read("no/such.graft"), InputError);
}

TEST_CASE("faults of syntax") {
    check_refused("rule a { p: Phil\nrule b { q: Phil }", "2:8: this '{' is never closed");
    check_refused("rule a \"{p.meal}\" { p: Phil }", "2:12: 'Phil' has no field 'meal'; did you mean 'meals'?");
    check_refused("rule a \"{p\" { p: Phil }", "write a brace itself as '{{'");
    check_refused("rule a { p: Phil; p.meals ≤ 3 }", "unexpected character '≤'");
    check_refused("rule a priorty 2 { }", "did you mean 'priority'?");
    check_refused("rule a { p: Phil; p.hungry && p.hungry }", "the words 'not', 'and' and 'or'");
    check_refused("rule a { f: Fork <-left- p: Phil }", "arrows point to the right");
    check_refused("/* never closed", "no closing");
}

TEST_CASE("faults of rules") {
    check_refused("rule r { p: Phil; p.meals + 1.0 > 2.0 }", "'+' does not apply to (int, real)");
    check_refused("rule r { p: Phil; p.meals := \"x\" }", "is an attribute of sort int, not of sort string");
    check_refused("rule r { p: Phil -left-> p }", "is an edge to 'Fork', not an edge to 'Phil'");
    check_refused("rule r { p: Phil; p.holds == p.left }", "may have several targets");
    check_refused("rule r { p: Phil; p.meals := if p.hungry then p.goal else 0 }", "'goal' may be absent");
    check_refused("rule r \"{p.goal}\" { p: Phil }", "'goal' may be absent");
    check_refused("rule r injective { p: Phil; p.left := p.left }", "must name each node");
    check_refused("rule r { n: int; n > 0 }", "nothing gives 'n' a value");
    check_refused("rule r(n: int) { n > 0 }", "gets no value from the rule");
    check_refused("rule r { not { + :Fork } }", "a condition cannot change the graph");
    check_refused("error e { - :Fork }", "cannot change the graph");
    check_refused("rule r { + f: Fork; :Phil -left-> f }", "is created by the rule");
    check_refused("rule r { f: Fork; + f: Fork }", "already declared");
    check_refused("rule r { p: Phil; + p -left+-> :Fork }", "a path can only be matched");
    check_refused("abstract type A; rule r { + :A }", "not abstract");
    check_refused("pattern unused(p: Phil) { p.thirsty }", "no field 'thirsty'");
    check_refused("rule r { let a = b; let b = a }", "in terms of itself");
}

TEST_CASE("faults of types and start graphs") {
    check_refused("type A: A", "its own supertype");
    check_refused("type A { n: int(3..1) }", "empty range");
    check_refused("type A { n: itn }; rule r { a: A; a.n > 0 }", "did you mean 'int'?");
    check_refused("start { p: Phil { meals = true } }", "not of sort bool");
    check_refused("start { f: Fork; f: Fork }", "already declared");

    HostGraph graph;
    graph.add_flag(graph.add_node("Phil"), "hungy");
    graph.add_flag(graph.add_node("Phil"), "hungy");
    graph.add_node("Spoon");
    const std::vector<Diagnostic> errors = check_graph(graph, read(phils).types);
    REQUIRE(errors.size() == 2);
    CHECK(errors[0].message == "in the start graph, a node has the unknown type 'Spoon'");
    CHECK(errors[1].message.ends_with("cannot have the flag 'hungy'; did you mean 'hungry'?"));
}

TEST_CASE("faults of control") {
    const std::string rules = "rule get(out p: Phil) {}; rule use(in p: Phil) {}; error bad { :Fork }\n";
    check_refused(rules + "control { use }", "needs a value");
    check_refused(rules + "control { use(1) }", "is of sort node, not int");
    check_refused(rules + "control { get(out p); get(p) }", "is a result");
    check_refused(rules + "control { get(_, _) }", "takes 1 argument, not 2");
    check_refused(rules + "control { try { get(out p) }; use(p) }", "'p' may not have been set");
    check_refused(rules + "control { bad }", "cannot be called");
    check_refused(rules + "function f(out p) { get(out p) or get }", "may end without setting");
    check_refused(rules + "function f { try { get }; f }; function g { f }", "'f' has unguarded recursion");
    check_refused(rules + "recipe r { f }; function f { loop { get } }", "may end at once");
    CHECK(errors_in(phils + rules + "recipe r { get(out p); use(p); try { r } }").empty());
}

TEST_CASE("deep or endless nesting is refused") {
    constexpr int deep = 20'000;
    for (const std::string& text : {
             "rule r { " + repeated("(", deep) + " }",
             "rule r { " + repeated("not { ", deep) + repeated("}", deep) + " }",
             "rule r { 0 < 1" + repeated(" + 1", deep) + " }",
             "rule r { _ -" + repeated("~", deep) + "left-> _ }",
             "control { " + repeated("loop { ", deep) + repeated("}", deep) + " }",
             std::string("pattern p(f: Fork) { p(f); p(f) }"),
             std::string("path p = p . p"),
         }) {
        CHECK(errors_in(phils + text).find("nested") != std::string::npos);
    }
}

}  // namespace
}  // namespace graft::testing

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "fixture.hpp"

namespace graft::test {

namespace {

using Faults = std::vector<std::pair<std::string, std::string>>;

/// Each content, as that file of the grammar, must give its message.
void check_faults(Files files, const std::string& path, const Faults& faults) {
    for (const auto& fault : faults) {
        files[path] = fault.first;
        const std::string errors = errors_of(files);
        CHECK_MESSAGE(contains(errors, fault.second), fault.first.substr(0, 200), " gave: ", errors);
    }
}

Files typed_files() {
    return {{"system.properties", "typeGraph=t"},
            {"t.gty",
             "top[type:Top] top[abs:] top[abs:e] a[type:A] a-sub:->top b[type:B] b-sub:->top a[int:x] a[flag:f] "
             "a-out=0..1:e->b b[part:has] c[type:C]"}};
}

std::string repeated(const std::string& text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i) {
        result += text;
    }
    return result;
}

}  // namespace

TEST_CASE("every error is reported, with its place, rule and label") {
    const std::string errors = errors_of({{"a.gpr", "n[wat:x] n-new:a*->m"},
                                          {"b.gpr", "n[let:x=1+]"},
                                          {"start.gst", "n[del:]"},
                                          {"c.gcp", "a;\n  missing;"},
                                          {"system.properties", "controlProgram=c\nmatchInjective=yes"}});
    CHECK(contains(errors, "a.gpr:7:5: rule 'a', label 'wat:x': unknown prefix"));
    CHECK(contains(errors, "a.gpr:13:5: rule 'a', label 'new:a*': a regular expression cannot be created"));
    CHECK(contains(errors, "b.gpr:7:5: rule 'b', label 'let:x=1+': expected a name or value"));
    CHECK(contains(errors, "start.gst:7:5: graph 'start', label 'del:': the prefix 'del:' is not allowed"));
    CHECK(contains(errors, "c.gcp:2:3: control program 'c': unknown rule or procedure 'missing'"));
    CHECK(contains(errors, "system.properties:2:1: property matchInjective"));
    CHECK(std::ranges::count(errors, '\n') == 6);
}

TEST_CASE("columns count characters in a file without line breaks") {
    const auto edge = [](const std::string& label) {
        return "<edge from='é' to='é'><attr name='label'><string>" + label + "</string></attr></edge>";
    };
    const std::string errors =
        errors_of({{"r.gpr", "<gxl><graph><node id='é'/>" + edge("new:a*") + edge("wat:") + "</graph></gxl>"}});
    CHECK(contains(errors, "r.gpr:1:68: rule 'r', label 'new:a*'"));
    CHECK(contains(errors, "r.gpr:1:146: rule 'r', label 'wat:'"));
}

TEST_CASE("ill-formed rules") {
    check_faults({}, "r.gpr",
                 {{"<gxl><graph>", "malformed XML"},
                  {"<html/>", "not GXL"},
                  {"<gxl><graph><edge from='a' to='a'/></graph></gxl>", "'a', which is not a node"},
                  {"n[del:] n[new:]", "already 'del:'"},
                  {"n[del:] m[new:] n-e->m", "cannot join"},
                  {"n[new:] n-del:e->m", "cannot touch"},
                  {"n-del:a.b->m", "cannot be deleted"},
                  {"n-a.!b->m", "only negate the whole"},
                  {"n-new:?->m", "needs a name"},
                  {"n-new:?x->m", "gives the variable 'x' its value"},
                  {"n-flag:f->m", "belongs on one node"},
                  {"n-new:=->a n-new:=->b", "already merged"},
                  {"p[forall:] q[forall:] p-in->q q-in->p", "cycle"},
                  {"p[forall:] q[forall:] n-@->p m-@->q n-e->m", "neither lies inside"},
                  {"n[del=q:e]", "no quantifier is named 'q'"},
                  {"n[par:1]", "parameter 0 is missing"},
                  {"n[parin:0] n[new:]", "cannot be 'new:'"},
                  {"v[int:] v[new:]", "cannot be 'new:'"},
                  {"n[test:x==y]", "ambiguous"},
                  {"n[test:1+true>0]", "does not take"},
                  {"n[test:m.x>0]", "no node is named 'm'"},
                  {"n[new:] n[let:x=y+1]", "only being created"},
                  {"p-arg:0->a a[int:1] p-int:add->b b[int:]", "needs an 'arg:1'"},
                  {"q[forall:] m[id:m] m-@->q n[let:x=int:bigmax(m.x)]", "forallx"},
                  {"n-new:x->v v[int:]", "r.gpr:"},
                  {"v[id:v] v[int:v+1]", "r.gpr:"},
                  {"@actionRole=forbidden n[del:]", "changes the graph"},
                  {"@priority=high n[]", "not a natural number"}});
    CHECK(contains(errors_of({{"r - Copy.gpr", "n[del:]"}}), "not a valid name"));
}

TEST_CASE("ill-typed rules and graphs") {
    check_faults(typed_files(), "r.gpr",
                 {{"n[]", "has no type"},
                  {"n[type:Tpo]", "did you mean 'Top'"},
                  {"n[type:A] n[type:B]", "already has a type"},
                  {"n[type:?]", "covers the others"},
                  {"n[type:Top] n[new:]", "abstract"},
                  {"n[type:Top] n[new:e]", "abstract"},
                  {"n[type:A] n[new:type:B]", "cannot change a node's type"},
                  {"n[type:Top] n[flag:f]", "type Top has no flag 'f'"},
                  {"n[type:A] n[let:x=true]", "sort int"},
                  {"n[type:A] m[type:C] n-e.has->m", "no such path"},
                  {"n[type:A] n[flag:?v] m[type:B] m[new:flag:?v]", "type B has no flag 'f'"},
                  {"n[type:A] m[type:B] n-new:=->m", "may have type A"}});
    check_faults(typed_files(), "start.gst",
                 {{"n[]", "has no type"},
                  {"n[type:Top]", "abstract"},
                  {"n[type:A] n[let:x=1.5]", "no attribute 'x' of sort real"},
                  {"n[type:A] n[let:x=1+1]", "must be a constant"},
                  {"n[type:A] a[type:B] b[type:B] n-e->a n-e->b", "multiplicity 0..1"},
                  {"a[type:B] b[type:B] a-has->b b-has->a", "cycle"}});
    check_faults(typed_files(), "t.gty",
                 {{"a[e]", "no 'type:' label"},
                  {"a[type:A] a[out=2..1:e]", "not a multiplicity"},
                  {"a[type:A] b[type:B] a-sub:->b b-sub:->a", "t.gty:"},
                  {"a[type:A] b[type:B] b-sub:->a a[e] b[e]", "can be confused"}});
}

TEST_CASE("ill-formed control programs") {
    check_faults({{"system.properties", "controlProgram=c"},
                  {"r.gpr", "n[del:] n[parin:0]"},
                  {"off.gpr", "@enabled=false n[del:]"},
                  {"bad.gpr", "@actionRole=forbidden n[]"}},
                 "c.gcp",
                 {{"r(", "c.gcp:1:3"},
                  {"alap {\n r r; }\nif r;", "c.gcp:3:4"},
                  {"/* r;", "comment is not closed"},
                  {"package p;", "package"},
                  {"import p.r;", "to import"},
                  {"off;", "is disabled"},
                  {"bad;", "is a constraint"},
                  {"r;", "no value for its input"},
                  {"r();", "takes 1 arguments"},
                  {"{ node n; } r(n);", "not declared"},
                  {"node n; node n;", "already declared"},
                  {"node n; r(n);", "c.gcp:1:"},
                  {"r(1);", "c.gcp:1:"},
                  {"function r() {}", "already taken"}});
    CHECK(contains(errors_of({{"r.gpr", "n[del:] n[parin:0]"}}), "without a control program"));
    CHECK(contains(errors_of({{"system.properties", "controlProgram=a b"}, {"a.gcp", "any;"}, {"b.gcp", "any;"}}),
                   "only one active program"));
}

TEST_CASE("what is out of scope is refused by name") {
    check_faults({{"r.gpr", "v[int:] v[ask:0]"}}, "system.properties",
                 {{"algebraFamily=term", "term algebra"},
                  {"userOperations=my.Ops", "user operations"},
                  {"valueOracle=dialog", "value oracle 'dialog'"}});
    check_faults({}, "r.gpr", {{"@matchFilter=my.filter n[]", "matchFilter"}, {"n[user:]", "user types"}});
}

TEST_CASE("deep nesting is refused") {
    const int deep = 50'000;
    check_faults(
        {}, "r.gpr",
        {{"n[test:" + repeated("(", deep) + "]", "nested more than"},
         {"n[test:" + repeated("1+", deep) + "1>0]", "nested more than"},
         {"n[test:" + repeated("sum(", 20) + "1" + repeated(repeated(",1", 150) + ")", 20) + ">0]", "nested more than"},
         {"n[" + repeated("(", deep) + "]", "nested more than"},
         {"n[" + repeated("-", deep) + "a]", "nested more than"}});
    check_faults({{"system.properties", "controlProgram=c"}}, "c.gcp",
                 {{repeated("{", deep), "nested more than"},
                  {repeated("(", deep), "nested more than"},
                  {repeated("(", 60) + "any" + repeated(")+", 60) + ";", "nested too deeply"}});
}

TEST_CASE("what would expand without bound is refused") {
    std::string counted_levels = "q0[forallx:]";
    for (int level = 1; level < 20; ++level) {
        const std::string own = std::to_string(level);
        const std::string outer = "q" + std::to_string(level - 1);
        counted_levels += " q" + own + "[forallx:] q" + own + "-in->" + outer + " q" + own + "-count->c" + own + " c" +
                          own + "[int:] c" + own + "-@->" + outer;
    }
    for (int flag = 0; flag < 500; ++flag) {
        counted_levels += " n-@->q19 n[flag:f" + std::to_string(flag) + "]";
    }
    check_faults({}, "r.gpr",
                 {{counted_levels, "expand to more than 100000 parts"},
                  {"n[let:x=" + repeated("9", 10'001) + "]", "more than 10000 digits"},
                  {"<!DOCTYPE gxl [\n <!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><gxl><graph id='&b;'/></gxl>",
                   "r.gpr:2:2: rule 'r': entity declarations are not supported"}});
    check_faults({{"system.properties", "controlProgram=c"}}, "c.gcp",
                 {{repeated("(", 12) + repeated("r", 100'000) + repeated(")+", 12) + ";", "more than 64 MB"}});
}

TEST_CASE("a flood of errors ends the reading") {
    std::string sketch;
    for (int node = 0; node < 300; ++node) {
        sketch += " n" + std::to_string(node) + "[wat:]";
    }
    const Files control{{"system.properties", "controlProgram=c"}};
    for (Files files : {Files{{"a.gpr", sketch}, {"b.gpr", sketch}}, Files{{"start.gst", sketch}},
                        Files{{"c.gcp", repeated(";", 300)}}, Files{{"c.gcp", repeated("missing;", 300)}}}) {
        files.insert(control.begin(), control.end());
        CHECK(std::ranges::count(errors_of(files), '\n') == 100);
    }
    CHECK(load({{"off.gpr", "@enabled=false" + sketch}}, {.with_disabled_rules = true}).disabled_rules.empty());
}

TEST_CASE("no part of a GXL file that holds nodes or edges is skipped") {
    check_faults({}, "start.gst",
                 {{"<gxl><graph/><graph/></gxl>", "1:14: graph 'start': a second <graph>"},
                  {"<gxl><graph/></gxl><gxl><graph/></gxl>", "1:20: graph 'start': malformed XML: a second root"},
                  {"<gxl><graph><node id='a'><graph/></node></graph></gxl>", "a <graph> inside a node"},
                  {"<gxl><graph><rel/></graph></gxl>", "a hyperedge"}});
}

TEST_CASE("a random rule is either read or refused with a place") {
    // clang-format off
    const std::vector<std::string> labels{
        "del:", "new:", "not:", "cnew:", "forall:", "forallx:", "exists=q:", "existsx:", "in", "@", "@", "count", "e",
        "del:e", "new:e", "not:e", "use=q:e", "=", "!=", "new:=", "or:", "?x", "new:?x", "e*", "!e", "type:A", "type:#A",
        "type:?t", "flag:f", "int:", "int:1", "int:a.x", "int:add", "int:sum", "arg:0", "arg:1", "id:a", "par:0", "par:",
        "let:x=x+1", "test:a.x>q.count", "let:x=int:sum(a.x)", "del:int:x", "rem:"};
    // clang-format on
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 1000; ++round) {
        Files files = round % 2 == 0 ? typed_files() : Files();
        std::string& sketch = files["r.gpr"] = round % 2 == 0 ? "n0[type:A] n1[type:B]" : "";
        for (auto count = random() % 7; count > 0; --count) {
            const auto source = random() % 3;
            const auto target = random() % 2 == 0 ? source : random() % 3;
            sketch +=
                " n" + std::to_string(source) + "-" + labels[random() % labels.size()] + "->n" + std::to_string(target);
        }
        const std::string errors = errors_of(files);
        accepted += errors.empty() ? 1 : 0;
        CHECK_MESSAGE((errors.empty() || errors.starts_with("r.gpr:")), sketch, " gave: ", errors);
    }
    CHECK(accepted > 100);
}

}  // namespace graft::test

#include <doctest/doctest.h>

#include "engine/simulator.hpp"
#include "fixture.hpp"

namespace graft::test {

TEST_CASE("without properties, a grammar has GROOVE's defaults") {
    const GpsGrammar read = load({{"r.gpr", "n[del:]"}, {"start.gst", "a[]"}});
    CHECK(read.start_name == "start");
    CHECK(read.grammar.start.nodes.size() == 1);
    CHECK(read.grammar.settings == Settings{.algebra = Algebra::int32, .reals = Reals::tolerant, .strict = false});
    CHECK_FALSE(read.grammar.main);
}

TEST_CASE("only grammars before version 3.2 start from 'start' unasked") {
    CHECK(errors_of({{"system.properties", "grammarVersion=3.1"}}).empty());
    CHECK(contains(errors_of({{"system.properties", "grammarVersion=3.10"}}), "no active start graph"));
}

TEST_CASE("the start graph is chosen by name, by path or by value") {
    const Files files{{"start.gst", "a[]"}, {"big/two.gst", "a[] b[]"}};
    for (const char* name : {"big.two", "big/two", "big/two.gst"}) {
        CHECK(load(files, {.start = {name}}).grammar.start.nodes.size() == 2);
    }
    const Folder folder;
    const auto outside = folder.write("a", drawn({{"three.gst", "a[] b[] c[]"}})) / "three.gst";
    const GpsGrammar joined = load(files, {.start = {outside.string(), "start"}});
    CHECK(joined.grammar.start.nodes.size() == 4);
    CHECK(joined.start_name == "three_start");
    CHECK(load(files, {.start_graph = read_host_graph(outside)}).grammar.start.nodes.size() == 3);
    CHECK(contains(errors_of(files, {.start = {"strat"}}), "did you mean 'start'"));
}

TEST_CASE("a start graph from outside is checked against the types") {
    HostGraph graph;
    graph.add_node("Stranger");
    CHECK(contains(errors_of({{"t.gty", "a[type:A]"}, {"system.properties", "typeGraph=t"}}, {.start_graph = graph}),
                   "Stranger"));
}

TEST_CASE("properties are replaced, extended or read from another file") {
    const Files files{{"a.gty", "a[type:A]"},
                      {"b.gty", "a[type:A] a[import:] b[type:B] b-sub:->a"},
                      {"system.properties", "typeGraph=a\nexplorationStrategy=dfs final 0"}};
    CHECK(load(files).exploration_strategy == "dfs final 0");
    CHECK(load(files, {.overrides = {{"typeGraph", "b", true}}}).grammar.types.nodes.size() == 2);
    CHECK(contains(errors_of(files, {.overrides = {{"typeGraph", "b"}}}), "type A is imported"));
    CHECK(contains(errors_of(files, {.overrides = {{"typegraph", "b"}}}), "did you mean 'typeGraph'"));
    const Folder folder;
    const auto other = folder.write("a", {{"p.properties", "algebraFamily=big"}}) / "p.properties";
    const Grammar grammar = load(files, {.properties_file = other}).grammar;
    CHECK(grammar.settings.algebra == Algebra::big);
    CHECK(grammar.types.nodes.empty());
}

TEST_CASE("disabled rules are kept apart, and may be faulty") {
    const Files files{{"a.gpr", "@enabled=false n[del:]"},
                      {"b.gpr", "n[del:]"},
                      {"c.gpr", "@enabled=false n[del:]"},
                      {"d.gpr", "@enabled=false n[what:]"},
                      {"system.properties", "ruleEnabling=+a -b"}};
    const GpsGrammar read = load(files, {.with_disabled_rules = true});
    REQUIRE(read.grammar.rules.size() == 1);
    CHECK(read.grammar.rules[0].name == "a");
    CHECK(read.disabled_rules.size() == 2);
}

TEST_CASE("isomorphism is only switched off where no rule creates nodes") {
    const std::string off = "checkIsomorphism=false";
    CHECK_FALSE(load({{"r.gpr", "n[del:]"}, {"system.properties", off}}).grammar.settings.symmetry);
    const Grammar creating = load({{"r.gpr", "q[forall:] n[new:] n-@->q"}, {"system.properties", off}}).grammar;
    CHECK(creating.settings.symmetry);
    CHECK(creating.warnings.size() == 1);
}

TEST_CASE("a rule keeps its names, remarks and old-style priority") {
    const Rule rule =
        load({{"p/3.eat.gpr", "@remark=Eats. n[id:phil] n[del:flag:f] r[rem:] r[Slowly:~yes.]"}}).grammar.rules.at(0);
    CHECK(rule.name == "p.eat");
    CHECK(rule.priority == 3);
    CHECK(rule.documentation == "Eats.\nSlowly: yes.");
    CHECK(rule.variables.at(0).name == "phil");
}

TEST_CASE("operator nodes become one expression") {
    const Rule rule = load({{"r.gpr",
                             "n-x->v v[int:] one[int:1] p-arg:0->v p-arg:1->one p-int:add->s s[int:] "
                             "q-arg:0->s q-arg:1->v q-int:gt->t t[bool:true]"}})
                          .grammar.rules.at(0);
    const Expression v = Expression::of_variable(1);
    const Expression sum = Expression::of_operation(Operator::add, {v, Expression::of_constant(std::int64_t{1})});
    CHECK(rule.variables.size() == 2);
    CHECK(rule.top.tests == std::vector{Expression::of_operation(Operator::greater, {sum, v})});
}

TEST_CASE("format strings are filled with the parameters") {
    const Machine machine(load({{"start.gst", "a[let:x=7] a[let:s=\"hi\"]"},
                                {"r.gpr",
                                 "@transitionLabel=%2$s~at~%1$d%% @printFormat=%s,%s%n "
                                 "n-del:x->v v[int:] v[par:0] n-s->w w[string:] w[par:1]"}})
                              .grammar);
    const Step step = Simulator(machine).take(0);
    CHECK(step.label == "hi at 7%");
    CHECK(step.applications.at(0).output == "7,hi\n");
    CHECK(load({{"r.gpr", "@transitionLabel=%s n[del:]"}}).grammar.warnings.size() == 1);
}

}  // namespace graft::test

// Each grammar here isolates one point of GROOVE's meaning. Unless a comment says otherwise, the counts are those that
// GROOVE 7.5.3 reports for it.

#include <doctest/doctest.h>

#include "engine/explore.hpp"
#include "fixture.hpp"

namespace graft::test {

namespace {

/// States, transitions, final states and error states.
std::string counts(const Files& files) {
    const Exploration run = explore(Machine(load(files).grammar), {.threads = 1, .limits = {.max_states = 1000}});
    return std::to_string(run.states) + " " + std::to_string(run.transitions) + " " + std::to_string(run.final_states) +
           " " + std::to_string(run.error_states);
}

std::string controlled(Files rules, const std::string& program) {
    rules.insert({{"c.gcp", program}, {"system.properties", "controlProgram=c"}});
    return counts(rules);
}

const std::string numbers = "a[let:x=1] b[let:x=2] c[let:x=3] d[flag:other]";
const std::string chain_types = "a[type:A] b[type:B] c[type:C] b-sub:->a c-sub:->b a[flag:f] a[e] a[int:x]";
const Files packaged_rules{{"a.gpr", "n[del:flag:a]"},
                           {"b.gpr", "n[del:flag:b]"},
                           {"p/c.gpr", "n[del:flag:c]"},
                           {"p/q/d.gpr", "@priority=1 n[del:flag:d]"},
                           {"start.gst", "n[flag:a] n[flag:b] n[flag:c] n[flag:d]"}};
const Files get_and_put{{"get.gpr", "n-del:x->v v[int:] v[parout:0]"},
                        {"put.gpr", "n[flag:other] n-new:y->v v[int:] v[parin:0]"},
                        {"start.gst", numbers}};

}  // namespace

TEST_CASE("test: on an absent node") {
    CHECK(counts({{"start.gst", numbers + " d-e->a d-e->b a-e->a"},
                  {"r.gpr", "n-e->m m[not:] m[test:x>1] n[cnew:flag:f]"}}) == "8 12 1 0");
}

TEST_CASE("operators evaluate all their operands") {
    CHECK(counts({{"start.gst", "a[let:x=0] b[let:x=2]"}, {"r.gpr", "n[test:x==0|4/x>1] n[cnew:flag:f]"}}) ==
          "2 1 1 0");
}

TEST_CASE("! binds more weakly than ==") {
    CHECK(counts({{"start.gst", numbers}, {"r.gpr", "n[test:!x==1&x-1*2<1] n[cnew:flag:f]"}}) == "2 1 1 0");
}

TEST_CASE("an effect is anchored on its value") {
    CHECK(controlled({{"start.gst", numbers}, {"r.gpr", "n[flag:other] n[new:let:s=int:p.x+q.x] p[id:p] q[id:q]"}},
                     "r;") == "6 5 5 0");
}

TEST_CASE("a hidden parameter and a colour are anchors") {
    CHECK(controlled({{"start.gst", numbers},
                      {"r.gpr", "n[par:] m[new:]"},
                      {"s.gpr", "n[color:red] m[new:]"},
                      {"t.gpr", "n[] m[new:]"}},
                     "r|s|t;") == "2 9 1 0");
}

TEST_CASE("old parameter numbers") {
    CHECK(controlled({{"start.gst", numbers}, {"r.gpr", "n[par=$1:] v[int:] v[par=$2:] n-del:x->v"}},
                     "node n; int v; r(out n, out v); r(_, 2);") == "6 5 2 0");
}

TEST_CASE("the children of a forall are alternatives") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:p] a-e->x a-f->y b-e->z"},
                  {"r.gpr",
                   "q[forall:] n[flag:p] n-@->q e[exists:] e-in->q f[exists:] f-in->q u-@->e n-del:e->u v-@->f "
                   "n-del:f->v"}}) == "3 2 2 0");
}

TEST_CASE("two foralls in a forall are alternatives, and both count") {
    CHECK(counts({{"start.gst", "a[flag:p] a-e->x a-e->y a-f->y"},
                  {"r.gpr",
                   "q[forallx:] n[del:flag:p] n-@->q e[forall:] e-in->q f[forall:] f-in->q u-@->e n-del:e->u v-@->f "
                   "n-f->v k[int:2] e-count->k"}}) == "3 2 2 0");
}

TEST_CASE("an empty forallx takes its parent's match away") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:p] a-e->x"},
                  {"r.gpr", "q[forallx:] n[del:flag:p] n-@->q e[forallx:] e-in->q u-@->e n-e->u"}}) == "2 1 1 0");
}

TEST_CASE("a fixed count filters the matches around it") {
    CHECK(
        counts({{"start.gst", "a[flag:p] b[flag:p] a-e->x a-e->y b-e->x"},
                {"r.gpr", "q[forallx:] n[del:flag:p] n-@->q e[forall:] e-in->q u-@->e n-e->u k[int:2] e-count->k"}}) ==
        "2 1 1 0");
}

TEST_CASE("an optional level whose forallx is empty") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:go]"},
                  {"r.gpr", "g[del:flag:go] q[existsx:] n[del:flag:p] n-@->q e[forallx:] e-in->q u-@->e n-e->u"}}) ==
          "2 1 1 0");
}

TEST_CASE("a wildcard counts edges and a path counts ends") {
    CHECK(counts({{"start.gst", "a[flag:p] a-e->b a-f->b"},
                  {"r.gpr", "n[flag:p] q[forall:] m-@->q n-?->m k[int:2] q-count->k"},
                  {"s.gpr", "n[flag:p] q[forall:] m-@->q n-e|f->m k[int:1] q-count->k"}}) == "1 2 1 0");
}

TEST_CASE("a deleted wildcard is one edge") {
    CHECK(counts({{"start.gst", "a-e->b a-f->b a[flag:g] a[flag:h]"},
                  {"r.gpr", "n-del:?->m"},
                  {"s.gpr", "n[del:flag:?[^h]]"}}) == "8 12 1 0");
}

TEST_CASE("set operators and counts in expressions") {
    CHECK(
        counts(
            {{"start.gst", numbers},
             {"r.gpr",
              "n[flag:other] q[forallx:] q[id:q] m[id:m] m-@->q n[cnew:let:s=int:sum(m.x)*10+int:bigmax(m.x)+q.count]"},
             {"s.gpr", "n[test:s==66]"}}) == "2 2 1 0");
}

TEST_CASE("a test on a quantifier") {
    CHECK(counts({{"start.gst", numbers}, {"r.gpr", "q[forall:] q[test:count>1] m-@->q m[del:int:x]"}}) == "2 1 1 0");
}

TEST_CASE("or: joins negative conditions") {
    CHECK(counts({{"start.gst", "a[flag:p] a-e->x b[flag:p] b-e->x b-f->y c[flag:p]"},
                  {"r.gpr", "n[del:flag:p] u[not:] v[not:] n-e->u n-f->v u-or:->v"}}) == "4 4 1 0");
}

TEST_CASE("a negated label inside a negative condition") {
    CHECK(counts({{"start.gst", "a[flag:p] a-e->x x[flag:g] b[flag:p] b-e->y"},
                  {"r.gpr", "n[del:flag:p] u[not:] n-e->u u[!flag:g]"}}) == "2 1 1 0");
}

TEST_CASE("cnew: on a node") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:p] b-e->x x[type:T]"},
                  {"r.gpr", "n[flag:p] u[cnew:] u[type:T] n-e->u u[new:flag:g]"}}) == "2 1 1 0");
}

TEST_CASE("rhsIsNAC inside a quantifier") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:p] b-e->x"},
                  {"r.gpr", "q[forallx:] n[flag:p] n-@->q u[new:] u-@->q n-e->u"},
                  {"system.properties", "rhsIsNAC=true"}}) == "2 1 1 0");
}

TEST_CASE("checkCreatorEdges covers assignments") {
    CHECK(counts({{"start.gst", numbers}, {"r.gpr", "n[let:x=2]"}, {"system.properties", "checkCreatorEdges=true"}}) ==
          "4 4 1 0");
}

TEST_CASE("an edge that is deleted and created is no anchor") {
    CHECK(controlled({{"start.gst", numbers}, {"r.gpr", "n[let:x=int:x] m[new:]"}}, "r;") == "2 1 1 0");
}

TEST_CASE("flags and types dangle, attributes do not") {
    CHECK(counts({{"start.gst", "a[let:x=1] b[flag:f] c[type:T] d[]"},
                  {"r.gpr", "n[del:]"},
                  {"system.properties", "checkDangling=true"}}) == "4 4 1 0");
}

TEST_CASE("without a type graph, types are marks") {
    CHECK(counts({{"start.gst", "a[type:A] a[type:B] b[type:A] b[flag:f]"},
                  {"r.gpr", "n[del:type:A] n[new:type:C]"},
                  {"s.gpr", "n[del:flag:?]"},
                  {"t.gpr", "n[type:?[^A,B]]"}}) == "8 18 1 0");
}

TEST_CASE("a merger joins marks") {
    CHECK(counts({{"start.gst", "a[type:A] b[type:B]"},
                  {"r.gpr", "n[type:A] m[type:B] n-new:=->m n-!=->m"},
                  {"s.gpr", "n[type:A] n[type:B]"}}) == "2 2 1 0");
}

TEST_CASE("injective matching reaches into negations") {
    CHECK(counts({{"start.gst", "a[flag:p] a[e] b[flag:p] b-e->a"},
                  {"r.gpr", "@injective=true n[del:flag:p] u[not:] n-e->u"}}) == "2 1 1 0");
}

TEST_CASE("injective matching and unequal values") {
    CHECK(counts({{"start.gst", "a[let:x=1] a[let:y=1]"},
                  {"r.gpr", "n-x->u n-y->v u[int:] v[int:] u-not:=->v"},
                  {"s.gpr", "n-x->u n-y->v u[int:] v[int:] u-!=->v"},
                  {"system.properties", "matchInjective=true"}}) == "1 1 1 0");
}

TEST_CASE("exact types in paths and negations") {
    CHECK(counts({{"t.gty", chain_types},
                  {"start.gst", "a[type:A] b[type:B] c[type:C] a-e->b b-e->c c-e->a"},
                  {"r.gpr", "n[type:A] m[type:A] n-{e.type:#B}->m m[cnew:flag:f]"},
                  {"s.gpr", "n[type:A] n[not:type:#A] n[cnew:flag:f]"},
                  {"system.properties", "typeGraph=t\n"}}) == "4 6 1 0");
}

TEST_CASE("a part may have two containers") {
    CHECK(counts({{"t.gty", "a[type:A] a[part:e]"},
                  {"start.gst", "a[type:A] b[type:A] c[type:A]"},
                  {"r.gpr", "n[type:A] m[type:A] n-cnew:e->m"},
                  {"system.properties", "typeGraph=t\n"}}) == "27 44 0 21");
}

TEST_CASE("multiplicities remove states") {
    CHECK(counts({{"t.gty", "a[type:A] a[in=0..1:out=0..1:e]"},
                  {"start.gst", "a[type:A] b[type:A]"},
                  {"r.gpr", "n[type:A] m[type:A] n-cnew:e->m"},
                  {"system.properties", "typeGraph=t\ntypePolicy=remove"}}) == "5 6 2 0");
}

TEST_CASE("quoted and literal labels") {
    CHECK(counts({{"start.gst", "a-:a:b->b b-x.y->c c-\"q\"->d"},
                  {"r.gpr", "n-del::a:b->m"},
                  {"s.gpr", "n-del:'x.y'->m"},
                  {"t.gpr", "n-del:\"q\"->m"}}) == "8 12 1 0");
}

TEST_CASE("an inverse path from a value") {
    CHECK(counts({{"start.gst", numbers + " e[let:x=1]"}, {"r.gpr", "n-{x.-x}->m n-!=->m n[cnew:flag:f]"}}) ==
          "3 3 1 0");
}

TEST_CASE("start graphs are joined by id") {
    CHECK(counts({{"start.gst", "a[id:a] a-e->b"},
                  {"more.gst", "x[id:a] x-f->y"},
                  {"r.gpr", "n-del:e->m n-f->k"},
                  {"system.properties", "startGraph=start more"}}) == "2 1 1 0");
}

TEST_CASE("any covers its own package and the imports") {
    CHECK(controlled(packaged_rules, "import p.c; #any;") == "8 12 1 0");
}

TEST_CASE("other leaves out what is called anywhere") {
    CHECK(controlled(packaged_rules, "function f() { a; } #*.other;") == "5 5 1 0");
}

TEST_CASE("a package with those below it") {
    CHECK(controlled(packaged_rules, "#p.*.any; p.any | b;") == "4 3 1 0");
}

TEST_CASE("do, until, plus and halt") {
    CHECK(controlled(packaged_rules, "do a; until (b) (p.c | p.q.d)+; if (true) halt") == "6 6 0 0");
}

TEST_CASE("assignments and expressions in control") {
    CHECK(controlled(get_and_put, "int i := get; { int j; j := get(); put(j); put(max(1, 2) * 2 - 1); }") ==
          "22 21 6 0");
}

TEST_CASE("stored output parameters") {
    CHECK(counts({{"get.gpr", "n-x->v v[int:] v[parout:0] @actionRole=transformer"},
                  {"start.gst", numbers},
                  {"system.properties", "storeOutParameters=true"}}) == "4 12 0 0");
}

TEST_CASE("a rule that is off") {
    CHECK(counts({{"a.gpr", "n[del:flag:a]"},
                  {"b.gpr", "n[del:flag:b]"},
                  {"f.gpr", "@actionRole=forbidden n[flag:a]"},
                  {"start.gst", "n[flag:a] n[flag:b]"},
                  {"system.properties", "actionPolicy=b:off f:silent"}}) == "2 2 1 0");
}

TEST_CASE("the default oracle") {
    CHECK(counts({{"r.gpr", "n[del:flag:other] n-new:y->v v[int:] v[ask:0]"},
                  {"s.gpr", "n[test:y==0]"},
                  {"start.gst", numbers},
                  {"system.properties", "valueOracle=default"}}) == "2 2 1 0");
}

TEST_CASE("the point algebra") {
    CHECK(counts({{"r.gpr", "n[test:x>5] n[cnew:flag:f] v[int:] n-new:y->v"},
                  {"s.gpr", "n-x->u m-x->v u[int:] v[int:] u-!=->v"},
                  {"start.gst", numbers},
                  {"system.properties", "algebraFamily=point"}}) == "4 6 1 0");
}

TEST_CASE("32-bit integers wrap") {
    CHECK(counts({{"r.gpr", "n[test:x>0] n[let:x=x*65536]"}, {"start.gst", "a[let:x=1]"}}) == "3 2 1 0");
}

TEST_CASE("big integers do not") {
    CHECK(counts({{"r.gpr", "n[test:x<100000000000000000000000] n[let:x=x*65536]"},
                  {"start.gst", "a[let:x=1]"},
                  {"system.properties", "algebraFamily=big"}}) == "6 5 1 0");
}

TEST_CASE("strings, reals and casts") {
    CHECK(counts({{"r.gpr", "n[test:s+toString(int:x)==\"a\\\"1\"&(int)(r*2.0)==3&length(s)==2&r+0.1-0.1==1.5]"},
                  {"start.gst", "a[let:x=1] a[let:s=\"a\\\"\"] a[let:r=1.5]"}}) == "1 1 1 0");
}

TEST_CASE("reals are equal approximately") {
    CHECK(counts({{"r.gpr", "n[test:r+0.2==0.3]"}, {"start.gst", "a[let:r=0.1]"}}) == "1 1 1 0");
}

TEST_CASE("a stored undefined value") {
    CHECK(counts({{"r.gpr", "n[del:flag:f] n[let:x=1/x]"}, {"start.gst", "a[let:x=0] a[flag:f]"}}) == "2 1 0 1");
}

TEST_CASE("a field that is read twice is read once") {
    CHECK(counts({{"start.gst", "a[let:x=1] a[let:x=5]"},
                  {"r.gpr", "n[test:x>2] n[test:x<3]"},
                  {"s.gpr", "n[test:x>2] n[let:x=0]"}}) == "2 1 1 0");
}

TEST_CASE("a test in a negative condition reads fields of its own") {
    CHECK(counts({{"start.gst", "a[let:x=1] b[let:x=2] a-e->b b-e->a c-e->a"},
                  {"r.gpr", "n[id:n] n-e->m m[not:] m[test:int:x>n.x] n[cnew:flag:f]"}}) == "4 4 1 0");
}

TEST_CASE("an absent constant joins its edges") {
    CHECK(counts({{"start.gst", "a[let:x=1] a[let:y=1] b[let:x=1]"},
                  {"r.gpr", "v[not:] v[int:1] n-x->v n-y->v n[cnew:flag:f]"}}) == "2 1 1 0");
}

TEST_CASE("an absent operator") {
    CHECK(counts({{"start.gst", numbers},
                  {"r.gpr",
                   "n-x->v v[int:] p[not:] p-arg:0->v p-arg:1->w w[int:2] p-int:lt->t t[bool:true] n[cnew:flag:f]"}}) ==
          "4 4 1 0");
}

TEST_CASE("quantifiers below an exists below a forall") {
    CHECK(counts({{"start.gst", "a[flag:p] b[flag:p] a-e->x a-e->y b-e->y x-f->z x-f->w"},
                  {"r.gpr",
                   "q[forallx:] n[del:flag:p] n-@->q e[exists:] e-in->q m-@->e n-e->m g[forall:] g-in->e k[del:] "
                   "k-@->g m-f->k"}}) == "3 2 2 0");
}

TEST_CASE("a label variable in a path and in a negation") {
    CHECK(counts({{"start.gst", "a-e->b b-e->c a-f->c c-f->a"},
                  {"r.gpr", "n-?x->m m-{?x+}->k k-not:?x->n n[cnew:flag:g]"}}) == "4 4 1 0");
}

TEST_CASE("a type variable makes a node") {
    CHECK(counts({{"t.gty", chain_types},
                  {"start.gst", "a[type:B] a[flag:f] b[type:C] b[flag:f]"},
                  {"r.gpr", "n[type:A] n[type:?t] n[del:flag:f] m[new:] m[type:?t]"},
                  {"s.gpr", "n[type:C] m[type:C] n-!=->m"},
                  {"system.properties", "typeGraph=t\n"}}) == "4 6 1 0");
}

TEST_CASE("an invariant and a deadlock") {
    CHECK(counts({{"start.gst", "n[flag:a] n[flag:b]"},
                  {"a.gpr", "n[del:flag:a]"},
                  {"b.gpr", "n[del:flag:b]"},
                  {"i.gpr", "@actionRole=invariant n[flag:a]"},
                  {"c.gcp", "(a | b); a;"},
                  {"system.properties", "controlProgram=c\ndeadlockPolicy=error"}}) == "4 5 0 2");
}

TEST_CASE("a recipe with a priority and results") {
    CHECK(controlled(get_and_put,
                     "recipe two(out int s) priority 1 { get(out s); get; } recipe low() { get; } int v := two(); "
                     "put(v); two | low;") == "16 18 3 0");
}

TEST_CASE("a call of a condition") {
    CHECK(controlled({{"start.gst", "n[flag:a]"}, {"a.gpr", "n[del:flag:a]"}, {"has.gpr", "n[flag:a]"}},
                     "while (has) a;") == "3 4 1 0");
}

TEST_CASE("an undefined value stops its state") {
    CHECK(counts({{"r.gpr", "n[del:flag:f] n[let:x=1/x] n[new:flag:g]"},
                  {"s.gpr", "n[del:flag:g]"},
                  {"c.gpr", "n[flag:g]"},
                  {"start.gst", "a[let:x=0] a[flag:f]"}}) == "2 1 0 1");
}

TEST_CASE("without a type policy, an undefined value is a value") {
    CHECK(counts({{"r.gpr", "n[del:flag:f] n[let:x=1/x] n[new:flag:g]"},
                  {"s.gpr", "n[del:flag:g]"},
                  {"t.gpr", "n[del:int:x]"},
                  {"start.gst", "a[let:x=0] a[flag:f]"},
                  {"system.properties", "typePolicy=off"}}) == "6 6 2 0");
}

TEST_CASE("the type policy can remove an undefined value") {
    CHECK(counts({{"r.gpr", "n[del:flag:f] n[let:x=1/x] n[new:flag:g]"},
                  {"s.gpr", "n[del:flag:g]"},
                  {"start.gst", "a[let:x=0] a[flag:f]"},
                  {"system.properties", "typePolicy=remove"}}) == "1 0 1 0");
}

TEST_CASE("an edge with the old spelling of its level is ignored") {
    CHECK(counts({{"start.gst", "a[flag:f]"}, {"r.gpr", "q[forall=q:] n[flag:f] n[new:forall=q:e]"}}) == "1 1 0 0");
}

TEST_CASE("operator nodes pass an undefined value on") {
    CHECK(counts({{"start.gst", "a[let:x=0]"},
                  {"r.gpr",
                   "n-del:x->v v[int:] p-arg:0->v p-arg:1->v p-int:div->d d[int:] q-arg:0->d q-int:neg->w w[int:] "
                   "n-new:y->w"}}) == "2 1 0 1");
}

// GROOVE negates this test twice, and marks the nodes with 2 and 3 and the one without a number.
TEST_CASE("not:test: on a matched node negates the test") {
    const Files files{{"start.gst", numbers}, {"r.gpr", "n[not:test:x>1] n[cnew:flag:f]"}};
    CHECK(counts(files) == "2 1 1 0");
    CHECK(load(files).grammar.warnings.size() == 1);
}

// GROOVE drops the level, and assigns although the quantifier has no match.
TEST_CASE("an assignment keeps its named level") {
    CHECK(counts({{"start.gst", "a[let:x=1]"}, {"r.gpr", "q[forall=q:] m[flag:f] m-@->q n[use=q:let:x=2]"}}) ==
          "1 1 0 0");
}

// GROOVE crashes on this argument.
TEST_CASE("a control argument may compute with variables") {
    CHECK(controlled({{"start.gst", numbers}, {"r.gpr", "n-del:x->v v[int:] v[par:0]"}},
                     "int v; r(out v); r(v + 1);") == "6 5 2 0");
}

}  // namespace graft::test

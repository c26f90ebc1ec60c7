#include <doctest/doctest.h>

#include <algorithm>

#include "engine/simulator.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"
#include "support.hpp"

namespace graft::scoop::test {
namespace {

bool has_line(const Narration& narration, const std::string& text) {
    return std::ranges::any_of(
        narration.lines, [&](const TraceLine& line) { return line.who + " " + line.where + " " + line.what == text; });
}

TEST_CASE("the examples have their known errors under RQ and QoQ") {
    struct Row {
        const char* program;
        Overrides overrides;
        const char* rq;
        const char* qoq;
    };
    for (const Row& row : std::vector<Row>{{"lazy_philosophers", {}, "deadlock", ""},
                                           {"eager_philosophers", {}, "", ""},
                                           {"barbershop", {}, "", ""},
                                           {"block_as_mutex", {}, "", "check"},
                                           {"block_as_mutex", {{"query_token", "1"}}, "", ""},
                                           {"bounded_buffer", {}, "", ""},
                                           {"bounded_buffer", {{"extra_takes", "1"}}, "stuck", "stuck"},
                                           {"callback", {}, "", ""},
                                           {"dining_savages", {}, "", ""},
                                           {"lock_passing", {}, "", ""},
                                           {"lock_passing", {{"scenario", "2"}}, "", ""},
                                           {"lock_passing", {{"scenario", "3"}}, "deadlock", "deadlock"},
                                           {"order_preserved", {}, "", ""},
                                           {"producer_consumer", {}, "", ""},
                                           {"transfer", {}, "", ""},
                                           {"transfer", {{"amount", "80"}}, "invariant", "invariant"},
                                           {"void_call", {}, "void_call", "void_call"}}) {
        INFO(std::string(row.program));
        const HostGraph start = load_program(example(row.program), row.overrides);
        CHECK(Run(start, {.semantics = "rq"}).answer() == row.rq);
        CHECK(Run(start, {.semantics = "qoq"}).answer() == row.qoq);
    }
}

TEST_CASE("a start graph is saved as GXL and loaded again") {
    const HostGraph start = load_program(example("lazy_philosophers"));
    const Run direct(start, {.semantics = "rq"});
    const Run loaded(read_host_graph(Folder().write("start.gst", write_gst(start))), {.semantics = "rq"});
    CHECK(loaded.answer() == "deadlock");
    CHECK(loaded.result.states == direct.result.states);
    CHECK(loaded.result.transitions == direct.result.transitions);
    CHECK(loaded.narration("deadlock").place == direct.narration("deadlock").place);
    CHECK(loaded.narration("deadlock").lines.size() == direct.narration("deadlock").lines.size());
    CHECK_THROWS_AS(assemble({}), InputError);

    const Folder folder(application(R"(do check ('%R').out + "%"\ é" /~ "%/13/%"\ é"; 1.5 > 2 end)"));
    const Run text(read_host_graph(folder.write("text.gst", write_gst(load_program(folder.path())))));
    CHECK(text.finding("check").match.label.find("/~") != std::string::npos);
}

TEST_CASE("an edited copy of a module runs with fine steps, and a bag loses the order") {
    const HostGraph start = load_program(example("order_preserved"));
    const Run copy(
        start, {.semantics = Folder().write("copy.graft", std::string(find_module(library().modules(), "rq")->text))});
    CHECK(copy.answer() == "");
    CHECK_FALSE(copy.model.merges_steps);
    const Run bag(start, {.semantics = example("bag.graft")});
    CHECK(bag.answer() == "check");
    CHECK(bag.narration("check").place == "application.e:31");
}

TEST_CASE("a module that changes a shipped model's steps gets fine steps too") {
    const Folder folder;
    const HostGraph start = load_program(example("order_preserved"));
    const auto bag = folder.write("bag.graft",
                                  "import scoop.rq\nextend type Handler { bag: Request* }\n"
                                  "override pattern put(s: Handler, r: Request) { + s -bag-> r }\n"
                                  "override pattern take(s: Handler, r: Request) { - s -bag-> r }\n"
                                  "override pattern is_empty(s: Handler) { not s.bag }\n");
    CHECK(Run(start, {.semantics = "rq", .with = {bag}}).answer() == "check");
    CHECK(assemble(start, {.with = {example("neighbours.graft")}}).merges_steps);
    CHECK(assemble(start, {.semantics = folder.write("mine.graft", "import scoop.qoq\nimport scoop.merged\n")})
              .merges_steps);
}

TEST_CASE("neighbours are both inside their blocks under QoQ only") {
    const HostGraph start = load_program(example("eager_philosophers"), {{"philosopher_count", "4"}});
    CHECK(Run(start, {.semantics = "rq", .with = {example("neighbours.graft")}}).answer() == "");
    CHECK(Run(start, {.semantics = "qoq", .with = {example("neighbours.graft")}}).answer() == "neighbours_eat");
}

TEST_CASE("a matched rule has its bindings and a trace that replays") {
    const Run run(load_program(example("transfer")), {.with = {example("overdrawn.graft")}});
    const Narration narration = run.narration("overdrawn");
    CHECK(narration.explanation == "the balance of an account of ACCOUNT#1 is -10");
    CHECK(to_string(narration.bindings).find("owner = ACCOUNT#1") != std::string::npos);
    CHECK(has_line(narration, "ACCOUNT#1 account.e:18 assigns balance := -10"));

    const Machine machine(run.model.grammar);
    Simulator simulator(machine);
    for (const Step& step : run.finding("overdrawn").trace.steps) {
        CHECK(simulator.errors().empty());
        simulator.take(step.choice);
    }
    REQUIRE(simulator.errors().size() == 1);
    CHECK(simulator.errors().front().rule == "overdrawn");
    CHECK(Run(load_program(example("transfer"), {{"amount", "20"}}), {.with = {example("overdrawn.graft")}}).answer() ==
          "");
}

TEST_CASE("findings read in the program's terms") {
    const Narration deadlock =
        Run(load_program(example("lazy_philosophers"), {{"philosopher_count", "2"}}), {.semantics = "rq"})
            .narration("deadlock");
    CHECK(has_line(deadlock, "PHILOSOPHER#1 philosopher.e:36 reserves FORK#1"));
    CHECK(deadlock.explanation.find("PHILOSOPHER#1") != std::string::npos);
    CHECK(deadlock.explanation.find("waits for FORK#2, held by PHILOSOPHER#2") != std::string::npos);

    const Narration stuck = Run(load_program(example("bounded_buffer"), {{"extra_takes", "1"}})).narration("stuck");
    CHECK(stuck.explanation.find("sleeps on a wait condition of 'taken' until BUFFER#1 changes") != std::string::npos);

    const Folder folder(application("local a: ARRAY [INTEGER] do a := <<1>>\nprint (a [5])"));
    CHECK(Run(load_program(folder.path())).narration("precondition").place == "program.e:3");
}

TEST_CASE("garbage does not tell configurations apart") {
    const std::string classes = "end class NODE feature next: detachable NODE  link (n: NODE) do next := n end";
    const std::string make =
        "local a, b: NODE; s, t: separate NODE do create s; from until False loop create a; create b; a.link (b); "
        "b.link (a); "
        "print (\"x\" + \"y\"); create t; separate s as x, t as y do print (x.next = y.next) end end";
    CHECK(answer_of(application(make, classes), {.semantics = "rq"}) == "");
    CHECK(answer_of(application(make, classes), {.semantics = "qoq"}) == "");
}

TEST_CASE("collecting garbage neither spoils nor makes a match of an added rule") {
    const HostGraph start = load_program(example("transfer"));  // The balance ends at 40.
    for (const bool fine_steps : {false, true}) {
        const auto answer = [&](const std::string& pattern) {
            const Folder folder;
            const auto module =
                folder.write("end.graft", "import scoop.core\nerror seen when stuck { " + pattern + " }");
            return Run(start, {.with = {module}, .fine_steps = fine_steps}).answer();
        };
        CHECK(answer(":Field { number = 40 }") == "seen");
        CHECK(answer(":Field { number = 41 }") == "");
        CHECK(answer("not { :Field { number = 40 } }") == "");
        CHECK(answer("not { :Field { number = 41 } }") == "seen");
        CHECK(answer("count { :Handler } == 2") == "seen");
    }
}

TEST_CASE("a handler that loops for ever hides no other error and is not stuck") {
    const auto program = [](const std::string& body) {
        return application(
            "local s: separate SPINNER; c: separate APPLICATION do create s.make; "
            "across 1 |..| 3 as i loop separate (create {separate ANY}) as a do end end check False end",
            "end class SPINNER create make feature n: INTEGER  make do " + body + " end");
    };
    CHECK(answer_of(program("from until False loop n := 1 - n end")) == "check,divergence");
    for (const char* body : {"from until False loop n := n + 1 end", "make"}) {
        CHECK(Run(load_program(Folder(program(body)).path()), {}, {.max_recipe_steps = 100'000}).answer() ==
              "check,incomplete");
    }
}

}  // namespace
}  // namespace graft::scoop::test

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "claims.hpp"

namespace graft::scoop::test {
namespace {

const std::string raising = " (create {DEVELOPER_EXCEPTION}).raise ";

/// The errors of a program, which must be the same under each shipped model, with fine steps or merged ones.
std::string answer_everywhere(const std::string& program) {
    const HostGraph start = load_program(Folder(program).path());
    std::string answer = Run(start).answer();
    INFO(program);
    CHECK(Run(start, {.semantics = "rq", .fine_steps = true}).answer() == answer);
    CHECK(Run(start, {.semantics = "dscoop"}).answer() == answer);
    return answer;
}

TEST_CASE("retry keeps locals, Result and old values, and recovers from every kind of failure") {
    holds("local n: INTEGER do n := f", "n = 7; codes = 15_749", R"(codes: INTEGER
        f: INTEGER local none: STRING; x: EXCEPTIONS do
            Result := Result + 1
            across 1 |..| 2 as i loop
                inspect Result when 1 then print (none.count + 1) when 2 then print (1 // (Result - 2))
                when 3 then check False end when 4, 6, 7 then end
            end
        ensure Result > 6; old codes = 0
        rescue create x
            if Result < 6 then codes := codes * 10 + x.exception end
            retry
        end)");
}

TEST_CASE("a precondition and the invariant on entry raise in the caller, and the invariant on exit in the routine") {
    const std::string cell = R"(end class CELL feature n, rescues: INTEGER
        set (k: INTEGER) require k /= 7 do n := if rescues = 0 then k else 0 end rescue rescues := rescues + 1; retry end
        invariant n >= 0)";
    holds("local c: CELL do create c; c.set (-1)", "c.rescues = 1; c.n = 0", cell);
    CHECK(error_of("local c: CELL do create c; c.set (7)", cell) == "precondition");
}

TEST_CASE("a failure that nobody recovers from keeps its name and its place") {
    CHECK(error_of("local s: STRING do print (s.count) rescue") == "void_call");
    CHECK(error_of("do" + raising) == "exception");
    CHECK(error_of("do" + raising + "rescue check False end") == "check,exception");
    CHECK(error_of("local b: BOOLEAN do if not b then f end rescue b := True; retry",
                   "f do" + raising + "rescue check False end end") == "");
    const Folder folder(application("local a: ARRAY [INTEGER] do a := <<1>>\nprint (a [5])\nrescue"));
    CHECK(Run(load_program(folder.path())).narration("precondition").place == "program.e:3");
    CHECK_THROWS_AS(error_of("do retry"), InputError);
}

TEST_CASE("a rescue clause sees the exception, and default_rescue stands in for a missing one") {
    holds("local s: STRING do s := told", R"(s ~ "first,d,mine")", R"(text: STRING
        told: STRING local x: EXCEPTIONS; n: INTEGER do create x; n := n + 1
            if n = 1 then text := ""; x.raise ("first") elseif n = 2 then (create {MINE}).fail (text) end; Result := text
        rescue
            text.append (if attached {MINE} x.exception_manager.last_exception then "mine"
                         else x.developer_exception_name + "," end); retry
        end
        end class MINE inherit DEVELOPER_EXCEPTION redefine default_rescue end feature log: STRING
        fail (s: STRING) do log := s; raise end  default_rescue do log.append ("d,") end)");
}

const std::string supplier =
    "end class SUPPLIER create default_create, fail feature n: INTEGER "
    "add do n := n + 1 end  fail do" +
    raising + "end  failing: INTEGER do fail end " +
    "read (other: separate SUPPLIER): INTEGER do Result := other.n end";

/// `body` runs once, in a block on `s` and `t`. `claim` is checked in a later block; `told` counts the exceptions.
std::string with_supplier(const std::string& body, const std::string& claim) {
    return application("local s, t: separate SUPPLIER do create s; create t; use (s, t); verify (s)",
                       "told, n: INTEGER  use (s, t: separate SUPPLIER) do if told = 0 then " + body +
                           " end rescue told := told + 1; retry end verify (s: separate SUPPLIER) do check " + claim +
                           " end end " + supplier);
}

TEST_CASE("exceptions between handlers") {
    CHECK(answer_everywhere(with_supplier("s.add; n := s.failing; s.add", "told = 1; s.n = 1")) == "");
    CHECK(answer_everywhere(with_supplier("s.add; s.fail; s.add; n := s.n", "told = 1; n = 0; s.n = 1")) == "");
    CHECK(answer_everywhere(with_supplier("s.fail; n := t.read (s)", "told = 1")) == "");
    CHECK(answer_everywhere(with_supplier("s.fail; s.add", "told = 0; s.n = 0")) == "exception");
    CHECK(answer_of(with_supplier("s.fail; s.add", "told = 1")) == "check,exception");
    CHECK(answer_of(with_supplier("separate create {separate SUPPLIER}.fail as u do u.add; n := u.n end", "n = 1")) ==
          "exception");
}

TEST_CASE("an exception releases the blocks that it leaves, and wakes those who wait for them") {
    CHECK(
        answer_everywhere(application(
            "local s: separate SUPPLIER; w: separate WAITER; b: BOOLEAN do if not b then create s; create w.make (s); "
            "separate s as x do x.add;" +
                raising + "end end rescue b := True; retry",
            supplier + " end class WAITER create make feature make (s: separate SUPPLIER) require s.n = 1 do end")) ==
        "");
}

TEST_CASE("a program that loses exceptions for ever has finitely many states") {
    CHECK(answer_of(application("local s: separate SUPPLIER do create s; from until False loop "
                                "separate s as x do x.fail end; separate s as x do print (x.n) end end rescue",
                                supplier)) == "exception");
}

TEST_CASE("fine and merged steps agree on random programs with exceptions and passive regions") {
    std::mt19937 random(3);  // NOLINT(cert-msc51-cpp)
    const std::vector<std::string> calls{"s.add", "s.fail", "n := s.n", "n := t.read (s)", "t.add", "n := s.failing"};
    const auto call = [&] { return calls[random() % calls.size()] + "; "; };
    std::set<std::string> answers;
    for (int round = 0; round < 5; ++round) {
        const auto use = [&] {
            return "n: INTEGER  use (s, t: separate SUPPLIER) local b: BOOLEAN do if not b then " + call() + call() +
                   "check n < 1 end end rescue b := True; if n = 0 then retry end end ";
        };
        const std::string program =
            application(std::string("local s, t: separate SUPPLIER; c: separate CLIENT do create ") +
                            (round % 2 == 0 ? "<NONE>" : "") + " s; create t; create c.use (s, t); use (s, t)",
                        use() + "end class CLIENT create use feature " + use() + supplier);
        const HostGraph start = load_program(Folder(program).path());
        INFO(program);
        const std::string merged = Run(start).answer();
        CHECK(Run(start, {.fine_steps = true}).answer() == merged);
        answers.insert(merged);
    }
    CHECK(answers.size() > 1);
}

TEST_CASE("the runtime of 2014 tells a client in its next block") {
    const HostGraph start = load_program(example("jammed_printer"));
    CHECK(Run(start, {.semantics = "rq"}).answer() == "exception");
    CHECK(Run(start, {.semantics = example("runtime_2014.graft")}).answer() == "check");
    CHECK(Run(start, {.semantics = example("bag.graft")}).answer() == "exception");
}

TEST_CASE("a passive region runs commands at once, and is locked under every model") {
    const auto nesting = [](const std::string& passive) {
        return application(
            "local a, b: separate SUPPLIER; c: separate CLIENT do create " + passive + " a; create " + passive +
                " b; create c.make (b, a); separate c as x do x.run end "
                "separate a as x do separate b as y do end end",
            "end class CLIENT create make feature p, q: separate SUPPLIER make (a, b: like p) do p := a; "
            "q := b end run do separate p as x do separate q as y do end end end " +
                supplier);
    };
    CHECK(answer_of(nesting("")) == "");
    CHECK(answer_everywhere(nesting("<NONE>")) == "deadlock");
    CHECK(
        Run(load_program(Folder(nesting("<NONE>")).path())).narration("deadlock").explanation.find("passive region") !=
        std::string::npos);
    holds("local s: separate SUPPLIER; b: BOOLEAN do create <NONE> s; b := is_told (s)", "b",
          "is_told (s: separate SUPPLIER): BOOLEAN do if not Result then s.fail end rescue Result := True; retry end " +
              supplier);
}

TEST_CASE("die ends every handler, but hides nothing that may come before it") {
    const auto program = [](const std::string& body) {
        return application(
            "local w: separate WORKER do create w.make (create {separate ANY}); {EXCEPTIONS}.die (0); check False end",
            "end class WORKER create make feature make (a: separate ANY) " + body + " end");
    };
    CHECK(answer_everywhere(program("require a.out = Void do")) == "");
    CHECK(answer_everywhere(program("do ensure False")) == "postcondition");
}

TEST_CASE("once keys") {
    holds(
        "local a, b: C; far: separate C do create a; create b; create far; a.tick; a.tick; b.tick; "
        "separate far as f do f.tick; n := f.own.item * 10 + f.local_one.item end; a := a.twin",
        "a.own.item = 0; b.own.item = 1; b.local_one.item = 3; n = 11; b.runs = 0",
        R"(n: INTEGER end class C feature runs: INTEGER
             own: CELL [INTEGER] once ("OBJECT") create Result.put (0) end
             local_one: CELL [INTEGER] once ("THREAD") create Result.put (0) end
             first note once_status: global once runs := 1 end
             tick do own.put (own.item + 1); local_one.put (local_one.item + 1); first end)");
    const auto race = [](const std::string& claim) {
        return application(
            "local a, b: separate C do create a.make (1); create b.make (2); separate a as x, b as y do check " +
                claim + " end end",
            R"(end class C create make feature id, seen: INTEGER  make (n: INTEGER) do id := n; seen := winner end
                              winner: INTEGER once ("PROCESS") separate create {separate ANY} as x do end; Result := id end)");
    };
    CHECK(answer_everywhere(race("x.seen = y.seen and x.seen > 0")) == "");
    CHECK(answer_everywhere(race("x.seen = 1")) == "check");
    CHECK(refusal_of(Folder(application("do", R"(f: ANY once ("PROCESS") end)")).path()).find("VFFD(8)") !=
          std::string::npos);
}

TEST_CASE("a once routine whose body has failed raises at each later call") {
    for (const std::string key : {"THREAD", "OBJECT", "PROCESS"}) {
        holds("local n: INTEGER do n := failures", "n = 3; runs = 1",
              "runs: INTEGER  f: INTEGER once (\"" + key + "\") runs := runs + 1;" + raising +
                  "end failures: INTEGER do if Result < 3 then print (f) end rescue Result := Result + 1; retry end");
    }
}

}  // namespace
}  // namespace graft::scoop::test

#include "models.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "reference/random.hpp"
#include "rules/reader.hpp"
#include "semantics/nets/front_end.hpp"
#include "semantics/promela/front_end.hpp"

namespace graft::flat_tests {
namespace {

using std::to_string;

Grammar loaded(const FrontEnd& front_end, const std::string& extension, const std::string& text) {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("graft-flat-" + to_string(getpid()) + extension);
    std::ofstream(path) << text;
    Grammar grammar = front_end.load({.input = path}).grammar;
    std::filesystem::remove(path);
    return grammar;
}

class Writer {
public:
    explicit Writer(std::uint64_t seed) : random_(seed) {}

protected:
    std::string pick(std::initializer_list<std::string> texts) { return random_.pick(texts); }
    std::string below(std::size_t bound) { return to_string(random_.below(bound)); }
    std::string maybe(std::size_t percent, const std::string& text) { return random_.chance(percent) ? text : ""; }

    oracle::Random random_;
};

class GrammarWriter : Writer {
public:
    explicit GrammarWriter(std::uint64_t seed) : Writer(seed) {
        // A model keeps to a few kinds of shared data, so that its steps meet.
        kinds_ = {random_.below(kind_count), random_.below(kind_count)};
    }

    std::string text() {
        std::string text = "setting symmetry = false\nsetting algebra = " + pick({"int32", "int64", "checked"}) + R"(
            type G { a: int(0..2), b: int(0..2), n: int, m: int(0..3), on: flag, len: int(0..2), maybe: int(0..2)?, at: S, set: S* }
            type S { index: int, next: S, value: int(0..2) }
            type P { id: int, pc: int(0..9), x: int(0..2), y: int(0..2) }
            start {
                s0: S { index = 0, next = s1, value = 0 }; s1: S { index = 1, next = s2, value = 0 }
                s2: S { index = 2, next = s0, value = 0 }
                g: G { a = 0, b = 1, n = 1, m = 1, len = 0, at = s0 }
        )";
        const std::size_t processes = random_.between(2, 3);
        for (std::size_t id = 0; id < processes; ++id) {
            text += ": P { id = " + to_string(id) + ", pc = 0, x = 0, y = " + below(2) + " }\n";
        }
        text += "}\n";
        has_priorities_ = random_.chance(20);
        for (std::size_t id = 0; id < processes; ++id) {
            const std::size_t length = random_.between(2, 4);
            const bool loops = random_.chance(35);
            for (std::size_t point = 0; point < length; ++point) {
                for (std::size_t ways = random_.chance(30) ? 2 : 1; ways != 0; --ways) {
                    text += step(id, point,
                                 random_.chance(10) ? random_.below(length) : (point + 1) % (length + (loops ? 0 : 1)));
                }
            }
        }
        return text + "condition left { " + observation() + " }\ncondition right { " + observation() + " }\n" +
               maybe(50, "error bad " + pick({"", "policy report "}) + "{ " + observation() + " }\n") +
               maybe(20, "error worse \"{q.x}\" { q: P; q.id == 1; q.pc == 2 }\n") + "error end \"" +
               pick({"{g.a} {g.b}", "{g.n} {g.m} {g.len}", "{g.at.index} {g.at.value}", "{p.x}"}) +
               " {p.pc}\" when stuck { g: G; p: P; p.id == " + below(2) + " }\n";
    }

private:
    static constexpr std::size_t kind_count = 8;

    std::string observation() {
        return pick(
            {"q: P; q.id == " + below(2) + "; q.pc == " + below(4), "q: P; q.id == 0; q.y == 2",
             "q: P; r: P; q.id == 0; r.id == 1; q.pc == " + below(3) + "; r.pc > " + below(3),
             "g: G; " + pick({"g.a == 2", "g.a > g.b", "g.n > 1", "g.n == 0", "g.on", "g.len == 2", "g.m == 3"})});
    }

    std::string local() {
        return pick({"", "", "p.x := " + below(3), "p.y := (p.x + 1) % 3", "p.x := (p.x + 1) % 3", "p.x == " + below(2),
                     "p.x != p.y", "p.y := p.x"});
    }

    std::string shared() {
        const std::string value = pick({below(3), "p.x", "p.y"});
        switch (random_.pick(kinds_)) {
            case 0:
                return pick({"g.a := " + value, "g.a := 1", "g.a == " + value, "g.a != " + value, "p.x := g.a",
                             "g.a < g.b", "g.b := g.a"});
            case 1:
                return pick({"g.n > 0; g.n := g.n - 1", "g.n < 3; g.n := g.n + 1", "g.n == 0", "g.n >= 1",
                             "g.n > 1; g.n := g.n - 2", "g.n := 2"});
            case 2:  // It can overflow.
                return pick({"g.m := g.m + 1", "g.m := g.m - 1", "g.m := (g.m + 1) % 4", "g.m := (g.m + 3) % 4",
                             "g.m := 2", "g.m := g.m + p.x"});
            case 3:
                return pick({"+ g.on", "- g.on", "g.on", "not g.on", "g.maybe := " + value, "g.maybe := none",
                             "not g.maybe", "g.maybe < 2"});
            case 4:
                return pick({"s: S; s.index == g.len; g.len < 2; s.value := " + value + "; g.len := g.len + 1",
                             "s: S; s.index == g.len; g.len < 2; s.value := " + value + "; g.len := g.len + 1",
                             "s: S; t: S; s.index == 0; t.index == 1; g.len > 0; g.len := g.len - 1; " +
                                 pick({"p.x := s.value", "s.value == 1"}) + "; s.value := t.value; t.value := 0",
                             "g.len == 0"});
            case 5:
                return "s: S; s.index == " + pick({"p.x", "(p.x + p.y) % 3", "g.a", "1", "p.x + 1", "p.y - 1"}) + "; " +
                       pick({"", "", "p.x - 1 < 1; ", "2 <= p.y + 1; ", "p.x * p.y != 1; ", "s.index > p.x - 1; "}) +
                       pick({"s.value := " + value, "s.value == 0", "p.y := s.value", "s.value != 0"});
            case 6:
                return pick({"g.at := g.at.next", "g.at.value := 1", "g.at.value == 0", "+ g -set-> g.at",
                             "s: S; - g -set-> s", "not { g -set-> s: S }", "forall { s: S; s.value := 2 }",
                             "not { s: S; s.value == 1 }", "count { q: P; q.pc == 1 } > 0",
                             "exists { g -(at . next*)-> s: S; s.value == 2 }"});
            default:  // It can be undefined.
                return pick({"2 / g.b > 0", "g.b := 0", "g.b := 1", "p.x := 2 / g.b"});
        }
    }

    std::string rule(const std::string& name, std::size_t id, std::size_t from, std::size_t to,
                     const std::string& priority) {
        return "rule " + name + priority + " { g: G; p: P; p.id == " + to_string(id) + "; p.pc == " + to_string(from) +
               "\n" + (random_.chance(55) ? shared() : local()) + "\np.pc := " + to_string(to) + " }\n";
    }

    std::string step(std::size_t id, std::size_t from, std::size_t to) {
        const std::string name = "r" + to_string(rules_++);
        const std::string priority = has_priorities_ && random_.chance(80) ? " priority 1" : "";
        if (!random_.chance(15)) {
            return rule(name, id, from, to, priority);
        }
        const std::size_t inner = 5 + from;
        return rule(name + "a", id, from, inner, "") + rule(name + "b", id, inner, to, "") +
               rule(name + "c", id, inner, to, "") + "recipe " + name + priority + " { " + name + "a; " +
               pick({name + "b or " + name + "c", "try { " + name + "b } else { " + name + "c }",
                     "try { " + name + "b }; try { " + name + "c }"}) +
               " }\n";
    }

    std::vector<std::size_t> kinds_;
    bool has_priorities_ = false;
    std::size_t rules_ = 0;
};

class PromelaWriter : Writer {
public:
    explicit PromelaWriter(std::uint64_t seed) : Writer(seed) { kinds_ = {random_.below(4), random_.below(4)}; }

    std::string text() {
        std::string text =
            "byte a, b, v[2]; chan q = [2] of { byte }; chan r = [1] of { byte }; chan s = [0] of { byte };\n";
        std::string runs;
        for (std::size_t id = random_.between(2, 3); id != 0; --id) {
            const std::string name = "P" + to_string(id);
            const bool is_run = random_.chance(40);
            const std::string body = sequence(2, 3);
            text += (is_run ? "proctype " + name + "(chan c) { " : "active proctype " + name + "() { chan c = q; ") +
                    "byte x, y; " + pick({body, body, "end: do :: " + body + " od"}) + " }\n";
            runs += is_run ? "run " + name + pick({"(q); ", "(r); "}) : "";
        }
        return text + (runs.empty() ? "" : "init { " + pick({"atomic { " + runs + " }", runs}) + " }\n");
    }

private:
    std::string simple() {
        const std::string value = pick({below(3), "x", "y"});
        if (random_.chance(45)) {
            return pick({"x = " + below(3), "y = (x + 1) % 3", "skip", "x = (x + 1) % 3", "assert(x != 2)", "y = x"});
        }
        switch (random_.pick(kinds_)) {
            case 0:
                return pick({"a = " + value, "a == " + value, "x = a", "a = (a + 1) % 3", "b = a", "assert(a + b < 3)",
                             "a != b"});
            case 1:
                return pick({"c!" + value, "c!" + value, "c?x", "c?x", "q?1", "r!" + value, "r?y", "empty(c)",
                             "x = len(q)", "timeout"});
            case 2:
                return pick({"v[x % 2] = " + value, "v[y] == 0", "v[y - 1] <= v[x]", "v[x + 1] = v[x]",
                             "y = v[(x + y) % 2]", "_nr_pr < 3", "x = 2 / (a + x)"});
            default:
                return pick({"s!" + value, "s?x", "s?1", "q!" + value, "q?y"});
        }
    }

    std::string statement(int depth) {
        switch (depth == 0 ? 9 : random_.below(10)) {
            case 0:
            case 1:
                return "if :: " + sequence(depth - 1, 2) + " :: " + pick({"", "else -> "}) + simple() + " fi";
            case 2:
                return "atomic { " + sequence(depth - 1, 3) + " }";
            case 3:
                return "atomic { skip; do :: y < 2 -> y++; " + pick({"a = y", "x = b", "skip"}) + " :: break od }";
            default:
                return simple();
        }
    }

    std::string sequence(int depth, std::size_t most) {
        std::string text = statement(depth);
        for (std::size_t more = random_.below(most); more != 0; --more) {
            text += "; " + statement(depth);
        }
        return text;
    }

    std::vector<std::size_t> kinds_;
};

}  // namespace

Machine grammar_machine(const std::string& text, const std::vector<std::string>& watched) {
    return Machine(read_modules({SourceFile("test.graft", text)}).grammar, {}, watched);
}

Machine promela_machine(const std::string& text) {
    return Machine(loaded(promela::front_end(), ".pml", text));
}

Model random_grammar(std::uint64_t seed) {
    const std::string text = GrammarWriter(seed).text();
    return {text, grammar_machine(text, {"left", "right"})};
}

Model random_promela(std::uint64_t seed) {
    for (PromelaWriter writer(seed);;) {
        const std::string text = writer.text();
        try {
            return {text, promela_machine(text)};
        } catch (const InputError&) {
            // Not every statement may stand beside an `else`.
        }
    }
}

Model random_net(std::uint64_t seed) {
    oracle::Random random(seed);
    const std::size_t places = random.between(5, 9);
    std::string text = R"(<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
        <net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="page">)";
    for (std::size_t place = 0; place < places; ++place) {
        text += "<place id='p" + to_string(place) + "'><initialMarking><text>" +
                to_string(random.pick({0, 0, 1, 1, 2})) + "</text></initialMarking></place>\n";
    }
    std::size_t arcs = 0;
    for (std::size_t count = random.between(4, 8); count != 0; --count) {
        const std::string name = "t" + to_string(count);
        text += "<transition id='" + name + "'/>\n";
        // No transition adds tokens in all, so the net is bounded.
        const std::size_t takes = random.pick({1, 1, 2, 2, 3});
        for (std::size_t arc = 0; arc < 2 * takes - (random.chance(20) ? 1 : 0); ++arc) {
            const std::string place = "p" + to_string(random.below(places));
            text += "<arc id='a" + to_string(arcs++) + "' source='" + (arc < takes ? place : name) + "' target='" +
                    (arc < takes ? name : place) + "'/>\n";
        }
    }
    text += "</page></net></pnml>";
    Grammar grammar = loaded(nets::front_end(), ".pnml", text);
    // The message of a deadlock shows the tokens on one place.
    const std::string observers =
        "type Place { id: string, tokens: int }\n"
        "error marking \"{p.tokens}\" when stuck { p: Place; p.id == \"p" +
        to_string(random.below(places)) +
        "\" }\n"
        "condition left { p: Place; p.id == \"p0\"; p.tokens > " +
        to_string(random.below(2)) + " }\n";
    Grammar added = read_modules({SourceFile("observers.graft", observers)}).grammar;
    for (Rule& rule : added.rules) {
        grammar.rules.push_back(std::move(rule));
    }
    return {text + observers, Machine(std::move(grammar), {}, {"left"})};
}

}  // namespace graft::flat_tests

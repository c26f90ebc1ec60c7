#include "processes.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace graft::reduction_tests {
namespace {

using std::to_string;

/// What a step may do with one kind of shared thing, and what an observer may ask of it. `#` is a random digit.
struct Sharing {
    std::vector<std::string> steps;
    std::vector<std::string> observations;
    std::string declarations;
    std::string option;  ///< For the head of each rule with one of the steps.
};

constexpr std::size_t flat_sharings = 3;

const std::vector<Sharing>& sharings() {
    static const std::vector<Sharing> all{
        {{"g.a := #", "g.a := 1", "g.a == #", "g.a != #", "p.x := g.a", "g.a := p.x"}, {"g: G; g.a == #"}},
        {{"+ g.on", "g.on := false", "g.on", "not g.on", "q: P; q.id == #; + q.on", "not { q: P; q.on }",
          "p.on := false"},
         {"g: G; g.on", ":P { on }"}},
        {{"not g.lock; + g -lock-> p", "not g.lock; + g -lock-> p", "- g -lock-> p", "g.lock := none", "not g.lock",
          "not { q: P; q.pc == 1; q != p }"},
         {"g: G; g.lock", "q, r: P; q != r; q.pc == 1; r.pc == 1"}},
        {{"not p.box; + p -box-> :Box { v = 0 }", "g.box := p.box", "g.box := p.box", "p.box := g.box", "p.box.v := #",
          "p.box.v := #", "p.x := p.box.v", "p -box-> b: Box; not { g -box-> b }; not { q: P -box-> b; q != p }; - b",
          "g -box-> b: Box; - b"},
         {":Box { v = # }", "g: G; g.box.v == 1"}},
        {{"count { :Token } < 2; + :Token", "not p.token; + p -token-> :Token", "p -token-> t: Token; - t",
          "- t: Token", "not { :Token }", "p.x := min(2, count { :Token })", "forall { - t: Token }"},
         {":Token", "not { :Token }"}},
        {{"not { :Message -from-> p }; + :Message { from = p, to = p.peer, v = # }",
          "not { :Message -from-> p }; + :Message { from = p, to = p.peer.peer, v = p.x }",
          "m: Message -to-> p; p.x := m.v; - m", "m: Message -to-> p; m.arrived; - m", "not { :Message -to-> p }"},
         {":Message { arrived }", ":Message { v = 1 }"},
         "rule deliver(m) { m: Message; not m.arrived; + m.arrived }\n"},
        {{"p -peer+-> q: P; q.x == 1", "p.peer := p.peer.peer", "p.peer.x := #", "p.x := p.peer.x",
          "not { q: P -peer-> p; q.x == 2 }", "not { p -(peer . _)-> :Box }"},
         {"q: P -peer+-> q; q.x == #"}},
        {{"not p.has_spawned; + p.has_spawned; + :P { id = 3, pc = 0, x = 0, peer = p }", "q: P; q.id == 3; - q",
          "g.a := #", "p.x := g.a", "not { :P { id = 3 } }"},
         {"q: P; q.id == 3; q.pc == 1", "g: G; g.a == 1"},
         "rule child(p) by p { g: G; p: P; p.id == 3; p.pc == 0; p.pc := 1; g.a := # }\n"},
        {{"p.box := none", "- p -box-> :Box", "p.box := p.peer.box", "p -box-> b: Box; - b", "not p.box", "p.box"},
         {":Box", "q: P; not q.box"}},
        {{"not g.lock; not g.on; + g -lock-> p", "- g -lock-> :P", "g.lock := none; + g.on", "- g.on", "p.peer.on",
          "not p.peer.on; + p.peer.on", "- p.on", "not { p -peer+-> q: P; q.on }", "g.a == #; g.a := #",
          "p.peer := p.peer.peer"},
         {"g: G; g.on; g.lock", "q: P -peer+-> q; q.on"}},
        {{"not p.owns; + p -owns-> g", "p.owns := none", "p.owns := none"}, {"q: P; q.owns"}},
        {{"p -box-> b: Box; p.peer -box-> c: Box; merge b into c", "p -box-> b: Box; + c: Box; merge b into c",
          "+ p.peer.box.is_open", "p.box.is_open", "not p.box.is_open", "p.box := p.peer.box", "- p.box.is_open",
          "not { q: P -box-> p.box; q != p }"},
         {":Box { is_open }", "q, r: P; q != r; q.box == r.box"},
         "extend type Box { is_open: flag }\n"},
        {{"- p -box-> b: Box; b -v-> v: int; - b", "p.box := p.peer.box", "p.box := none", "g.box := p.box",
          "g.box := none"},
         {"count { :Box } == #"},
         "",
         " no_dangling"},
        {{"p.x := level(p.peer)", "level(p) == #", "not level(p.peer) == #", "p.peer.on := not p.peer.on", "g.a := #",
          "+ p.on", "p.peer.x := #"},
         {"q: P; level(q) == #; q.pc == 1"},
         "def level(p: P): int = g.a when { g: G; p.on }\ndef level(p: P): int = p.peer.x when { p.peer.on }\n"},
        {{"p.x := 2 / g.a", "2 / p.peer.x == 1", "not g.on; 1 % g.a == 0", "not { q: P; q.on; 2 / q.x == 1 }",
          "g.a := #", "g.a := 1", "p.peer.x := #", "g.on := not g.on", "p.on := not p.on"},
         {"q: P; q.pc == 1; 2 / q.peer.x == 1"}},
        {{"n: int; forall { q: P; collect n = sum(q.x) }; p.x := n % 3", "forall { q: P; q != p; q.x := # }",
          "forall { q: P; exists { q.x != 1 } }", "forall+ { q: P; - q.on }", "optional { - p.peer.on }", "+ p.on",
          "if { g.on } then { p.x := 1 } else { + g.on }", "either { - g.on } or { p.peer.on }",
          "n: int in 0..g.a; p.x := n", "g.a := #"},
         {"forall { q: P; exists { q.x == # } }", "count { :P { on } } == #"}},
        {{"p.peer is ?$f; + p is ?$f", "- p.peer is ?_", "+ p.on", "+ p.has_spawned", "not { p.peer is ?_ }",
          "not { p.peer -_-> :Box }", "not { _ -![peer]-> p }", "g.lock := p.peer", "g.lock := none", "p.box := none",
          "p -box-> b: Box; b is $t; - b; + c: $t; + p -box-> c, c -v-> 0"},
         {"q: P; q is ?_", "g: G -_-> :P"}},
        {{"p.box := :Parcel { v = 1 }", "p.box := :Box { v = 0 }", "p.box := p.peer.box", "p.box := none",
          "p.peer.box is Parcel", "not { :Parcel }", "b: exact Box; p.x := b.v", "not { p.peer -(box . :Parcel)-> _ }"},
         {":Parcel", "count { :Box } == #"},
         "type Parcel: Box\ngarbage Box\n"},
    };
    return all;
}

class ProcessWriter {
public:
    ProcessWriter(oracle::Random& random, bool is_flat, bool loops)
        : random_(random), is_flat_(is_flat), loops_(loops) {
        const std::size_t kinds = is_flat ? flat_sharings : sharings().size();
        kinds_ = {&sharings()[random.below(kinds)], &sharings()[random.below(kinds)]};
    }

    std::string text() {
        const std::size_t processes = random_.between(2, 3);
        has_twins_ = !is_flat_ && processes == 3 && random_.chance(20);
        has_priorities_ = random_.chance(15);
        recipe_percent_ = !is_flat_ && random_.chance(20) ? 50 : 12;
        std::string text = is_flat_ ? "setting symmetry = false\n" : "rule litter { :G { a = 7 }; + :Token }\n";
        text += R"(
            type G { a: int(0..7), on: flag, lock: P?, box: Box? }
            type P { id: int, pc: int(0..9), x: int(0..2), on: flag, has_spawned: flag, peer: P?, box: Box?, token: Token? }
            type Box { v: int }
            type Token
            type Message { from: P, to: P, v: int, arrived: flag }
        )" + std::string(is_flat_ ? "" : "extend type P { owns: G? in [0..1] }\n") +
                "start { :G { a = 0 }\n";
        for (std::size_t id = 0; id < processes; ++id) {
            text += "p" + to_string(id) + ": P { id = " + to_string(has_twins_ && id == 2 ? 1 : id) +
                    ", pc = 0, x = 0, peer = p" + to_string(has_twins_ ? 0 : (id + 1) % processes) +
                    (!is_flat_ && random_.chance(50) ? ", box = :Box { v = 0 }" : "") + " }\n";
        }
        text += "}\n" + kinds_[0]->declarations + (kinds_[0] != kinds_[1] ? kinds_[1]->declarations : "");
        for (std::size_t id = 0; id < processes - (has_twins_ ? 1 : 0); ++id) {
            const std::size_t length = random_.between(2, 4);
            const std::size_t points = length + (random_.chance(loops_ ? 70 : 20) ? 0 : 1);
            for (std::size_t point = 0; point < length; ++point) {
                for (std::size_t ways = random_.chance(25) ? 2 : 1; ways != 0; --ways) {
                    text += step(id, point, (point + 1) % points);
                }
            }
        }
        text += observers();
        for (char& letter : text) {
            letter = letter == '#' ? static_cast<char>('0' + random_.below(3)) : letter;
        }
        return text;
    }

private:
    std::string pick(std::initializer_list<std::string> texts) { return random_.pick(texts); }

    std::string observation() {
        return random_.chance(40)
                   ? random_.pick(random_.pick(kinds_)->observations)
                   : pick({"q: P; q.id == #; q.pc == #", "q: P; q.id == 0; q.pc == 1", "q: P; q.id == 1; q.x == #",
                           "q, r: P; q.id == 0; r.id == 1; q.pc == #; r.pc == #"});
    }

    std::string observers() {
        std::string text = "condition left { " + observation() + " }\n";
        text += "condition right { " + observation() + " }\n";
        if (random_.chance(loops_ ? 10 : 70)) {
            text += "error bad " + pick({"", "policy report ", "policy report "});
            text += "{ " + observation() + " }\n";
        }
        text += !loops_ && random_.chance(40)
                    ? "error seen \"{q.id} {q.x} {r.pc}\" policy report { q, r: P; q.pc == 2; r.id == 0 }\n"
                    : "";
        text += !loops_ && random_.chance(10) ? "invariant lively policy report { q: P; q.pc != 1 }\n" : "";
        return text + "error end \"{g.a} {p.id} {p.pc} {p.x}\" when stuck { g: G; p: P }\n";
    }

    std::string rule(const std::string& head, std::size_t id, std::size_t from, std::size_t to) {
        const Sharing* const shared = random_.chance(55) ? random_.pick(kinds_) : nullptr;
        const std::string body = shared != nullptr ? random_.pick(shared->steps)
                                                   : pick({"", "", "p.x := #", "p.x := (p.x + 1) % 3", "p.x != #"});
        return "rule " + head + (shared != nullptr ? shared->option : "") + " { g: G; p: P; p.id == " + to_string(id) +
               "; p.pc == " + to_string(from) + "\n" + body + "\np.pc := " + to_string(to) + " }\n";
    }

    std::string step(std::size_t id, std::size_t from, std::size_t to) {
        const std::string name = "r" + to_string(rules_++);
        const std::string priority = has_priorities_ && random_.chance(30) ? " priority 1" : "";
        if (!random_.chance(recipe_percent_)) {
            return rule(name + "(p)" + priority + (random_.chance(95) ? " by p" : ""), id, from, to);
        }
        const std::size_t inner = 5 + from;
        std::string text = rule(name + "a(p) by p", id, from, inner);
        text += rule(name + "b(in p)", id, inner, to);
        text += rule(name + "c(in p)", id, inner, to);
        text += rule(name + "d(in p)", id, to, to);
        const std::string rest =
            pick({"@b(p) or @c(p)", "try { @b(p) } else { @c(p) }", "try { @b(p) }; try { @c(p) }", "@b(p); @d(p)",
                  "try { @i(p) } else { @c(p) }", "try { @i(p) } else { @c(p) }; @d(p)", "loop { @b(p) or @c(p) }",
                  "if @b(p) { @d(p) } else { @c(p) }", "@i(p) or @c(p); try { @d(p) }"});
        const std::string inner_recipe = rest.find("@i") == std::string::npos ? "" : "recipe @i(p) { @b(p); @d(p) }\n";
        return text + boost::replace_all_copy(inner_recipe + "recipe @" + priority + " { @a(out p); " + rest + " }\n",
                                              "@", name);
    }

    oracle::Random& random_;
    bool is_flat_;
    bool loops_;
    std::vector<const Sharing*> kinds_;
    bool has_twins_ = false;
    bool has_priorities_ = false;
    std::size_t recipe_percent_ = 0;
    std::size_t rules_ = 0;
};

}  // namespace

std::string random_processes(oracle::Random& random, bool is_flat, bool loops) {
    return ProcessWriter(random, is_flat, loops).text();
}

std::string random_formula(oracle::Random& random, const std::string& left, const std::string& right) {
    std::string text = random.pick<std::string>(
        {"G F @1", "G F @1", "F G @1", "F @1", "G (@1 -> F @2)", "G F @1 -> G F @2", "@1 U @2", "G (@1 -> O @2)",
         "F G (@1 | @2)", "G !(@1 & @2)", "F (@1 & F @2)", "F $dead | G F @1", "G (@1 -> (@1 W @2))"});
    boost::replace_all(text, "@1", (random.chance(40) ? "!" : "") + left);
    boost::replace_all(text, "@2", (random.chance(40) ? "!" : "") + right);
    return text;
}

}  // namespace graft::reduction_tests

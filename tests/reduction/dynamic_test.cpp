// The reduction of graphs that are not flat, against the full search.

#include <doctest/doctest.h>

#include <map>

#include "analysis/lts/equivalence.hpp"
#include "analysis/lts/from_machine.hpp"
#include "engine/accesses.hpp"
#include "engine/program.hpp"
#include "engine/space/dynamic/reduction.hpp"
#include "engine/watchdog.hpp"
#include "processes.hpp"
#include "tests/flat/behaviour.hpp"
#include "tests/flat/models.hpp"
#include "tests/oracle/reference/grammars.hpp"

namespace graft::reduction_tests {
namespace {

using flat_tests::grammar_machine;
using Kind = StatePart::Kind;

const Preserved errors_only{.errors = Preserved::Errors::each};
const Preserved errors_and_runs{.errors = Preserved::Errors::each, .runs = Preserved::Runs::up_to_stuttering};

/// Takes one condition of soundness out, by making the accesses of each state say less than the truth.
using Fault = std::function<void(Accesses&)>;

class FaultyExpander final : public Expander {
public:
    FaultyExpander(std::unique_ptr<Expander> sound, Fault fault) : sound_(std::move(sound)), fault_(std::move(fault)) {}

    void add_initial_states(Expansions& out) override { sound_->add_initial_states(out); }
    void expand(std::string_view key, Extent extent, Expansions& out) override {
        sound_->expand(key, extent, out);
        auto changed = std::make_shared<Accesses>(*out.accesses.back());
        fault_(*changed);
        out.accesses.back() = std::move(changed);
    }
    bool note_conflicts(std::string_view key, const std::vector<StatePart>& parts) override {
        return sound_->note_conflicts(key, parts);
    }
    [[nodiscard]] PhaseTimes times() const override { return {}; }

private:
    std::unique_ptr<Expander> sound_;
    Fault fault_;
};

Fault in_attempts(const std::function<void(Accesses::Attempt&)>& change) {
    return [change](Accesses& accesses) { std::ranges::for_each(accesses.attempts, change); };
}

Fault without_reads_of(Kind kind) {
    return in_attempts([kind](Accesses::Attempt& attempt) {
        std::erase_if(attempt.reads, [&](StatePart part) { return part.kind == kind; });
    });
}

const std::map<std::string, Fault>& faults() {
    static const std::map<std::string, Fault> all{
        {"reads of edges", without_reads_of(Kind::out)},
        {"reads of edges from their target", without_reads_of(Kind::in)},
        {"reads of flags", without_reads_of(Kind::flags)},
        {"scans", without_reads_of(Kind::instances)},
        {"the existence of an agent", without_reads_of(Kind::existence)},
        {"visibility", in_attempts([](Accesses::Attempt& attempt) { attempt.is_visible = false; })},
        {"reads of disabled agents", in_attempts([](Accesses::Attempt& attempt) {
             attempt.reads.resize(attempt.steps != 0 || attempt.agent.observer != 0 ? attempt.reads.size() : 0);
         })},
        {"reads of observers", in_attempts([](Accesses::Attempt& attempt) {
             attempt.reads.resize(attempt.agent.observer == 0 ? attempt.reads.size() : 0);
         })},
        {"which facts block an agent",
         [](Accesses& accesses) {
             for (Accesses::Attempt& attempt : accesses.attempts) {
                 attempt.blockers = attempt.blockers != 0 ? accesses.true_facts : 0;
             }
         }},
        {"the context of blockers", in_attempts([](Accesses::Attempt& attempt) { attempt.context.clear(); })},
        {"the truth of facts",
         [](Accesses& accesses) { accesses.true_facts = (FactSet{1} << std::min(accesses.facts.size(), 63UL)) - 1; }},
        {"later writes to a fact",
         [](Accesses& accesses) {
             std::ranges::for_each(accesses.facts, [](PartFact& fact) { fact.part.label += 1000; });
         }},
        {"later accesses",
         [](Accesses& accesses) {
             for (Accesses::Origins& origins : accesses.origins) {
                 origins = {0, std::vector(origins.first + origins.nodes.size(), StatePart::no_node)};
             }
         }},
        {"the renumbering of nodes",
         [](Accesses& accesses) {
             for (Accesses::Origins& origins : accesses.origins) {
                 std::ranges::sort(origins.nodes);
             }
         }},
    };
    return all;
}

/// Empty if the reduction gives up.
std::optional<flat_tests::Search> search_reduced(const StateSpace& full, const Preserved& preserved,
                                                 const Fault& fault) {
    const auto accesses = [&](const engine::Watchdog& watchdog) {
        return std::make_unique<FaultyExpander>(
            full.expander({.detail = {.accesses = true}, .preserved = &preserved}, watchdog), fault);
    };
    engine::DynamicReduction reduction(accesses, preserved, {});
    return reduction.run(UINT64_MAX) ? flat_tests::search(*std::move(reduction).space(full), false) : std::nullopt;
}

/// A random grammar and what the full search finds in it. Every other one is to keep its runs too.
struct Trial {
    explicit Trial(std::uint64_t seed, const std::string& given = "")
        : random(seed),
          keeps_runs(seed % 2 == 0),
          text(!given.empty() ? given : random_processes(random, false, keeps_runs && random.chance(50))),
          full(state_space(grammar_machine(
              text, keeps_runs ? std::vector<std::string>{"left", "right"} : std::vector<std::string>{}))),
          expected(flat_tests::search(*full)) {}

    [[nodiscard]] std::optional<flat_tests::Search> reduced(const Fault& fault = [](Accesses&) {}) const {
        return search_reduced(*full, keeps_runs ? errors_and_runs : errors_only, fault);
    }
    [[nodiscard]] bool agrees(const flat_tests::Search& found) const {
        return found.behaviour.errors == expected->behaviour.errors &&
               (!keeps_runs || found.behaviour.runs == expected->behaviour.runs);
    }

    oracle::Random random;
    bool keeps_runs;
    std::string text;
    std::unique_ptr<StateSpace> full;
    std::optional<flat_tests::Search> expected;
};

std::map<std::string, std::vector<std::string>> errors_of(const Exploration& result) {
    std::map<std::string, std::vector<std::string>> errors;
    for (const Finding& finding : result.errors) {
        errors[finding.rule] = finding.rule == "type" ? std::vector<std::string>() : finding.messages;
    }
    return errors;
}

}  // namespace

TEST_CASE("dynamic reduction keeps the errors and runs of random grammars") {
    const std::vector<std::uint64_t> seeds = oracle::seeds(200);
    std::size_t smaller = 0;
    for (const std::uint64_t seed : seeds) {
        const Trial trial(seed);
        INFO("seed ", seed, ":\n", trial.text);
        const std::optional<flat_tests::Search> reduced = trial.expected ? trial.reduced() : std::nullopt;
        if (!reduced) {
            continue;
        }
        CHECK(trial.agrees(*reduced));
        smaller += reduced->states < trial.expected->states ? 1 : 0;
        if (seed % 8 == 1) {
            const Machine& machine = trial.full->machine();
            CHECK(errors_of(
                      explore(machine, {.threads = 3, .reduce = errors_only, .states_before_reduction = seed % 3})) ==
                  errors_of(explore(machine, {.threads = 1})));
        }
    }
    CHECK(smaller * 4 > seeds.size());
}

TEST_CASE("dynamic reduction keeps the errors that few random grammars have") {
    const auto step = [](const std::string& head, int id, int from, int to, const std::string& body) {
        return "rule " + head + " { g: G; p: P; p.id == " + std::to_string(id) + "; p.pc == " + std::to_string(from) +
               "; p.pc := " + std::to_string(to) + "\n" + body + " }\n";
    };
    const std::string late_reader = step("none_yet(p)", 0, 1, 2, "not { :Message -to-> p }") +
                                    step("some(p)", 0, 1, 3, ":Message -to-> p") +
                                    step("send(p)", 1, 0, 1, "q: P; q.id == 0; + :Message { to = q }");
    // With two steps to choose from, it is not the first guess.
    const std::string latecomer =
        step("set_out(p)", 1, 0, 8, "") + step("come(p)", 1, 8, 1, "+ p.has_come") + step("stay_away(p)", 1, 0, 9, "");
    const std::string claims = step("own(p)", 0, 0, 1, "+ p -owns-> g") + step("free(p)", 0, 1, 2, "- p -owns-> g");
    const auto merges_and_tests = [&](const std::string& test) {
        return latecomer + step("absorb(out p)", 1, 1, 5, "p -box-> b: Box; + c: Box; merge b into c") +
               step("test(in p)", 1, 5, 2, test) + "recipe use { absorb(out p); test(p) }";
    };
    for (const std::string& rules : {
             // A write that changes nothing here would after the other step.
             step("set(p)", 0, 0, 1, "+ g.on") + step("clear(p)", 1, 0, 1, "g.on := false"),
             // A step lets a recipe of a higher priority succeed.
             step("enable(p)", 0, 0, 1, "") + step("look(p)", 1, 0, 1, "g.on") + "rule pick(out p: P) { p.id == 0 }\n" +
                 step("clear(in p)", 0, 1, 2, "- g.on") + "recipe urgent priority 1 { pick(out p); clear(p) }",
             // The first search from the target of an edge comes after states that write such edges are done.
             step("a(p)", 0, 0, 1, "") + step("b(p)", 0, 0, 2, "") + late_reader,
             step("a(p)", 0, 0, 2, "") + step("b(p)", 0, 0, 1, "") + late_reader,
             // A node is deleted later, and with it the edge that this step takes away.
             step("unlink(p)", 0, 0, 1, "- p -box-> :Box") + latecomer +
                 step("delete(p)", 1, 1, 2, "p -box-> b: Box; - b"),
             // A recipe fails for what a node had before the recipe merged it into another.
             step("open(p)", 0, 0, 1, "+ p.box.is_open") + merges_and_tests("not p.box.is_open"),
             step("stack(p)", 0, 0, 1, "+ p.box -lies_on-> :Box") + merges_and_tests("not p.box.lies_on"),
             step("stack(p)", 0, 0, 1, "+ :Box -lies_on-> p.box") + merges_and_tests("not { :Box -lies_on-> p.box }"),
             // A step unblocks one of a higher priority, which then keeps another from its turn.
             step("open(p)", 0, 0, 1, "+ p.box.is_open") + latecomer +
                 step("urgent(p) priority 1", 1, 1, 2, "p.has_come; p.box.is_open") + step("idle(p)", 1, 1, 3, ""),
             // Two edges into one node break the type graph for a moment.
             claims + step("own_too(p)", 1, 0, 1, "+ p -owns-> g") + step("free_too(p)", 1, 1, 2, "- p -owns-> g"),
             claims + step("take(p)", 1, 0, 1, "+ p -owns-> g") + step("give(p)", 1, 1, 2, "- p -owns-> g"),
         }) {
        INFO(rules);
        const Trial trial(1, R"(
            type G { on: flag }
            type P { id: int, pc: int, owns: G? in [0..1], box: Box?, has_come: flag }
            type Box { is_open: flag, lies_on: Box? }
            type Message { to: P }
            rule litter { p: P { id = 7 }; + :Message { to = p } }
            error end "{p.id} {p.pc} {count { :G { on } }}" when stuck { p: P }
            start { :G { on }; b: Box; :P { id = 0, pc = 0, box = b }; :P { id = 1, pc = 0, box = b } }
        )" + rules);
        const std::optional<flat_tests::Search> reduced = trial.reduced();
        CHECK((reduced ? trial.agrees(*reduced) : trial.expected->behaviour.errors.contains("type: ")));
    }
}

TEST_CASE("a step stays invisible only while the new reason why a condition is false holds") {
    const Trial trial(0, R"(
        type P { id: int, pc: int }
        rule litter { :P { id = 7 }; + :P { id = 8, pc = 0 } }
        rule cycle(p) by p { p: P { id = 0 }; p.pc := (p.pc + 1) % 3 }
        rule run(p) by p { p: P { id = 1 }; p.pc < 2; p.pc := p.pc + 1 }
        condition left { q, r: P; q.id == 0; r.id == 1; q.pc == 1; r.pc == 1 }
        condition right { q: P; q.id == 1; q.pc == 0 }
        start { :P { id = 0, pc = 0 }; :P { id = 1, pc = 0 } })");
    CHECK(trial.agrees(trial.reduced().value()));
}

TEST_CASE("dynamic reduction keeps the final states under rules of every shape") {
    std::size_t reduced_runs = 0;
    for (const std::uint64_t seed : oracle::seeds(200)) {
        INFO("seed ", seed);
        const Machine machine(seed % 3 == 0 ? oracle::random_controlled_grammar(seed) : oracle::random_grammar(seed));
        // One recipe can have millions of ends, which no other limit catches.
        const Exploration full =
            explore(machine, {.threads = 1, .limits = {.max_states = 100, .timeout = 2, .max_recipe_steps = 1000}});
        if (!full.complete() || machine.program().layout.is_flat) {
            continue;
        }
        const Exploration reduced =
            explore(machine, {.threads = 1, .reduce = errors_only, .states_before_reduction = 0});
        CHECK(std::ranges::equal(reduced.errors, full.errors, {}, &Finding::rule, &Finding::rule));
        // Where a recipe has ended is part of a state, so the order of steps can show there. A control program may
        // also end in a state that has steps, and no reduction keeps all of those.
        const bool has_control = !machine.grammar().procedures.empty() || machine.grammar().main;
        CHECK((has_control ? (reduced.final_states == 0) == (full.final_states == 0)
                           : reduced.final_states == full.final_states));
        reduced_runs += reduced.is_reduced ? 1 : 0;
    }
    CHECK(reduced_runs > 20);
}

TEST_CASE("the comparison notices when a condition of dynamic reduction is taken out") {
    // Only one random grammar in a thousand is like one of these.
    const std::string moved_lock = R"(
        type Box { is_open: flag }
        type P { pc: int, box: Box }
        type Mover { pc: int, client: P, spare: Box }
        rule litter { :P { pc = 7 }; + :Box }
        rule unlock(m) by m { m: Mover { pc = 0 }; m.pc := 1; + m.client.box.is_open }
        rule move(m) by m { m: Mover { pc = 1 }; m.pc := 2; m.client.box := m.spare }
        rule come(p) by p { p: P { pc = 0 }; p.pc := 1 }
        rule stay_away(p) by p { p: P { pc = 0 }; p.pc := 9 }
        rule pass(p) by p { p: P { pc = 1 }; p.box.is_open; p.pc := 2 }
        error end "{p.pc}" when stuck { p: P }
        start { :Mover { pc = 0, client = :P { pc = 0, box = :Box }, spare = :Box }; :Box; :Box; :Box })";
    const std::string deleted_agent = R"(
        type G { a: int }
        type P
        type Killer { victim: P? }
        rule act(p) by p { g: G; p: P; g.a == 0; g.a := 1 }
        rule kill(k) by k { k: Killer -victim-> p: P; - p }
        error end "{g.a}" when stuck { g: G }
        start { :G { a = 0 }; :Killer { victim = :P } })";
    std::map<std::string, Fault> unnoticed = faults();
    for (std::uint64_t seed = 0; seed < 3000 && !unnoticed.empty(); ++seed) {
        const Trial trial(seed, seed == 1 ? deleted_agent : seed == 3 ? moved_lock : "");
        std::erase_if(unnoticed, [&](const auto& fault) {
            const std::optional<flat_tests::Search> reduced =
                trial.expected ? trial.reduced(fault.second) : std::nullopt;
            return reduced && !trial.agrees(*reduced);
        });
    }
    for (const auto& [name, fault] : unnoticed) {
        FAIL_CHECK("unnoticed: ", name);
    }
}

TEST_CASE("dynamic reduction keeps the weak traces of observed steps") {
    std::size_t smaller = 0;
    const std::vector<std::uint64_t> seeds = oracle::seeds(60);
    for (const std::uint64_t seed : seeds) {
        oracle::Random random(seed);
        const std::string text = random_processes(random, false, random.chance(50));
        INFO("seed ", seed, ":\n", text);
        const Machine machine = grammar_machine(text);
        Preserved preserved = errors_and_runs;
        preserved.observed_actions = {"r" + std::to_string(random.below(3)),
                                      "r" + std::to_string(random.between(3, 6))};
        const Observer observer = [&](const Transition& step, std::vector<std::string>& events) {
            events.resize(static_cast<std::size_t>(std::ranges::count(preserved.observed_actions, step.action)),
                          std::string(step.action));
        };
        const ExploredLts full = explore_lts(machine, {.threads = 1, .limits = {.max_states = 2500}}, {}, observer);
        if (full.lts) {
            const ExploredLts reduced =
                explore_lts(machine, {.threads = 1, .reduce = preserved, .states_before_reduction = 0}, {}, observer);
            CHECK(equivalent(*full.lts, reduced.lts.value(), Equivalence::weak_trace));
            smaller += reduced.exploration.states < full.exploration.states ? 1 : 0;
        }
    }
    CHECK(smaller * 5 > seeds.size());
}

TEST_CASE("a state space tells what each step reads and writes") {
    const std::unique_ptr<StateSpace> space = state_space(grammar_machine(R"(
        type Token
        type Maker { made: Token? }
        rule make(m) { m: Maker; not m.made; + m -made-> :Token }
        start { :Maker })"));
    const std::unique_ptr<Expander> expander =
        space->expander({.detail = {.accesses = true}}, engine::Watchdog(Limits{}));
    Expansions initial;
    expander->add_initial_states(initial);
    Expansions out;
    expander->expand(initial.key(0), Extent::all, out);
    const Accesses::Attempt& maker = out.accesses.at(0)->attempts.at(0);
    CHECK(maker.steps == 1);
    CHECK(overlap(maker.reads, maker.writes));
    CHECK(std::ranges::count(maker.writes, Kind::instances, &StatePart::kind) == 1);
    CHECK(std::ranges::count(maker.reads, Kind::instances, &StatePart::kind) == 0);
    CHECK(out.accesses[0]->origins.at(0).of(maker.agent.node) == maker.agent.node);
}

}  // namespace graft::reduction_tests

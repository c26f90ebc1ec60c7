// Reduced searches of flat graphs must find what full ones find.

#include <doctest/doctest.h>

#include <functional>

#include "behaviour.hpp"
#include "engine/flat/reduction/flat_reduction.hpp"
#include "engine/simulator.hpp"
#include "models.hpp"
#include "reference/random.hpp"

namespace graft::flat_tests {
namespace {

using namespace engine;

std::string listed(const std::set<std::string>& items) {
    std::string text;
    for (const std::string& item : items) {
        text += item + "\n";
    }
    return text;
}

std::set<std::string> error_names(const Exploration& result) {
    std::set<std::string> names;
    std::ranges::transform(result.errors, std::inserter(names, names.end()), &Finding::rule);
    return names;
}

/// A search that is observed expands each state once, and so has another cycle proviso.
void check_whole_search(const Machine& machine, unsigned threads, bool is_observed) {
    ExploreOptions options{.threads = threads, .reduce = Preserved{.errors = Preserved::Errors::each}};
    if (is_observed) {
        options.on_state = [](const StateView&) { return true; };
        options.on_restart = [] {};
    }
    const Exploration reduced = explore(machine, options);
    CHECK(reduced.complete());
    CHECK(listed(error_names(reduced)) == listed(error_names(explore(machine, {.threads = 1}))));
    for (const Finding& finding : reduced.errors) {
        Simulator simulator(machine);
        for (const Step& step : finding.trace.steps) {
            CHECK(simulator.take(step.choice).label == step.label);
        }
        CHECK(std::ranges::count(simulator.errors(), finding.rule, &Application::rule) != 0);
    }
}

void compare_on_random_models(Model (*generate)(std::uint64_t), std::size_t usual) {
    const std::vector<std::uint64_t> seeds = oracle::seeds(usual);
    std::size_t smaller = 0;
    for (const std::uint64_t seed : seeds) {
        INFO("seed ", seed);
        const Model model = generate(seed);
        INFO(model.text);
        const MachineSpace space(model.machine);
        const std::optional<Search> full = search(space);
        if (!full) {
            continue;
        }
        check_whole_search(model.machine, seed % 4 == 0 ? 3 : 1, seed % 3 == 0);
        try {
            if (std::optional<FlatAnalysis> analysis = analyse_flat(space)) {
                const Search reduced = search(*reduced_flat_space(space, std::move(*analysis))).value();
                CHECK(listed(reduced.behaviour.errors) == listed(full->behaviour.errors));
                CHECK(listed(reduced.behaviour.runs) == listed(full->behaviour.runs));
                CHECK(reduced.behaviour.has_real_paths);
                smaller += reduced.states < full->states ? 1 : 0;
            }
        } catch (const ReductionFailed&) {
            // A recipe has gone on after an overflow. The whole search has started again without reduction.
        }
    }
    CHECK(smaller * 3 > seeds.size());
}

/// Takes one condition of soundness out of an analysis.
using Fault = std::function<void(FlatAnalysis&)>;

template <typename Change>
Fault in_transitions(Change change) {
    return [change](FlatAnalysis& analysis) {
        std::ranges::for_each(analysis.transitions.all,
                              [&](FlatTransition& transition) { change(transition, analysis.transitions); });
        analysis.transitions.index(nullptr);
    };
}

template <typename Change>
Fault in_commands(Change change) {
    return [change](FlatAnalysis& analysis) { std::ranges::for_each(analysis.transitions.source.commands, change); };
}

const std::map<std::string, Fault>& faults() {
    static const std::map<std::string, Fault> all{
        {"visibility", in_transitions([](FlatTransition& one, const FlatTransitions&) { one.is_visible = false; })},
        {"errors end a chain",
         in_transitions([](FlatTransition& one, const FlatTransitions&) { one.may_cause_error = false; })},
        {"priorities",
         in_transitions([](FlatTransition& one, const FlatTransitions&) { one.has_top_priority = true; })},
        {"enabling by guards", in_transitions([](FlatTransition& one, const FlatTransitions& all) {
             std::erase_if(one.causes, [&](TriggerId trigger) { return trigger < all.guards.size(); });
         })},
        {"enabling by other tests",
         in_transitions([](FlatTransition& one, const FlatTransitions&) { one.tested.clear(); })},
        {"what recipes read later", in_transitions([](FlatTransition& one, const FlatTransitions& all) {
             one.reads = one.is_recipe ? all.command(one.commands.front()).reads : one.reads;
         })},
        {"what recipes write later", in_transitions([](FlatTransition& one, const FlatTransitions& all) {
             one.writes = one.is_recipe ? all.command(one.commands.front()).writes : one.writes;
         })},
        {"read-write conflicts",
         [](FlatAnalysis& analysis) { std::ranges::fill(analysis.transitions.readers, std::vector<TransitionId>()); }},
        {"write-write conflicts", in_commands([](Command& command) {
             std::erase_if(command.writes, [&](FieldId field) { return !has(command.reads, field); });
         })},
        {"only exact commands commute", in_commands([](Command& command) { command.is_exact = true; })},
        {"additions commute only if they cannot overflow",
         [](FlatAnalysis& analysis) {
             const Code& code = analysis.transitions.source.code;
             for (Command& command : analysis.transitions.source.commands) {
                 for (Update& update : command.updates) {
                     const Term term = update.is_safe ? Term{} : code.terms[update.term];
                     if (term.arity == 2 && term.op == Operator::add &&
                         code.is_constant(code.terms[term.operands[1]].source)) {
                         update.kind = Update::Kind::offset;
                         update.offset = integer_of(code.constant_in(code.terms[term.operands[1]].source));
                         update.is_safe = true;
                     }
                 }
             }
         }},
        {"undefined tests", in_commands([](Command& command) {
             std::ranges::for_each(command.conditions, [](Condition& condition) { condition.is_defined = true; });
         })},
        {"liveness",
         [](FlatAnalysis& analysis) {
             for (DeadCells::OfCell& cell : analysis.dead_cells.of_cell) {
                 std::rotate(cell.dead_at.begin(), cell.dead_at.begin() + (cell.dead_at.empty() ? 0 : 1),
                             cell.dead_at.end());
             }
         }},
        {"the cycle proviso", [](FlatAnalysis&) {}},
    };
    return all;
}

bool shows(const std::string& name, const MachineSpace& space, FlatAnalysis analysis, const Behaviour& expected) {
    faults().at(name)(analysis);
    try {
        const std::optional<Search> reduced =
            search(*reduced_flat_space(space, std::move(analysis)), name != "the cycle proviso");
        return reduced && reduced->behaviour != expected;
    } catch (const ReductionFailed&) {
        return false;
    } catch (const std::logic_error&) {
        return true;  // A path does not replay.
    }
}

std::uint64_t reduced_states(const Machine& machine) {
    const Exploration result = explore(machine, {.threads = 1, .reduce = Preserved{}});
    CHECK(result.complete());
    CHECK(result.errors.empty());
    return result.states;
}

}  // namespace

TEST_CASE("reduction keeps the errors and runs of random flat grammars") {
    compare_on_random_models(random_grammar, 200);
}

TEST_CASE("reduction keeps the errors of random Promela models") {
    compare_on_random_models(random_promela, 100);
}

TEST_CASE("reduction keeps the deadlocks and runs of random nets") {
    compare_on_random_models(random_net, 100);
}

TEST_CASE("reduction keeps the errors of the rare cases, however little work it may spend") {
    for (const Model& model : rare_cases()) {
        INFO(model.text);
        check_whole_search(model.machine, 1, false);
        check_whole_search(model.machine, 1, true);
        const MachineSpace space(model.machine);
        const Search full = search(space).value();
        std::optional<FlatAnalysis> analysis = analyse_flat(space);
        for (std::int64_t credit = 4096; analysis && credit != 0; credit = credit * 7 / 8) {
            const Search reduced = search(*reduced_flat_space(space, *analysis)).value();
            REQUIRE(listed(reduced.behaviour.errors) == listed(full.behaviour.errors));
            analysis->credit_for_stubborn_sets = credit;
        }
    }
}

TEST_CASE("the comparison notices when a condition of soundness is taken out") {
    std::set<std::string> unnoticed;
    std::ranges::transform(faults(), std::inserter(unnoticed, unnoticed.end()),
                           [](const auto& fault) { return fault.first; });
    const std::vector<Model> rare = rare_cases();
    for (std::uint64_t index = 0; index < 150 + rare.size() && !unnoticed.empty(); ++index) {
        const MachineSpace space(index < rare.size() ? rare[index].machine
                                                     : random_grammar(index - rare.size()).machine);
        const std::optional<FlatAnalysis> analysis = analyse_flat(space);
        const std::optional<Search> full = analysis ? search(space) : std::nullopt;
        const auto is_noticed = [&](const std::string& name) { return shows(name, space, *analysis, full->behaviour); };
        if (full && std::erase_if(unnoticed, is_noticed) != 0) {
            CHECK(search(*reduced_flat_space(space, *analysis)).value().behaviour == full->behaviour);
        }
    }
    CHECK(listed(unnoticed) == "");
}

TEST_CASE("additions to one counter commute") {
    CHECK(reduced_states(promela_machine(R"(
        byte sum;
        active [8] proctype Add() { sum = sum + _pid; sum = sum + 3; end: false }
        active proctype Judge() { timeout; assert(sum == 52) })")) < 30);
}

TEST_CASE("sends commute with receives, also on channels that are passed as arguments") {
    CHECK(reduced_states(promela_machine(R"(
        chan link[4] = [3] of { byte };
        proctype Source(chan to) { to!1; to!2; to!3 }
        proctype Pass(chan from, to) { byte x; end: do :: from?x; to!x od }
        proctype Sink(chan from) { from?1; from?2; from?3 }
        init { atomic { run Pass(link[0], link[1]); run Pass(link[1], link[2]); run Pass(link[2], link[3]);
                        run Source(link[0]); run Sink(link[3]) } })")) < 10);
}

TEST_CASE("values that will not be read again tell no states apart") {
    // Nothing reads `log`, and `x` is dead from its one use until it is assigned again. No step is private.
    const auto states_with = [](const std::string& copy) {
        return reduced_states(promela_machine("byte turn, log; active [2] proctype P() { byte x; do :: d_step { " +
                                              copy + " }; turn = (turn + 1) % 5; turn = (turn * 2) % 5 od }"));
    };
    CHECK(states_with("x = turn; log = x; turn = (x + 2) % 5") == states_with("turn = (turn + 2) % 5"));
}

TEST_CASE("a process may end between two `run`s") {
    // Spin's reduction takes `run` for a local step, and so misses this error.
    const Machine machine = promela_machine(R"(
        bool done, go;
        proctype Quick() { done = true }
        proctype Slow() { end: go }
        init { run Quick(); run Slow(); done; assert(_nr_pr == 3) })");
    CHECK(listed(error_names(explore(machine, {.threads = 1, .reduce = Preserved{}}))) == "assertion\n");
}

TEST_CASE("a search starts again without reduction if a value leaves its range and the run goes on") {
    // The specialiser drops `x > 2`, which no value in the range passes.
    const Machine machine = grammar_machine(R"(
        setting type_policy = ignore
        type G { x: int(0..2), y: int(0..1), z: int(0..1) }
        start { g: G { x = 0, y = 0, z = 0 } }
        rule grow { g: G; g.x < 4; g.x := g.x + 1 }
        rule close { g: G; g.y == 0; g.y := 1 }
        rule late { g: G; g.x > 2; g.y == 0; g.z := 1 }
        error bad { g: G; g.z == 1 })");
    const Exploration result = explore(machine, {.threads = 1, .reduce = Preserved{}});
    CHECK(listed(error_names(result)) == "bad\n");
    CHECK(!result.is_reduced);
}

}  // namespace graft::flat_tests

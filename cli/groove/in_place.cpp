// A linear strategy ends where it would return to a state that it has passed. A search notices that by canonical forms,
// each of which costs as much as the graph is large, while a step costs almost nothing. But most long runs are
// transformations that never return. So the rules are first just applied in place, with a canonical form only now and
// then. A run that goes round repeats one of those sooner or later, and is then left to the search.

#include <random>
#include <unordered_set>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"

namespace graft::cli {
namespace {

/// A run that stays within these sizes is cheap to search.
constexpr std::size_t small_graph = 500;
constexpr std::size_t short_path = 10'000;
/// Beyond that, the average number of steps between two canonical forms, for each element of the graph.
constexpr std::size_t steps_per_element = 8;

/// Whether anything is asked that needs the other steps of a state, or the graph of one before the last.
bool needs_search(const Grammar& grammar, const GeneratorPlan& plan, const SavedFiles& files) {
    const auto adds_loops = [](const Rule& rule) { return rule.role != Role::step && rule.role != Role::error; };
    const Acceptor::Kind kind = plan.acceptor.kind;
    const bool has_only_last_result = kind == Acceptor::Kind::final || kind == Acceptor::Kind::none ||
                                      (kind == Acceptor::Kind::formula && plan.result_count == 1);
    return files.saves_state_space() || (files.saves_results() && !has_only_last_result) ||
           std::ranges::any_of(grammar.rules, adds_loops);
}

}  // namespace

std::optional<Generated> generate_in_place(const Machine& machine, const GeneratorPlan& plan, const Limits& limits,
                                           std::optional<std::uint64_t> seed, SavedFiles& files) {
    const Grammar& grammar = machine.grammar();
    if (needs_search(grammar, plan, files)) {
        return {};
    }
    const Acceptor& acceptor = plan.acceptor;
    Simulator run(machine, limits);
    const auto matches = [&](std::string_view rule) { return run.matches(rule); };
    std::mt19937_64 random(seed.value_or(0));
    Generated generated{{.states = 1}};
    Exploration& counts = generated.exploration;
    std::string output;
    std::unordered_set<std::string> samples;
    std::uint64_t next_sample = 0;
    bool is_large = false;
    bool has_returned = false;
    const auto sample = [&](std::size_t size) {
        is_large = is_large || size > small_graph || counts.states > short_path;
        // With even gaps, samples would meet again only after many rounds.
        const std::size_t gap = steps_per_element * std::max(size, small_graph);
        next_sample = counts.states + (is_large ? gap / 2 + random() % gap : 0);
    };
    sample(grammar.start.nodes.size() + grammar.start.edges.size());
    const auto take_step = [&] {
        if (counts.states >= next_sample) {
            const auto [key, is_new] = samples.insert(run.key());
            has_returned = !is_new;
            sample(key->size());
        }
        if (acceptor.kind == Acceptor::Kind::any ||
            (acceptor.kind == Acceptor::Kind::formula && holds(acceptor.formula, matches))) {
            ++generated.results;
        }
        if (has_returned || plan.is_enough(generated.results)) {
            return false;
        }
        if (counts.states >= limits.max_states.value_or(UINT64_MAX)) {
            throw Stopped(StopReason::max_states);
        }
        const std::optional<Step> step = seed ? run.take_random(random()) : run.take_first();
        if (!step) {
            counts.error_states = run.errors().empty() ? 0 : 1;
            counts.final_states = counts.error_states == 0 && run.is_final() ? 1 : 0;
            generated.results += acceptor.kind == Acceptor::Kind::final ? counts.final_states : 0;
            return false;
        }
        counts.transitions = counts.states++;
        generated.results += acceptor.kind == Acceptor::Kind::action && step->action == acceptor.action ? 1 : 0;
        std::ranges::for_each(step->applications, [&](const Application& applied) { output += applied.output; });
        return true;
    };
    counts.stop = engine::until_stopped([&] {
                      while (take_step()) {
                      }
                  }).value_or(StopReason::complete);
    // After a timeout, a search would have no time left.
    if (has_returned || (!is_large && counts.stop != StopReason::timeout)) {
        return {};
    }
    print(output);
    if (generated.results != 0 && counts.complete()) {
        files.add_result(static_cast<StateNumber>(counts.transitions), [&] { return run.graph(); });
    }
    return generated;
}

}  // namespace graft::cli

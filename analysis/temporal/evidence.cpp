#include "analysis/temporal/evidence.hpp"

#include <algorithm>
#include <map>

#include "analysis/replay.hpp"
#include "engine/cursor.hpp"
#include "engine/simulator.hpp"

namespace graft::temporal {
namespace {

constexpr std::size_t most_laps = 8;

/// Fused steps may go round the machine's cycle several times. This writes the same path in as few steps as possible.
void tidy_unfolded_lasso(std::vector<std::string>& keys, std::size_t& prefix_steps) {
    const std::span<const std::string> cycle = std::span(keys).subspan(prefix_steps);
    std::size_t period = 1;
    while ((cycle.size() - 1) % period != 0 ||
           !std::ranges::equal(cycle.subspan(period), cycle.first(cycle.size() - period))) {
        ++period;
    }
    while (prefix_steps != 0 && keys[prefix_steps - 1] == keys[prefix_steps - 1 + period]) {
        --prefix_steps;
    }
    keys.resize(prefix_steps + period + 1);
}

}  // namespace

Evidence evidence_of(const Lasso& lasso, const KripkeStructure& system, const Machine& machine, const Plan& plan,
                     const PathKeys& keys_of, const Limits& limits) {
    const bool diverges = system.is_divergent_copy(lasso.end);
    Evidence evidence{.end = lasso.ends_dead ? Evidence::End::dead : Evidence::End::open};
    std::vector<StateNumber>& states = evidence.states;
    states.push_back(system.number_in_search(lasso.start));
    std::vector<StepKind> kinds;
    const auto take = [&](std::span<const Lasso::Hop> hops) {
        for (const auto [source, arc] : hops) {
            states.push_back(system.number_in_search(system.targets(source)[arc]));
            if (!system.kinds(source).empty()) {
                kinds.push_back(system.kind(system.kinds(source)[arc]));
            }
        }
    };
    take(std::span(lasso.prefix).first(lasso.prefix.size() - (diverges ? 1 : 0)));
    std::vector<std::string> keys = keys_of(states);
    evidence.prefix_steps = keys.size() - 1;
    evidence.end = diverges ? Evidence::End::divergence : evidence.end;
    // A reduction forgets values that nothing will read, so the machine may come round only after several laps.
    for (std::map<std::string, std::size_t> lap_starts; !lasso.cycle.empty(); keys = keys_of(states)) {
        const auto [earlier, is_new] = lap_starts.try_emplace(keys.back(), keys.size() - 1);
        if (!is_new) {
            evidence.end = Evidence::End::cycle;
            evidence.prefix_steps = earlier->second;
            break;
        }
        if (lap_starts.size() > most_laps) {
            throw ReductionFailed("the cycle of a counterexample changes a value that the reduction has forgotten");
        }
        take(lasso.cycle);
    }
    if (evidence.end == Evidence::End::cycle && kinds.empty() &&
        keys.size() != 1 + lasso.prefix.size() + lasso.cycle.size()) {
        tidy_unfolded_lasso(keys, evidence.prefix_steps);
    }
    evidence.path = follow_path(machine, keys, kinds, plan.needs.names, limits);
    return evidence;
}

void replay(const Machine& machine, Evidence& evidence, const Limits& limits) {
    evidence.path = graft::replay(machine, "the end of the path", evidence.path.trace, limits, false);
    evidence.path.rule.clear();
    const Trace& trace = evidence.path.trace;
    Simulator simulator(machine, limits);
    simulator.restart(trace.initial);
    std::string home;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        home = index == evidence.prefix_steps ? simulator.key() : home;
        simulator.take(trace.steps[index].choice);
    }
    if (evidence.end == Evidence::End::cycle && simulator.key() != home) {
        throw InputError({}, "the path does not replay: its cycle does not close");
    }
    if (evidence.end == Evidence::End::dead && simulator.take_first()) {
        throw InputError({}, "the path does not replay: its last state is not dead");
    }
}

}  // namespace graft::temporal

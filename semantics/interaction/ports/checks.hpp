#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/watchdog.hpp"
#include "semantics/interaction/behaviours.hpp"
#include "semantics/interaction/ports/proof.hpp"
#include "semantics/interaction/system.hpp"

namespace graft::interaction {

std::span<const LocalMove> moves_from(const Automaton& automaton, Index state);

/// The shortest ways from some states of an automaton to the others.
class Routes {
public:
    /// If `may_take` is given, only by the actions that it accepts.
    Routes(const Automaton& automaton, std::span<const Index> starts, const std::function<bool(Index)>& may_take = {});

    /// The nearest first.
    [[nodiscard]] const std::vector<Index>& reached() const { return reached_; }
    /// The names of the actions on the way to a state that was reached.
    [[nodiscard]] std::vector<std::string> to(Index state, std::span<const Action> actions) const;

private:
    std::vector<Index> reached_;
    std::vector<const LocalMove*> last_move_;
};

/// Positions in `Proof::premises`.
enum PremiseNumber : std::uint8_t { tree_like, uniquely_connected, conform, tau_free, pairs_live, whole_offer };

/// The result of checking one premise in one place.
struct Outcome {
    bool is_checked = false;
    std::optional<Evidence> failure;
};

/// What the phases of a proof share.
struct Checks {
    const System& system;
    Proof& proof;
    Behaviours behaviours;
    std::atomic<StopReason> stop = StopReason::complete;

    /// Runs a check until it ends or reaches a limit.
    void attempt(const auto& check) {
        if (const std::optional<StopReason> reason = engine::until_stopped(check)) {
            stop = *reason;
        }
    }

    /// Enters an outcome that is that of a whole group. `name` is called only if it needs their names.
    void enter(PremiseNumber number, Outcome outcome, const std::vector<Index>& group, const auto& name) {
        Premise& premise = proof.premises[number];
        if (!outcome.is_checked) {
            std::ranges::transform(group, std::back_inserter(premise.unchecked), name);
        } else if (outcome.failure) {
            std::transform(group.begin() + 1, group.end(), std::back_inserter(outcome.failure->alike), name);
            premise.failures.push_back(std::move(*outcome.failure));
        }
    }
};

/// The results of `work(0)`, ..., `work(count - 1)`, computed in parallel.
template <class Work>
auto map_in_parallel(std::size_t count, const Work& work) {
    std::vector<std::invoke_result_t<Work, std::size_t>> results(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) { results[index] = work(index); });
    return results;
}

/// Premises 3, 4 and 6, and the minimal protocols. Like the next, it returns how many different checks it made.
std::size_t check_components(Checks& checks);
/// Premise 5, and the fits.
std::size_t check_pairs(Checks& checks);

/// Premise 6 for one component: the nearest state that enables no solo action and makes its whole offer on no
/// connected port. Throws `Stopped` when the time of `clock` is up.
std::optional<Evidence> partial_offer(const System& system, const Communication& communication, Index component,
                                      const Behaviours& clock);

}  // namespace graft::interaction

#pragma once

#include <set>

#include "graft/engine/machine.hpp"
#include "graft/engine/search/worker.hpp"

namespace graft::engine {

/// Enters expanded batches into the store and the counts, one at a time and in the order of their states. So states
/// get the numbers and parents, and limits cut at the place, that a search on one thread would give.
class Ledger {
public:
    Ledger(const Machine& machine, StateStore& store, const Watchdog& watchdog, const ExploreOptions& options);

    void enter_initial_states(const Batch& batch);
    void enter(const Batch& batch);

    /// May be asked from any thread.
    [[nodiscard]] bool has_stopped() const { return has_stopped_.load(std::memory_order_relaxed); }
    [[nodiscard]] const Peaks& peaks() const { return peaks_; }
    void stop(StopReason reason);
    /// Replays the traces and closes the books.
    Exploration finish();

private:
    struct ErrorTally {
        std::uint64_t states = 0;
        StateRef first = no_state;
        StateRef last = no_state;
        std::set<std::string> messages;
    };

    void enter_state(const Batch& batch, std::size_t index);
    void enter_errors(const Batch& batch, std::size_t index);
    void show_outline(const Batch& batch, std::size_t index);
    void enter_peak(StateRef state);
    /// Adds the arrow's target to the store if it is new. Throws `Stopped` at a limit.
    StateRef target_of(const Batch& batch, std::size_t arrow, StateRef source, std::uint64_t depth);
    StateView view_of(StateRef state, std::uint64_t depth);
    Stepper& loaded(StateRef state);
    [[nodiscard]] std::vector<std::string_view> path_to(StateRef state) const;
    [[nodiscard]] Finding finding(ErrorId error) const;
    void report_progress();

    const Machine& machine_;
    const Program& program_;
    StateStore& store_;
    Watchdog watchdog_;
    const ExploreOptions& options_;
    Peaks peaks_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_progress_ = start_;
    alignas(64) std::atomic<bool> has_stopped_ = false;
    alignas(64) Exploration result_;
    PhaseClock clock_;
    std::uint64_t expanded_ = 0;
    std::optional<StopReason> reason_for_open_states_;
    std::vector<std::uint64_t> per_action_;
    std::vector<ErrorTally> per_error_;
    std::set<ActionId> endless_actions_;
    std::uint64_t steps_searched_for_pumps_ = 0;
    std::optional<Finding> pump_;

    // For the callbacks.
    std::optional<Stepper> viewer_;
    std::vector<Transition> transitions_;
    KindTable kinds_;
    std::vector<Outline::Arc> arcs_;
    std::vector<KindNumber> matches_;
    std::vector<std::string_view> error_names_;
    std::vector<std::optional<std::uint32_t>> open_depths_;  ///< Per state; empty once it is expanded.
};

}  // namespace graft::engine

#pragma once

#include "engine/search/pump_search.hpp"
#include "engine/search/tally.hpp"
#include "engine/search/worker.hpp"

namespace graft::engine {

/// Enters expanded batches into the store and the counts, one at a time and in the order of their states. So states
/// get the numbers and parents, and limits cut at the place, that a search on one thread would give.
class Ledger {
public:
    Ledger(const Machine& machine, StateStore& store, const Watchdog& watchdog, const ExploreOptions& options);

    void enter_initial_states(const Batch& batch);
    void enter(const Batch& batch);
    /// Successors from other processes. Their sources count as expanded, so none is lost even after a stop.
    void enter_arrivals(const Batch& batch);

    /// May be asked from any thread.
    [[nodiscard]] bool has_stopped() const { return has_stopped_.load(std::memory_order_relaxed); }
    [[nodiscard]] const Peaks& peaks() const { return peaks_; }
    [[nodiscard]] std::optional<StopReason> stop_reason() const { return stop_reason_; }
    void stop(StopReason reason);

    /// In a cluster, the last state with a trace worth searching for a pump, since this was last asked.
    StateId take_pump_candidate() { return std::exchange(pump_candidate_, no_parent); }
    /// All processes call it together.
    void search_for_pump(StateId state);

    /// This process's states, and what is known of the expanded ones. Breadth first, those are the first in the store.
    [[nodiscard]] const Tally& own_tally() const { return tally_; }
    /// As records; see `Tally::strays`. They are one step deeper than their sources.
    [[nodiscard]] const RecordWriter& strays() const { return strays_; }
    /// All processes call it together, and get the sum of their tallies.
    [[nodiscard]] Tally total();

    /// Adds a new state of a saved search. Throws `Stopped` if it does not fit.
    void restore(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth, bool is_expanded);
    /// Adds the tally of a saved search, or with `in_place` forgets all else.
    void restore(const Tally& saved, bool in_place);

    /// All processes call it together. It replays the traces and closes the books.
    Exploration finish();

private:
    void enter_state(const Batch& batch, std::size_t index);
    void enter_arrows(const Batch& batch, std::size_t index);
    void name_errors(const Batch& batch, std::size_t index);
    void count_errors(const Batch& batch, std::size_t index, Tally& tally);
    void show_outline(const Batch& batch, std::size_t index);
    void enter_peak(const Batch::State& state);
    void stop_if_unbounded();
    /// Adds the arrow's target to the store if it is new. Throws `Stopped` at a limit.
    StateRef target_of(const Batch& batch, std::size_t arrow, StateId source, std::uint64_t depth);
    StateRef add(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth);
    StateView view_of(StateRef state, std::uint64_t depth);
    Stepper& loaded(StateRef state);
    void report_progress();

    const Machine& machine_;
    const Program& program_;
    StateStore& store_;
    Watchdog watchdog_;
    const ExploreOptions& options_;
    const Team team_;
    const std::uint64_t most_states_;
    Peaks peaks_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_progress_ = start_;
    alignas(64) std::atomic<bool> has_stopped_ = false;
    alignas(64) std::optional<StopReason> stop_reason_;
    PhaseClock clock_;
    Tally tally_;
    Tally open_tally_;  ///< The errors of states that are not expanded. A resumed search will meet them again.
    std::optional<StopReason> reason_for_open_states_;
    bool is_store_usable_ = true;
    RecordWriter strays_;
    PumpSearch pumps_;
    StateId pump_candidate_ = no_parent;

    // For the callbacks.
    std::optional<Stepper> viewer_;
    std::vector<Transition> transitions_;
    KindTable kinds_;
    std::vector<Outline::Arc> arcs_;
    std::vector<KindNumber> matches_;
    std::vector<ErrorId> errors_;
    std::vector<std::string_view> error_names_;
    std::vector<std::optional<std::uint32_t>> open_depths_;  ///< Per state; empty once it is expanded.
};

}  // namespace graft::engine

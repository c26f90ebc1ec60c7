#pragma once

#include "engine/search/gauge_observer.hpp"
#include "engine/search/process_group.hpp"
#include "engine/search/proviso.hpp"
#include "engine/space/step_classifier.hpp"

namespace graft::engine {

/// The store and the counts of one search. It commits expanded batches to them and shows them to the observers, one
/// at a time and in the order of their states. So states get the numbers and parents, and limits cut at the place, that
/// a search on one thread would give.
class Committer {
public:
    /// The space and the options must outlive it.
    Committer(const StateSpace& space, const ExploreOptions& options, CycleProviso::Kind proviso = {});

    [[nodiscard]] const StateSpace& space() const { return space_; }
    [[nodiscard]] const ExploreOptions& options() const { return options_; }
    [[nodiscard]] const StateStore& store() const { return store_; }
    [[nodiscard]] const ProcessGroup& group() const { return group_; }
    [[nodiscard]] const CycleProviso& proviso() const { return proviso_; }
    [[nodiscard]] CycleProviso& proviso() { return proviso_; }
    /// One that works out what the observers need.
    [[nodiscard]] std::unique_ptr<Expander> new_expander() const;

    void commit_initial_states(Batch& batch);
    /// Afterwards the batch's targets say where the store has them.
    void commit(Batch& batch);
    /// Successors from other processes. Their sources count as expanded, so none is lost even after a stop.
    void commit_arrivals(Batch& batch);

    // The parts of `commit`, for a `ParallelCommit`.
    /// False if so many new states might pass a limit.
    bool make_room(std::uint64_t states, const StateStore::ForEach& for_each);
    StateStore::Appender reserve(const StateStore::Demand& demand, std::uint64_t depth);
    void commit_counts(std::uint64_t states, std::span<const std::pair<ActionId, std::uint64_t>> transitions);

    /// May be asked from any thread.
    [[nodiscard]] bool has_stopped() const { return has_stopped_.load(std::memory_order_relaxed); }
    [[nodiscard]] std::optional<StopReason> stop_reason() const { return stop_reason_; }
    void stop(StopReason reason);
    /// Of this process alone, once it has nothing left to expand. States that were left open count as a stop.
    [[nodiscard]] StopReason conclusion() const {
        return stop_reason_.value_or(reason_for_open_states_.value_or(StopReason::complete));
    }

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

    /// All processes call it together, as the last thing. It replays the traces, and shows the open states.
    Exploration finish();

private:
    void commit_state(Batch& batch, std::size_t index);
    /// Adds the step's target to the store if it is new. Throws `Stopped` at a limit.
    void store_target(Batch& batch, std::size_t step, StateId source, std::uint64_t depth);
    StateRef add(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth);
    void count_errors(const Batch& batch, std::size_t index, Tally& tally);
    void show_to_gauge(const OpenState& state);
    void stop_if_unbounded();
    void show_to_observer(const Batch& batch, std::size_t index);
    void show_open_states();
    StateView view_of(StateRef state, std::uint64_t depth);
    Stepper& loaded(StateRef state);
    void report_progress();

    const StateSpace& space_;
    const ExploreOptions& options_;
    const ProcessGroup group_;
    const std::uint64_t most_states_;
    Watchdog watchdog_;
    const Watchdog worker_watchdog_;  ///< It never ticks, so that any thread may copy it.
    CycleProviso proviso_;
    StateStore store_;
    GaugeObserver gauge_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_progress_ = start_;
    alignas(64) std::atomic<bool> has_stopped_ = false;
    alignas(64) std::optional<StopReason> stop_reason_;
    PhaseClock clock_;
    Tally tally_;
    Tally open_tally_;  ///< The errors of states that are not expanded. A resumed search will meet them again.
    std::optional<StopReason> reason_for_open_states_;
    bool is_store_usable_ = true;
    std::uint32_t traced_states_ = 0;
    std::vector<std::pair<ErrorId, StateId>>
        further_errors_;  ///< Beyond the first state of each; see `Hunting::traces`.
    RecordWriter strays_;
    StateId pump_candidate_ = no_parent;

    // For the observers.
    std::optional<Stepper> viewer_;
    std::vector<Transition> transitions_;
    KindTable kinds_;
    std::vector<graft::Arc> arcs_;
    std::vector<KindNumber> watched_;
    std::vector<std::string_view> error_names_;
    std::vector<std::optional<std::uint32_t>> open_depths_;  ///< Per state; empty once it is expanded.
};

/// Whether the options have a callback that sees states.
inline bool has_observer(const ExploreOptions& options) {
    return options.on_state || options.on_open_state || options.expand_if;
}

}  // namespace graft::engine

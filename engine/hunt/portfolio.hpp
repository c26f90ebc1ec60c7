#pragma once

#include "engine/hunt/hunt.hpp"
#include "engine/search/tally.hpp"
#include "engine/search/worker_pool.hpp"

namespace graft::engine {

/// Shares the threads among several hunts, between the rounds of a complete search. No one way of hunting finds every
/// kind of error soon, so each gets the same share, until it has had many episodes in vain.
class Portfolio {
public:
    /// The arguments must outlive it.
    Portfolio(const StateSpace& full, const ExploreOptions& options, LazyPool& pool);

    [[nodiscard]] bool is_active() const { return !entries_.empty(); }
    /// Hunts for as long as is due after what the complete search has done so far.
    void keep_pace(const Tally& complete);
    /// Hunts on where there is no complete search, or it has had to give up. Returns the limit that ended that, if any.
    std::optional<StopReason> run_alone();
    /// Whether the hunts have found as many errors as are wanted.
    [[nodiscard]] bool has_enough() const;

    /// Adds what the hunts have covered, and the errors that only they have found.
    void conclude(Exploration& result);

private:
    struct Entry {
        std::function<std::unique_ptr<Hunt>()> make;
        std::unique_ptr<Hunt> hunt;
        double cost = 0;       ///< So far, weighted.
        double last_cost = 0;  ///< Of its last slice.
        bool is_exhausted = false;
    };

    /// Runs the hunts that have had least, one on each thread.
    void run_slice(double cost);
    void run(Entry& entry, double cost);
    void collect_finds();
    void release_memory();
    /// Sets `is_unfired_` up, which a search that is over before any hunt has no need of.
    void list_actions();
    [[nodiscard]] double share(const Tally& complete, double complete_cost) const;
    [[nodiscard]] bool is_over();
    [[nodiscard]] std::uint64_t states() const;

    const ExploreOptions& options_;
    LazyPool& pool_;
    Watchdog watchdog_;
    const Watchdog hunts_watchdog_;
    std::vector<bool> is_wanted_;
    std::vector<bool> is_unfired_;
    HuntContext context_;
    std::vector<Entry> entries_;
    std::vector<ErrorPath> found_;
    unsigned threads_ = 1;
    Clock::time_point start_ = Clock::now();
    // Costs are seconds. With a seed they are worked out from counts, so that a run can be repeated.
    std::size_t key_bytes_ = 0;
    double complete_cost_ = 0;
    double spent_ = 0;
    double due_ = 0;
    Clock::time_point next_memory_check_;
    bool is_paused_ = false;  ///< Until the complete search has given up.
};

}  // namespace graft::engine

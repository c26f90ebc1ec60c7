// Where states are cheap, storing them one after the other would be a tenth of a search, and more cores could not help.
// This stores the new states of many batches at once, in the very order that one thread would give them:
//
// 1. Each step to an unknown state claims that state in a small table. Of several, the earliest step wins.
// 2. Each batch counts the states that it has won, and the bytes that their records need.
// 3. One thread adds up the counts, which gives each batch its numbers and its place in the store.
// 4. Each batch writes its records, and enters them in the store's table.

#pragma once

#include "engine/search/committer.hpp"
#include "engine/search/worker_pool.hpp"

namespace graft::engine {

class ParallelCommit {
public:
    ParallelCommit(Committer& committer, WorkerPool& pool)
        : committer_(committer), pool_(pool), measures_(committer.options().measure_phases) {}

    /// Calls `expand` on each batch, with its position. Then has the effect of `Committer::commit` on each. They must
    /// be of one depth, and no callback may choose the states to expand.
    void run(std::span<Batch> batches, const std::function<void(Batch&, std::size_t)>& expand);
    void add_times_to(Exploration& result) const;

private:
    /// A step whose target the store lacks.
    struct Candidate {
        std::uint32_t step = 0;
        std::uint32_t source = 0;  ///< Its position in the batch.
        std::uint64_t slot = 0;    ///< In the table of claims.
        std::uint64_t winner = 0;  ///< The claim that has won there.
    };
    /// What is known of one batch.
    struct alignas(64) Part {
        std::vector<Candidate> candidates;
        StateStore::Demand demand;
        StateStore::Appender appender;
        bool may_stop =
            false;  ///< Only one thread can find the exact place at which a limit or an error stops a search.
        bool is_plain = false;  ///< There is nothing to record about its states but their number and their steps.
        std::vector<std::pair<ActionId, std::uint64_t>> transitions;
        std::vector<std::uint32_t> place_of_action;  ///< In `transitions`, from 1. All 0 between calls.
    };
    /// A candidate by its batch and step, so that the earliest is the least. No candidate's is 0.
    using Claim = std::uint64_t;

    static Claim claim_of(std::size_t batch, std::uint32_t step) { return (batch + 1) << 32U | step; }
    [[nodiscard]] std::pair<Batch&, std::uint32_t> step_of(Claim claim) const {
        return {batches_[(claim >> 32U) - 1], static_cast<std::uint32_t>(claim)};
    }

    /// False if it has left that to one thread.
    bool store_new_states();
    void survey(std::size_t index);
    void claim(std::size_t index);
    void count_won(std::size_t index);
    void write_won(std::size_t index);
    void copy_from_winners(std::size_t index);
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

    Committer& committer_;
    WorkerPool& pool_;
    std::span<Batch> batches_;
    std::vector<Part> parts_;
    std::vector<Claim> claims_;  ///< All 0 between calls.
    std::size_t claim_mask_ = 0;
    bool measures_;
    PhaseClock serial_;
    std::atomic<double> parallel_seconds_ = 0;
};

}  // namespace graft::engine

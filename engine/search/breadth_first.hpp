// The breadth-first search, whose frontier is the end of its store. Batches of states are expanded on all threads,
// and committed in order by whichever thread is free. Where that would hold the threads up, they all commit together.
//
// A level is expanded in rounds. Between two, nothing is under way: the processes of a cluster have handed each other
// the successors that they do not own, they agree on what to do next, and the search can be saved.

#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "engine/search/outbox.hpp"
#include "engine/search/parallel_commit.hpp"
#include "engine/search/snapshot.hpp"
#include "engine/search/worker.hpp"
#include "engine/search/worker_pool.hpp"

namespace graft::engine {

class BreadthFirstSearch {
public:
    /// Starts or resumes the search. The arguments must outlive it.
    BreadthFirstSearch(const StateSpace& space, const ExploreOptions& options, LazyPool& pool);

    /// Expands at most so many states of this process. False if the search is over.
    bool run_round(std::uint64_t most_states = std::numeric_limits<std::uint64_t>::max());
    Exploration finish();

    [[nodiscard]] Committer& committer() { return committer_; }

private:
    /// The states of one depth that have not been handed out yet.
    struct Level {
        std::uint64_t depth = 0;
        std::uint64_t next = 0;
        std::uint64_t end = 0;
        StateRef last = no_state;

        [[nodiscard]] std::uint64_t left() const { return end - next; }
    };
    struct Status;

    void start();
    [[nodiscard]] bool wants_save(bool is_last) const;
    void save();
    Status synchronise(bool wants_save);
    void expand_cycles_in_full();
    std::uint64_t round_quota(std::uint64_t states);
    void expand_states(std::uint64_t quota);
    void expand_and_commit_in_parallel(std::uint64_t states);
    void exchange_successors();
    [[nodiscard]] bool is_worth_threads(std::uint64_t states) const;
    [[nodiscard]] std::uint64_t batch_size() const;
    bool fill(Batch& batch, std::uint64_t states);
    [[nodiscard]] Extent extent() const;
    void commit(Batch& batch);
    void note_time(const Batch& batch);

    const ExploreOptions& options_;
    LazyPool& pool_;
    Committer committer_;
    const StateStore& store_;
    const ProcessGroup& group_;
    Archive* const archive_;
    Outbox outbox_;
    tbb::enumerable_thread_specific<std::unique_ptr<Worker>> workers_;
    Resumption resumption_;
    std::optional<ParallelCommit> parallel_commit_;
    Batch own_batch_;
    Level level_;
    double busy_seconds_ = 0;
    double lone_seconds_ = 0;  ///< Spent on levels too small for the threads.
    double seconds_per_state_ = 10e-6;
};

}  // namespace graft::engine

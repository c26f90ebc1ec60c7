#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <functional>

#include "engine/search/batch.hpp"

namespace graft::engine {

/// The threads of a search. They work on batches at once, and whichever is free commits the finished ones in order.
class WorkerPool {
public:
    struct Stages {
        std::function<bool(Batch&)> hand_out;  ///< False if there is no more to do.
        std::function<void(Batch&)> work;
        std::function<void(Batch&)> commit;
    };

    explicit WorkerPool(unsigned threads);

    /// How many batches are under way at most.
    [[nodiscard]] std::size_t capacity() const { return batches_.size(); }
    /// For a caller that does not use `run`.
    [[nodiscard]] std::span<Batch> batches() { return batches_; }
    void run(const Stages& stages);
    /// Calls `work` on each number below `count`, on all threads.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    std::optional<tbb::global_control> oversubscription_;
    tbb::task_arena arena_;
    std::vector<Batch> batches_;
};

/// Starting threads takes a millisecond, which a small search should not pay.
class LazyPool {
public:
    /// 0: all cores.
    explicit LazyPool(unsigned threads) : threads_(threads) {}

    [[nodiscard]] unsigned threads() const {
        return threads_ != 0 ? threads_ : static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
    }
    [[nodiscard]] bool is_started() const { return pool_.has_value(); }
    WorkerPool& get() { return pool_ ? *pool_ : pool_.emplace(threads()); }

private:
    unsigned threads_;
    std::optional<WorkerPool> pool_;
};

}  // namespace graft::engine

#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <functional>

#include "engine/search/batch.hpp"

namespace graft::engine {

/// The threads of a search. They work on batches at once, and whichever is free enters the finished ones in order.
class Crew {
public:
    struct Stages {
        std::function<bool(Batch&)> hand_out;  ///< False if there is no more to do.
        std::function<void(Batch&)> work;
        std::function<void(const Batch&)> enter;
    };

    /// 0: all cores.
    explicit Crew(unsigned threads);

    /// How many batches are under way at most.
    [[nodiscard]] std::size_t capacity() const { return batches_.size(); }
    void run(const Stages& stages);

private:
    std::optional<tbb::global_control> oversubscription_;
    tbb::task_arena arena_;
    std::vector<Batch> batches_;
};

}  // namespace graft::engine

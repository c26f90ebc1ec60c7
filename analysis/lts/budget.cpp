#include "analysis/lts/budget.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace graft::lts {

struct Budget::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

Budget::Budget(const Effort& effort) : Watchdog(effort.limits), threads_(effort.threads) {}

Budget::~Budget() = default;

void Budget::share_among_threads(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    if (!arena_) {
        const int cores = tbb::this_task_arena::max_concurrency();
        arena_ = std::make_unique<Arena>(threads_ == 0 ? cores : std::min(cores, static_cast<int>(threads_)));
    }
    using Range = tbb::blocked_range<std::size_t>;
    arena_->execute([&] {
        tbb::parallel_for(Range(0, count, least_shared / 8),
                          [&](const Range& part) { work(part.begin(), part.end()); });
    });
}

}  // namespace graft::lts

#include "engine/search/worker_pool.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include "engine/search/ordering.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t batches_per_thread = 12;

}  // namespace

WorkerPool::WorkerPool(unsigned threads) {
    if (threads > static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) {
        oversubscription_.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
    arena_.initialize(static_cast<int>(threads));
    batches_.resize(batches_per_thread * threads);
}

void WorkerPool::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
    // Static, since a task can read what it has captured only once it is ordered.
    static char before = 0;
    static char after = 0;
    const auto task = [&](std::size_t index) {
        { const OrderedOn starts(&before); }
        work(index);
        const OrderedOn ends(&after);
    };
    arena_.execute([&] {
        { const OrderedOn starts(&before); }
        tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner());
        const OrderedOn ends(&after);
    });
}

void WorkerPool::run(const Stages& stages) {
    std::size_t handed_out = 0;
    // Static, since a stage can read what it has captured only once it is ordered.
    static char first_stage = 0;
    static char last_stage = 0;
    const auto hand_out = [&](tbb::flow_control& flow) {
        const OrderedOn in_turn(&first_stage);
        Batch* const batch = &batches_[handed_out++ % batches_.size()];
        const OrderedOn owner(batch);
        if (!stages.hand_out(*batch)) {
            flow.stop();
        }
        return batch;
    };
    const auto work = [&](Batch* batch) {
        const OrderedOn owner(batch);
        stages.work(*batch);
        return batch;
    };
    const auto commit = [&](Batch* batch) {
        const OrderedOn in_turn(&last_stage);
        const OrderedOn owner(batch);
        stages.commit(*batch);
    };
    const auto meet_stages = [] {
        const OrderedOn first(&first_stage);
        const OrderedOn last(&last_stage);
    };
    arena_.execute([&] {
        const auto filters = tbb::make_filter<void, Batch*>(tbb::filter_mode::serial_in_order, hand_out) &
                             tbb::make_filter<Batch*, Batch*>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<Batch*, void>(tbb::filter_mode::serial_in_order, commit);
        meet_stages();
        tbb::parallel_pipeline(batches_.size(), filters);
        meet_stages();
    });
}

}  // namespace graft::engine

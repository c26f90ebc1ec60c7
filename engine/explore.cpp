// The search. Batches of states are expanded on all threads, and entered into the ledger in order by whichever
// thread is free. Expanding, which includes looking up the successors, is nearly all of the work.

#include "graft/engine/explore.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "graft/engine/search/ledger.hpp"
#include "graft/engine/search/ordering.hpp"

namespace graft::engine {
namespace {

// How work is cut up changes no result, so it may depend on measured time.
constexpr double batch_seconds = 150e-6;
constexpr double least_parallel_seconds = 100e-6;
/// Starting the threads takes about this long, so a shorter search does without.
constexpr double thread_start_seconds = 1e-3;
constexpr std::uint64_t largest_batch = 512;
constexpr std::size_t batches_per_thread = 8;

class Search {
public:
    Search(const Machine& machine, const ExploreOptions& options)
        : options_(options),
          watchdog_(options.limits),
          store_(options.on_state || options.on_open_state || options.expand_if || options.outlines != nullptr),
          ledger_(machine, store_, watchdog_, options),
          memo_(machine.program().optimisations.recipe_memo && !machine.program().automaton->sites.empty()
                    ? std::make_unique<RecipeMemo>()
                    : nullptr),
          workers_([this, &machine] {
              return std::make_unique<Worker>(machine.program(), store_, ledger_.peaks(), watchdog_, memo_.get(),
                                              options_);
          }) {}

    Exploration run() {
        try {
            workers_.local()->find_initial_states(own_batch_);
            ledger_.enter_initial_states(own_batch_);
        } catch (const Stopped& stopped) {
            ledger_.stop(stopped.reason);
        }
        options_.order == SearchOrder::breadth_first ? search_breadth_first() : search_depth_first();
        Exploration result = ledger_.finish();
        for (const std::unique_ptr<Worker>& worker : workers_) {
            for (const auto phase : {&PhaseTimes::decode, &PhaseTimes::match, &PhaseTimes::apply, &PhaseTimes::canonise,
                                     &PhaseTimes::store}) {
                result.phases.*phase += worker->times().*phase;
            }
        }
        return result;
    }

private:
    /// The states of one depth that have not been handed out yet.
    struct Level {
        std::uint64_t depth = 0;
        std::uint64_t left = 0;
        StateRef last = no_state;
    };

    void prepare(Batch& batch, std::uint64_t depth) const {
        batch.clear();
        batch.depth = depth;
        batch.is_at_limit = options_.limits.max_depth && depth >= *options_.limits.max_depth;
    }

    void fill(Batch& batch, Level& level, std::uint64_t states) const {
        prepare(batch, level.depth);
        for (; level.left != 0 && batch.states.size() < states; --level.left) {
            level.last = store_.next(level.last);
            batch.states.push_back({.ref = level.last});
        }
    }

    void enter(const Batch& batch) {
        ledger_.enter(batch);
        busy_seconds_ += batch.seconds;
        if (!batch.states.empty()) {
            seconds_per_state_ += (batch.seconds / static_cast<double>(batch.states.size()) - seconds_per_state_) / 4;
        }
    }

    [[nodiscard]] std::uint64_t batch_size() const {
        return static_cast<std::uint64_t>(std::clamp(batch_seconds / seconds_per_state_, 1.0, double{largest_batch}));
    }

    void search_breadth_first() {
        Level level;
        for (std::uint64_t reached = 0; reached != store_.size() && !ledger_.has_stopped(); ++level.depth) {
            level.left = store_.size() - std::exchange(reached, store_.size());
            while (level.left != 0 && !ledger_.has_stopped()) {
                if (options_.threads != 1 && level.left > 1 && busy_seconds_ > thread_start_seconds &&
                    static_cast<double>(level.left) * seconds_per_state_ > least_parallel_seconds) {
                    expand_in_parallel(level);
                } else {
                    fill(own_batch_, level, batch_size());
                    workers_.local()->expand(own_batch_);
                    enter(own_batch_);
                }
            }
        }
    }

    void start_threads() {
        const int cores = tbb::this_task_arena::max_concurrency();
        const int threads = options_.threads == 0 ? cores : static_cast<int>(options_.threads);
        if (threads > cores) {
            oversubscription_.emplace(tbb::global_control::max_allowed_parallelism, threads);
        }
        arena_.emplace(threads);
        batches_.resize(batches_per_thread * static_cast<std::size_t>(threads));
    }

    void expand_in_parallel(Level& level) {
        if (!arena_) {
            start_threads();
        }
        const std::uint64_t size = std::min(batch_size(), 1 + level.left / batches_.size());
        std::size_t handed_out = 0;
        // Static, since a stage can read what it has captured only once it is ordered.
        static char first_stage = 0;
        static char last_stage = 0;
        const auto hand_out = [&](tbb::flow_control& flow) {
            const OrderedOn in_turn(&first_stage);
            Batch* const batch = &batches_[handed_out++ % batches_.size()];
            const OrderedOn owner(batch);
            level.left == 0 || ledger_.has_stopped() ? flow.stop() : fill(*batch, level, size);
            return batch;
        };
        const auto expand = [&](Batch* batch) {
            const OrderedOn owner(batch);
            if (!ledger_.has_stopped()) {
                workers_.local()->expand(*batch);
            }
            return batch;
        };
        const auto take_in = [&](Batch* batch) {
            const OrderedOn in_turn(&last_stage);
            const OrderedOn owner(batch);
            enter(*batch);
        };
        const auto meet_stages = [] {
            const OrderedOn first(&first_stage);
            const OrderedOn last(&last_stage);
        };
        arena_->execute([&] {
            const auto stages = tbb::make_filter<void, Batch*>(tbb::filter_mode::serial_in_order, hand_out) &
                                tbb::make_filter<Batch*, Batch*>(tbb::filter_mode::parallel, expand) &
                                tbb::make_filter<Batch*, void>(tbb::filter_mode::serial_in_order, take_in);
            meet_stages();
            tbb::parallel_pipeline(batches_.size(), stages);
            meet_stages();
        });
    }

    void search_depth_first() {
        std::vector<std::pair<StateRef, std::uint64_t>> pending;
        StateRef last = no_state;
        std::uint64_t reached = 0;
        const auto push_new_states = [&](std::uint64_t depth) {
            for (; reached != store_.size(); ++reached) {
                last = store_.next(last);
                pending.emplace_back(last, depth);
            }
        };
        for (push_new_states(0); !pending.empty() && !ledger_.has_stopped(); push_new_states(own_batch_.depth + 1)) {
            prepare(own_batch_, pending.back().second);
            own_batch_.states.push_back({.ref = pending.back().first});
            pending.pop_back();
            workers_.local()->expand(own_batch_);
            enter(own_batch_);
        }
    }

    const ExploreOptions& options_;
    Watchdog watchdog_;
    StateStore store_;
    Ledger ledger_;
    std::unique_ptr<RecipeMemo> memo_;
    tbb::enumerable_thread_specific<std::unique_ptr<Worker>> workers_;
    Batch own_batch_;
    std::vector<Batch> batches_;
    std::optional<tbb::global_control> oversubscription_;
    std::optional<tbb::task_arena> arena_;
    double busy_seconds_ = 0;
    double seconds_per_state_ = 10e-6;
};

}  // namespace
}  // namespace graft::engine

namespace graft {

Exploration explore(const Machine& machine, const ExploreOptions& options) {
    return engine::Search(machine, options).run();
}

}  // namespace graft

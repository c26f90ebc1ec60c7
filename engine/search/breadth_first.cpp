#include "engine/search/breadth_first.hpp"

#include <numeric>

#include "engine/search/packing.hpp"

namespace graft::engine {
namespace {

// How work is cut up changes no result, so it may depend on measured time.
constexpr double batch_seconds = 150e-6;
constexpr double least_parallel_seconds = 100e-6;
/// Starting the threads takes about this long, so a shorter search does without.
constexpr double thread_start_seconds = 1e-3;
/// Beside slower states, committing takes next to nothing. With less work, waiting for each other costs the threads
/// more.
constexpr double most_seconds_for_parallel_commit = 40e-6;
constexpr double least_seconds_for_parallel_commit = 500e-6;
constexpr std::uint64_t largest_batch = 512;
/// In a cluster all rounds are equally long, so that no process waits for a slower one within a level.
constexpr std::chrono::milliseconds round_length{20};
/// In a cluster a round expands at most this fraction of the states that the limit has left.
constexpr std::uint64_t rounds_to_limit = 16;

CycleProviso::Kind proviso_for(const StateSpace& space, const ExploreOptions& options) {
    using enum CycleProviso::Kind;
    if (!space.needs_cycle_proviso()) {
        return none;
    }
    if (options.reduce && options.reduce->runs != Preserved::Runs::none) {
        return each_step_deeper;
    }
    // Checkpoints, other processes and observers all count on a state being expanded once.
    return options.archive != nullptr || options.cluster != nullptr || has_observer(options) ? some_step_deeper
                                                                                             : postponed;
}

}  // namespace

/// What a process tells the others between rounds.
struct BreadthFirstSearch::Status {
    std::uint64_t states = 0;
    std::uint64_t left_in_level = 0;
    std::uint64_t left = 0;
    std::optional<StopReason> stop;
    StateId pump_candidate = no_parent;
    bool wants_save = false;

    void add(const Status& other) {
        states += other.states;
        left_in_level += other.left_in_level;
        left += other.left;
        stop = stop ? stop : other.stop;
        pump_candidate = std::max(pump_candidate, other.pump_candidate);
        wants_save |= other.wants_save;
    }
    void serialize(auto& archive) { archive(states, left_in_level, left, stop, pump_candidate, wants_save); }
};

BreadthFirstSearch::BreadthFirstSearch(const StateSpace& space, const ExploreOptions& options, LazyPool& pool)
    : options_(options),
      pool_(pool),
      committer_(space, options, proviso_for(space, options)),
      store_(committer_.store()),
      group_(committer_.group()),
      archive_(group_.is_leader() ? options.archive : nullptr),
      outbox_(group_),
      workers_([this] { return std::make_unique<Worker>(committer_); }),
      resumption_(load_snapshot(committer_, pool, archive_)) {
    if (resumption_.kind == Resumption::Kind::afresh || resumption_.kind == Resumption::Kind::going_on) {
        start();
    }
}

void BreadthFirstSearch::start() {
    try {
        workers_.local()->find_initial_states(own_batch_);
        committer_.commit_initial_states(own_batch_);
    } catch (const Stopped& stopped) {
        committer_.stop(stopped.reason);
    }
    const Tally& own = committer_.own_tally();
    const std::size_t depths = std::min<std::size_t>(resumption_.depth + 1, own.states_per_depth.size());
    level_ = {.depth = resumption_.depth,
              .next = own.expanded,
              .end = std::reduce(own.states_per_depth.begin(), own.states_per_depth.begin() + depths),
              .last = own.expanded == 0 ? no_state : store_.entry(own.expanded - 1).state};
    committer_.proviso().start_depth(store_);
}

bool BreadthFirstSearch::run_round(std::uint64_t most_states) {
    if (resumption_.kind == Resumption::Kind::finished || resumption_.kind == Resumption::Kind::cut_short) {
        return false;
    }
    if (store_.size() == level_.next && !committer_.has_stopped()) {
        expand_cycles_in_full();
    }
    const Status all = synchronise(wants_save(false));
    if (all.stop || all.left == 0) {
        return false;
    }
    if (all.wants_save) {
        save();
    }
    if (all.pump_candidate != no_parent) {
        committer_.search_for_pump(all.pump_candidate);
    }
    if (all.left_in_level == 0) {
        ++level_.depth;
        level_.end = store_.size();
        committer_.proviso().start_depth(store_);
    }
    expand_states(std::min(most_states, round_quota(all.states)));
    exchange_successors();
    return true;
}

Exploration BreadthFirstSearch::finish() {
    const Watchdog off_duty(Limits{});  // No limit on memory may refuse what saving and reporting need.
    if (synchronise(resumption_.kind != Resumption::Kind::cut_short && wants_save(true)).wants_save) {
        save();
    }
    Exploration result = committer_.finish();
    result.resumed_states = resumption_.states;
    for (const std::unique_ptr<Worker>& worker : workers_) {
        worker->add_times_to(result.phases);
    }
    result.serial_seconds += lone_seconds_;
    if (parallel_commit_) {
        parallel_commit_->add_times_to(result);
    }
    const auto sum = [&](std::uint64_t own) {
        const std::vector<std::uint64_t> all = all_gather(group_, own);
        return std::reduce(all.begin(), all.end());
    };
    result.store_bytes = sum(store_.bytes());
    result.bytes_sent = sum(outbox_.bytes_sent());
    if (options_.cluster != nullptr) {
        result.states_per_process = all_gather(group_, store_.size());
    }
    return result;
}

bool BreadthFirstSearch::wants_save(bool is_last) const {
    return archive_ != nullptr && archive_->wants_save(is_last);
}

void BreadthFirstSearch::save() {
    const auto write = [&](const Archive::Sink& sink) { save_snapshot(committer_, pool_, sink); };
    archive_ != nullptr ? archive_->save(write) : write({});
}

BreadthFirstSearch::Status BreadthFirstSearch::synchronise(bool wants_save) {
    const Status own{store_.size(),
                     level_.left(),
                     store_.size() - level_.next,
                     committer_.stop_reason(),
                     committer_.take_pump_candidate(),
                     wants_save};
    Status all;
    for (const Status& one : all_gather(group_, own)) {
        all.add(one);
    }
    if (all.stop) {
        committer_.stop(*all.stop);
    }
    return all;
}

void BreadthFirstSearch::expand_cycles_in_full() {
    const std::vector<StateNumber> states = committer_.proviso().break_cycles();
    for (std::size_t next = 0; next < states.size();) {
        own_batch_.reset(level_.depth, Extent::all);
        for (; next < states.size() && own_batch_.sources.size() < batch_size(); ++next) {
            own_batch_.sources.push_back({store_.entry(states[next]).state, group_.id(0, states[next])});
        }
        own_batch_.is_repeat = true;
        workers_.local()->expand(own_batch_);
        committer_.commit(own_batch_);
        if (committer_.has_stopped()) {
            return;
        }
    }
    committer_.proviso().mark_cycles_as_checked();
}

/// One process stops exactly at the limit on states. Several take ever smaller rounds as they come near it.
std::uint64_t BreadthFirstSearch::round_quota(std::uint64_t states) {
    const std::optional<std::uint64_t> limit = options_.limits.max_states;
    if (group_.is_alone() || !limit) {
        return level_.left();
    }
    if (states > *limit) {
        committer_.stop(StopReason::max_states);
        return 0;
    }
    return std::min(level_.left(), 1 + (*limit - states) / (rounds_to_limit * group_.size()));
}

void BreadthFirstSearch::expand_states(std::uint64_t quota) {
    const std::uint64_t first = level_.next;
    const Clock::time_point end = group_.is_alone() ? Clock::time_point() : Clock::now() + round_length;
    const auto left = [&]() -> std::uint64_t {
        const bool is_over = level_.next != first && (group_.is_alone() ? wants_save(false) : Clock::now() > end);
        return is_over || committer_.has_stopped() ? 0 : first + quota - level_.next;
    };
    while (const std::uint64_t states = left()) {
        if (!is_worth_threads(states)) {
            fill(own_batch_, std::min(states, batch_size()));
            workers_.local()->expand(own_batch_);
            commit(own_batch_);
            lone_seconds_ += options_.threads != 1 ? own_batch_.seconds : 0;
            continue;
        }
        if (group_.is_alone() && !has_observer(options_) &&
            seconds_per_state_<most_seconds_for_parallel_commit&& static_cast<double>(states) * seconds_per_state_>
                least_seconds_for_parallel_commit) {
            expand_and_commit_in_parallel(std::min(states, batch_size() * pool_.get().capacity()));
            continue;
        }
        const std::uint64_t size = std::min(batch_size(), 1 + states / pool_.get().capacity());
        pool_.get().run({.hand_out = [&](Batch& batch) { return fill(batch, std::min(left(), size)); },
                         .work =
                             [&](Batch& batch) {
                                 if (!committer_.has_stopped()) {
                                     workers_.local()->expand(batch);
                                 }
                             },
                         .commit = [&](Batch& batch) { commit(batch); }});
    }
}

void BreadthFirstSearch::expand_and_commit_in_parallel(std::uint64_t states) {
    WorkerPool& pool = pool_.get();
    if (!parallel_commit_) {
        parallel_commit_.emplace(committer_, pool);
    }
    const std::span<Batch> batches = pool.batches().first(std::min<std::uint64_t>(states, pool.capacity()));
    const std::uint64_t first = level_.next;
    parallel_commit_->run(batches, [&](Batch& batch, std::size_t index) {
        batch.reset(level_.depth, extent());
        const std::uint64_t begin = first + states * index / batches.size();
        for (std::uint64_t number = begin; number < first + states * (index + 1) / batches.size(); ++number) {
            const StateRef state = number == begin ? store_.entry(number).state : store_.next(batch.sources.back().ref);
            batch.sources.push_back({state, group_.id(0, number)});
        }
        workers_.local()->expand(batch);
    });
    level_.next += states;
    level_.last = batches.back().sources.back().ref;
    note_time(batches.front());
}

void BreadthFirstSearch::exchange_successors() {
    if (group_.is_alone()) {
        return;
    }
    const std::vector<std::string_view> messages = outbox_.deliver();
    std::size_t next = 0;
    const WorkerPool::Stages stages{.hand_out =
                                        [&](Batch& batch) {
                                            batch.reset(level_.depth, Extent::all);
                                            batch.incoming = next < messages.size() ? messages[next++] : "";
                                            return !batch.incoming.empty();
                                        },
                                    .work = [&](Batch& batch) { workers_.local()->unpack(batch); },
                                    .commit = [&](Batch& batch) { committer_.commit_arrivals(batch); }};
    if (pool_.is_started() && messages.size() > pool_.get().capacity()) {
        pool_.get().run(stages);
    }
    while (stages.hand_out(own_batch_)) {
        stages.work(own_batch_);
        stages.commit(own_batch_);
    }
}

bool BreadthFirstSearch::is_worth_threads(std::uint64_t states) const {
    return options_.threads != 1 && states > 1 && busy_seconds_ > thread_start_seconds &&
           static_cast<double>(states) * seconds_per_state_ > least_parallel_seconds;
}

std::uint64_t BreadthFirstSearch::batch_size() const {
    return static_cast<std::uint64_t>(std::clamp(batch_seconds / seconds_per_state_, 1.0, double{largest_batch}));
}

Extent BreadthFirstSearch::extent() const {
    const std::optional<std::uint64_t> max_depth = options_.limits.max_depth;
    return max_depth && level_.depth >= *max_depth ? Extent::errors : Extent::reduced;
}

bool BreadthFirstSearch::fill(Batch& batch, std::uint64_t states) {
    batch.reset(level_.depth, extent());
    while (batch.sources.size() < states) {
        level_.last = store_.next(level_.last);
        batch.sources.push_back({level_.last, group_.id(group_.rank(), level_.next++)});
    }
    return states != 0;
}

void BreadthFirstSearch::commit(Batch& batch) {
    outbox_.post(batch.outgoing);
    committer_.commit(batch);
    note_time(batch);
}

void BreadthFirstSearch::note_time(const Batch& batch) {
    busy_seconds_ += batch.seconds;
    if (!batch.states.empty()) {
        seconds_per_state_ += (batch.seconds / static_cast<double>(batch.states.size()) - seconds_per_state_) / 4;
    }
}

}  // namespace graft::engine

// The search. Batches of states are expanded on all threads, and entered into the ledger in order by whichever
// thread is free. Expanding, which includes looking up the successors, is nearly all of the work.
//
// A level is expanded in rounds. Between two, nothing is under way: the processes of a cluster have handed each other
// the successors that they do not own, they agree on what to do next, and the search can be saved.

#include "engine/explore.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <numeric>

#include "engine/search/conclusion.hpp"
#include "engine/search/crew.hpp"
#include "engine/search/mail.hpp"
#include "engine/search/packing.hpp"
#include "engine/search/snapshot.hpp"

namespace graft::engine {
namespace {

// How work is cut up changes no result, so it may depend on measured time.
constexpr double batch_seconds = 150e-6;
constexpr double least_parallel_seconds = 100e-6;
/// Starting the threads takes about this long, so a shorter search does without.
constexpr double thread_start_seconds = 1e-3;
constexpr std::uint64_t largest_batch = 512;
/// In a cluster all rounds are equally long, so that no process waits for a slower one within a level.
constexpr std::chrono::milliseconds round_length{20};
/// In a cluster a round expands at most this fraction of the states that the limit has left.
constexpr std::uint64_t rounds_to_limit = 16;
constexpr std::size_t longest_probe = 1000;

/// What a process tells the others between rounds.
struct Standing {
    std::uint64_t states = 0;
    std::uint64_t left_in_level = 0;
    std::uint64_t left = 0;
    std::optional<StopReason> stop;
    StateId pump_candidate = no_parent;
    bool wants_save = false;

    void add(const Standing& other) {
        states += other.states;
        left_in_level += other.left_in_level;
        left += other.left;
        stop = stop ? stop : other.stop;
        pump_candidate = std::max(pump_candidate, other.pump_candidate);
        wants_save |= other.wants_save;
    }
    void serialize(auto& archive) { archive(states, left_in_level, left, stop, pump_candidate, wants_save); }
};

bool has_observer(const ExploreOptions& options) {
    return options.on_state || options.on_open_state || options.expand_if || options.outlines != nullptr;
}

class Search {
public:
    Search(const Machine& machine, const ExploreOptions& options)
        : machine_(machine),
          options_(options),
          team_(options.cluster),
          archive_(team_.is_leader() ? options.archive : nullptr),
          watchdog_(options.limits),
          store_(has_observer(options)),
          ledger_(machine, store_, watchdog_, options),
          mail_(team_),
          memo_(machine.program().optimisations.recipe_memo && !machine.program().automaton->sites.empty()
                    ? std::make_unique<RecipeMemo>()
                    : nullptr),
          workers_([this] {
              return std::make_unique<Worker>(machine_.program(), store_, ledger_.peaks(), watchdog_, memo_.get(),
                                              options_);
          }) {}

    Exploration run() {
        const Resumption resumption = load_snapshot(team_, store_, ledger_, archive_);
        if (resumption.kind == Resumption::Kind::afresh || resumption.kind == Resumption::Kind::going_on) {
            start(resumption);
            options_.order == SearchOrder::breadth_first ? search_breadth_first() : search_depth_first();
        }
        const Watchdog off_duty(Limits{});  // No limit on memory may refuse what saving and reporting need.
        if (confer(resumption.kind != Resumption::Kind::cut_short && wants_save(true)).wants_save) {
            save();
        }
        Exploration result = ledger_.finish();
        result.resumed_states = resumption.states;
        add_costs(result);
        return result;
    }

private:
    /// The states of one depth that have not been handed out yet.
    struct Level {
        std::uint64_t depth = 0;
        std::uint64_t next = 0;
        std::uint64_t end = 0;
        StateRef last = no_state;

        [[nodiscard]] std::uint64_t left() const { return end - next; }
    };

    void start(const Resumption& resumption) {
        const std::uint64_t loaded = store_.size();
        try {
            workers_.local()->find_initial_states(own_batch_);
            ledger_.enter_initial_states(own_batch_);
        } catch (const Stopped& stopped) {
            ledger_.stop(stopped.reason);
        }
        const Tally& own = ledger_.own_tally();
        const std::size_t depths = std::min<std::size_t>(resumption.depth + 1, own.states_per_depth.size());
        level_ = {.depth = resumption.depth,
                  .next = own.expanded,
                  .end = std::reduce(own.states_per_depth.begin(), own.states_per_depth.begin() + depths),
                  .last = own.expanded == 0 ? no_state : store_.entry(own.expanded - 1).state};
        if (resumption.depth != 0) {
            check_saved_keys(store_.size() != loaded);
        }
    }

    /// Keys mean something only to the program that wrote them, so that must reach the same ones.
    void check_saved_keys(bool has_other_initial_states) {
        const StateId own = store_.size() == 0 ? no_parent : team_.id(team_.rank(), store_.size() - 1);
        std::vector<std::string> path = team_.path_to(std::ranges::max(shared(team_, own)), store_);
        path.resize(std::min(path.size(), longest_probe));
        if (has_other_initial_states || path.empty()) {
            refuse_saved_search();
        }
        try {
            Run(machine_, options_.limits).follow(views_of(path), false);
        } catch (const Stopped& stopped) {
            ledger_.stop(stopped.reason);
        } catch (const InputError&) {
            refuse_saved_search();
        }
    }

    [[nodiscard]] bool wants_save(bool is_last) const { return archive_ != nullptr && archive_->wants_save(is_last); }

    void save() {
        const auto write = [&](const Archive::Sink& sink) { save_snapshot(team_, store_, ledger_, sink); };
        archive_ != nullptr ? archive_->save(write) : write({});
    }

    Standing confer(bool wants_save) {
        Standing all;
        for (const Standing& one :
             shared(team_, Standing{store_.size(), level_.left(), store_.size() - level_.next, ledger_.stop_reason(),
                                    ledger_.take_pump_candidate(), wants_save})) {
            all.add(one);
        }
        if (all.stop) {
            ledger_.stop(*all.stop);
        }
        return all;
    }

    void search_breadth_first() {
        for (Standing all = confer(wants_save(false)); !all.stop && all.left != 0; all = confer(wants_save(false))) {
            if (all.wants_save) {
                save();
            }
            if (all.pump_candidate != no_parent) {
                ledger_.search_for_pump(all.pump_candidate);
            }
            if (all.left_in_level == 0) {
                ++level_.depth;
                level_.end = store_.size();
            }
            expand_for_a_round(round_quota(all.states));
            deliver_mail();
        }
    }

    /// One process stops exactly at the limit on states. Several take ever smaller rounds as they come near it.
    std::uint64_t round_quota(std::uint64_t states) {
        const std::optional<std::uint64_t> limit = options_.limits.max_states;
        if (team_.is_alone() || !limit) {
            return level_.left();
        }
        if (states > *limit) {
            ledger_.stop(StopReason::max_states);
            return 0;
        }
        return std::min(level_.left(), 1 + (*limit - states) / (rounds_to_limit * team_.size()));
    }

    void expand_for_a_round(std::uint64_t quota) {
        const std::uint64_t first = level_.next;
        const Clock::time_point end = team_.is_alone() ? Clock::time_point() : Clock::now() + round_length;
        const auto left = [&]() -> std::uint64_t {
            const bool is_over = level_.next != first && (team_.is_alone() ? wants_save(false) : Clock::now() > end);
            return is_over || ledger_.has_stopped() ? 0 : first + quota - level_.next;
        };
        while (const std::uint64_t states = left()) {
            if (!is_worth_threads(states)) {
                fill(own_batch_, std::min(states, batch_size()));
                workers_.local()->expand(own_batch_);
                enter(own_batch_);
                continue;
            }
            const std::uint64_t size = std::min(batch_size(), 1 + states / crew().capacity());
            crew().run({.hand_out = [&](Batch& batch) { return fill(batch, std::min(left(), size)); },
                        .work =
                            [&](Batch& batch) {
                                if (!ledger_.has_stopped()) {
                                    workers_.local()->expand(batch);
                                }
                            },
                        .enter = [&](const Batch& batch) { enter(batch); }});
        }
    }

    void deliver_mail() {
        if (team_.is_alone()) {
            return;
        }
        const std::vector<std::string_view> parcels = mail_.deliver();
        std::size_t next = 0;
        const Crew::Stages stages{.hand_out =
                                      [&](Batch& batch) {
                                          prepare(batch, level_.depth);
                                          batch.parcel = next < parcels.size() ? parcels[next++] : "";
                                          return !batch.parcel.empty();
                                      },
                                  .work = [&](Batch& batch) { workers_.local()->unpack(batch); },
                                  .enter = [&](const Batch& batch) { ledger_.enter_arrivals(batch); }};
        if (crew_ && parcels.size() > crew_->capacity()) {
            crew_->run(stages);
        }
        while (stages.hand_out(own_batch_)) {
            stages.work(own_batch_);
            stages.enter(own_batch_);
        }
    }

    [[nodiscard]] bool is_worth_threads(std::uint64_t states) const {
        return options_.threads != 1 && states > 1 && busy_seconds_ > thread_start_seconds &&
               static_cast<double>(states) * seconds_per_state_ > least_parallel_seconds;
    }

    Crew& crew() { return crew_ ? *crew_ : crew_.emplace(options_.threads); }

    [[nodiscard]] std::uint64_t batch_size() const {
        return static_cast<std::uint64_t>(std::clamp(batch_seconds / seconds_per_state_, 1.0, double{largest_batch}));
    }

    void prepare(Batch& batch, std::uint64_t depth) const {
        batch.clear();
        batch.depth = depth;
        batch.is_at_limit = options_.limits.max_depth && depth >= *options_.limits.max_depth;
    }

    bool fill(Batch& batch, std::uint64_t states) {
        prepare(batch, level_.depth);
        while (batch.states.size() < states) {
            level_.last = store_.next(level_.last);
            batch.states.push_back({.ref = level_.last, .id = team_.id(team_.rank(), level_.next++)});
        }
        return states != 0;
    }

    void enter(const Batch& batch) {
        mail_.post(batch.parcels);
        ledger_.enter(batch);
        busy_seconds_ += batch.seconds;
        if (!batch.states.empty()) {
            seconds_per_state_ += (batch.seconds / static_cast<double>(batch.states.size()) - seconds_per_state_) / 4;
        }
    }

    void search_depth_first() {
        std::vector<std::tuple<StateRef, StateId, std::uint64_t>> pending;
        StateRef last = no_state;
        std::uint64_t reached = 0;
        const auto push_new_states = [&](std::uint64_t depth) {
            for (; reached != store_.size(); ++reached) {
                last = store_.next(last);
                pending.emplace_back(last, team_.id(0, reached), depth);
            }
        };
        for (push_new_states(0); !pending.empty() && !ledger_.has_stopped(); push_new_states(own_batch_.depth + 1)) {
            const auto [state, id, depth] = pending.back();
            pending.pop_back();
            prepare(own_batch_, depth);
            own_batch_.states.push_back({.ref = state, .id = id});
            workers_.local()->expand(own_batch_);
            enter(own_batch_);
        }
    }

    void add_costs(Exploration& result) {
        for (const std::unique_ptr<Worker>& worker : workers_) {
            for (const auto phase : {&PhaseTimes::decode, &PhaseTimes::match, &PhaseTimes::apply, &PhaseTimes::canonise,
                                     &PhaseTimes::store}) {
                result.phases.*phase += worker->times().*phase;
            }
        }
        const auto sum = [&](std::uint64_t own) {
            const std::vector<std::uint64_t> all = shared(team_, own);
            return std::reduce(all.begin(), all.end());
        };
        result.store_bytes = sum(store_.bytes());
        result.bytes_sent = sum(mail_.bytes_sent());
        if (options_.cluster != nullptr) {
            result.states_per_process = shared(team_, store_.size());
        }
    }

    const Machine& machine_;
    const ExploreOptions& options_;
    const Team team_;
    Archive* const archive_;
    Watchdog watchdog_;
    StateStore store_;
    Ledger ledger_;
    Mail mail_;
    std::unique_ptr<RecipeMemo> memo_;
    tbb::enumerable_thread_specific<std::unique_ptr<Worker>> workers_;
    Batch own_batch_;
    std::optional<Crew> crew_;
    Level level_;
    double busy_seconds_ = 0;
    double seconds_per_state_ = 10e-6;
};

}  // namespace
}  // namespace graft::engine

namespace graft {

Exploration explore(const Machine& machine, const ExploreOptions& options) {
    if ((options.archive != nullptr || options.cluster != nullptr) &&
        (engine::has_observer(options) || options.order != SearchOrder::breadth_first)) {
        throw std::invalid_argument("a search with an archive or a cluster is breadth first and has no observer");
    }
    return engine::Search(machine, options).run();
}

}  // namespace graft

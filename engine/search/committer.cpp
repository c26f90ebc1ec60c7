#include "engine/search/committer.hpp"

#include <cassert>
#include <utility>

#include "engine/search/conclusion.hpp"
#include "engine/search/packing.hpp"

namespace graft::engine {
namespace {

constexpr std::chrono::milliseconds progress_interval{100};
constexpr std::uint64_t most_numbers = std::numeric_limits<StateNumber>::max();

/// Calls `visit` once on each different error of a state.
void for_each_distinct(std::span<const Expansions::Error> errors, const auto& visit) {
    for (auto match = errors.begin(); match != errors.end(); ++match) {
        if (std::ranges::find(errors.begin(), match, match->error, &Expansions::Error::error) == match) {
            visit(match->error);
        }
    }
}

void set_unsupported_apart(Exploration& result) {
    const auto found = std::ranges::find(result.errors, unsupported_error, &Finding::rule);
    if (found != result.errors.end()) {
        result.unsupported = std::move(*found);
        result.errors.erase(found);
        result.stop = result.complete() ? StopReason::unsupported : result.stop;
    }
}

}  // namespace

Committer::Committer(const StateSpace& space, const ExploreOptions& options, CycleProviso::Kind proviso)
    : space_(space),
      options_(options),
      group_(options.cluster),
      most_states_(group_.is_alone() ? std::min(options.limits.max_states.value_or(most_numbers), most_numbers)
                                     : most_numbers),
      watchdog_(options.limits),
      worker_watchdog_(watchdog_),
      proviso_(proviso),
      store_(has_observer(options) || proviso_.needs_numbers()),
      gauge_(space, options),
      tally_(Tally::blank(space.machine().program())),
      open_tally_(tally_) {}

std::unique_ptr<Expander> Committer::new_expander() const {
    return space_.expander({options_.on_state ? options_.detail : Detail{}, options_.measure_phases,
                            options_.gauge.attribute.empty() ? nullptr : &gauge_.maxima()},
                           worker_watchdog_);
}

void Committer::stop(StopReason reason) {
    if (!has_stopped_.exchange(true)) {
        stop_reason_ = reason;
    }
}

void Committer::commit_initial_states(Batch& batch) {
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        store_target(batch, step, no_parent, 0);
    }
}

void Committer::commit(Batch& batch) {
    clock_.start(options_.measure_phases);
    const std::optional<StopReason> limit = until_stopped([&] {
        for (std::size_t index = 0; index < batch.states.size() && !has_stopped(); ++index) {
            commit_state(batch, index);
        }
    });
    if (limit || batch.stop) {
        stop(limit ? *limit : *batch.stop);
    }
    clock_.lap(&PhaseTimes::store);
    report_progress();
}

bool Committer::make_room(std::uint64_t states, const StateStore::ForEach& for_each) {
    const std::uint64_t growth = store_.imminent_growth(states);
    if (store_.size() + states > most_states_ || (growth != 0 && watchdog_.reached(growth))) {
        return false;
    }
    store_.make_room(states, for_each);
    return true;
}

StateStore::Appender Committer::reserve(const StateStore::Demand& demand, std::uint64_t depth) {
    tally_.states_per_depth.resize(std::max<std::size_t>(tally_.states_per_depth.size(), depth + 1));
    const StateStore::Appender appender = store_.reserve(demand);
    tally_.states_per_depth[depth] += demand.states;
    return appender;
}

void Committer::commit_counts(std::uint64_t states, std::span<const std::pair<ActionId, std::uint64_t>> transitions) {
    tally_.expanded += states;
    for (const auto& [action, count] : transitions) {
        tally_.per_action[action] += count;
    }
    report_progress();
}

void Committer::commit_arrivals(Batch& batch) {
    clock_.start(options_.measure_phases);
    tally_.states_per_depth.resize(batch.depth + 2);
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        if (batch.targets[step].ref != no_state) {
            continue;
        }
        if (is_store_usable_) {
            const std::optional<StopReason> limit =
                until_stopped([&] { store_target(batch, step, batch.senders[step], batch.depth + 1); });
            if (!limit) {
                continue;
            }
            stop(*limit);
        }
        is_store_usable_ = false;
        strays_.put_state(batch.senders[step], batch.key(step));
        ++tally_.strays;
    }
    clock_.lap(&PhaseTimes::store);
}

inline void Committer::store_target(Batch& batch, std::size_t step, StateId source, std::uint64_t depth) {
    auto& [target, hash] = batch.targets[step];
    if (target != no_state) {
        return;
    }
    if (target = store_.find(batch.key(step), hash); target == no_state) {
        if (store_.size() >= most_states_) {
            throw Stopped(StopReason::max_states);
        }
        if (options_.on_open_state) {
            open_depths_.resize(store_.size() + 1, depth);
        }
        target = add(batch.key(step), hash, source, depth);
    }
    if (store_.keeps_numbers()) {
        batch.numbers[step] = store_.number(target);
    }
}

StateRef Committer::add(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth) {
    is_store_usable_ = false;  // Unless this returns.
    if (const std::uint64_t growth = store_.imminent_growth(); growth != 0) {
        watchdog_.check(growth);
    }
    if (depth >= tally_.states_per_depth.size()) {
        tally_.states_per_depth.resize(depth + 1);
    }
    const StateRef state = store_.add(key, hash, parent);
    ++tally_.states_per_depth[depth];
    is_store_usable_ = true;
    return state;
}

void Committer::restore(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth,
                        bool is_expanded) {
    watchdog_.tick();
    add(key, hash, parent, depth);
    tally_.expanded += is_expanded ? 1 : 0;
}

void Committer::restore(const Tally& saved, bool in_place) {
    if (in_place) {
        tally_ = Tally::blank(space_.machine().program());
    }
    tally_.add(saved);
    gauge_.maxima().restore(saved.peaks);
    if (tally_.error_states != 0 && options_.stop_at_first_error) {
        stop(StopReason::first_error);
    }
    stop_if_unbounded();
}

void Committer::commit_state(Batch& batch, std::size_t index) {
    const Expansions::State& state = batch.states[index];
    const OpenState& source = batch.sources[index];
    if (state.may_peak) {
        show_to_gauge(source);
    }
    if (options_.expand_if && !options_.expand_if(view_of(source.ref, batch.depth))) {
        reason_for_open_states_ = StopReason::observer;
        return;
    }
    const std::size_t first = batch.first_step(index);
    const auto store_targets = [&] {
        for (std::size_t step = first; step < state.steps_end; ++step) {
            store_target(batch, step, source.id, batch.depth + 1);
        }
    };
    if (!state.is_expanded) {
        count_errors(batch, index, open_tally_);
        reason_for_open_states_ = StopReason::max_depth;
        return;
    }
    if (const std::optional<StopReason> limit = until_stopped(store_targets)) {
        count_errors(batch, index, open_tally_);
        throw Stopped(*limit);
    }
    // Only now is it sure that no limit leaves the state half done.
    for (const Expansions::Step& step : std::span(batch.steps).first(state.steps_end).subspan(first)) {
        tally_.per_action[step.action] += step.weight;
    }
    count_errors(batch, index, tally_);
    if (state.unfinished_action) {
        tally_.unfinished_actions.insert(*state.unfinished_action);
    }
    if (state.endless_action) {
        tally_.endless_actions.insert(*state.endless_action);
    }
    if (batch.is_repeat) {
        assert(!has_observer(options_));
        return;
    }
    ++tally_.expanded;
    tally_.final_states += state.is_final ? 1 : 0;
    for (const std::string& outcome : batch.part(batch.outcomes, index, &Expansions::State::outcomes_end)) {
        if (Tally::Error& found = tally_.per_outcome[outcome]; found.states++ == 0) {
            found.depth = batch.depth;
            found.first = batch.sources[index].id;
        }
    }
    if (proviso_.needs_numbers()) {
        proviso_.note_expansion(batch, index);
    }
    if (options_.on_open_state) {
        open_depths_[store_.number(source.ref)].reset();
    }
    if (options_.on_state) {
        show_to_observer(batch, index);
    }
}

void Committer::count_errors(const Batch& batch, std::size_t index, Tally& tally) {
    const std::span<const Expansions::Error> errors = batch.errors_of(index);
    if (errors.empty()) {
        return;
    }
    ++tally.error_states;
    bool has_trace = false;
    std::optional<ErrorId> real_error;
    for_each_distinct(errors, [&](ErrorId id) {
        real_error = space_.error_name(id) != unsupported_error ? id : real_error;
        if (Tally::Error& error = tally.per_error[id]; error.states++ == 0) {
            error.depth = batch.depth;
            error.first = batch.sources[index].id;
            has_trace = true;
        }
    });
    if (options_.stop_at_first_error && real_error) {
        if (!has_trace && options_.hunting.traces > 1) {
            further_errors_.emplace_back(*real_error, batch.sources[index].id);
        }
        if (++traced_states_ >= options_.hunting.traces) {
            stop(StopReason::first_error);
        }
    }
    for (const auto& [id, message] : errors) {
        if (message) {
            tally.per_error[id].add_message(*message);
        }
    }
}

void Committer::show_to_observer(const Batch& batch, std::size_t index) {
    const Expansions::State& state = batch.states[index];
    transitions_.clear();
    arcs_.clear();
    watched_.clear();
    error_names_.clear();
    for (std::size_t step = batch.first_step(index); step < state.steps_end; ++step) {
        if (options_.detail.kinds) {
            arcs_.push_back({batch.numbers[step], kinds_.number(*batch.kinds[step])});
        }
        if (options_.detail.texts) {
            transitions_.push_back({batch.numbers[step], space_.action_name(batch.steps[step].action),
                                    batch.texts[step].label, batch.texts[step].output, batch.steps[step].is_condition});
        }
    }
    for (KindRecord* const match : batch.part(batch.watched, index, &Expansions::State::watched_end)) {
        watched_.push_back(kinds_.number(*match));
    }
    for_each_distinct(batch.errors_of(index), [&](ErrorId id) { error_names_.emplace_back(space_.error_name(id)); });

    StateView view = view_of(batch.sources[index].ref, batch.depth);
    view.is_final = state.is_final;
    view.errors = error_names_;
    view.transitions = transitions_;
    view.arcs = arcs_;
    view.watched = watched_;
    view.newcomers = batch.part(batch.newcomers, index, &Expansions::State::newcomers_end);
    view.kinds = kinds_.kinds();
    view.diverges = state.diverges;
    if (!options_.on_state(view)) {
        stop(StopReason::observer);
    }
}

void Committer::show_to_gauge(const OpenState& state) {
    if (!gauge_.see(loaded(state.ref).workspace(), tally_)) {
        return;
    }
    if (group_.is_alone()) {
        search_for_pump(state.id);
    } else {
        pump_candidate_ = state.id;
    }
}

void Committer::search_for_pump(StateId state) {
    std::vector<std::string> path = group_.path_to(state, store_);
    try {
        if (tally_.pump_path.empty() && gauge_.has_pump(path)) {
            tally_.pump_path = std::move(path);
            stop_if_unbounded();
        }
    } catch (const Stopped& stopped) {
        stop(stopped.reason);
    }
}

void Committer::stop_if_unbounded() {
    const Limits& limits = options_.limits;
    if (!tally_.pump_path.empty() && (options_.stop_at_first_error || !(limits.max_states || limits.max_depth))) {
        stop(StopReason::unbounded);
    }
}

Stepper& Committer::loaded(StateRef state) {
    if (!viewer_) {
        viewer_.emplace(space_.machine().program(), Watchdog(limits_for_replay(options_.limits)), nullptr);
    }
    viewer_->load_canonically(store_.key(state));
    return *viewer_;
}

StateView Committer::view_of(StateRef state, std::uint64_t depth) {
    return {.number = store_.number(state),
            .depth = depth,
            .graph = [this, state] { return StateRenderer(loaded(state).workspace()).graph(); },
            .matches = [this, state](std::string_view rule) { return loaded(state).workspace().matches(rule); },
            .trace =
                [this, state] {
                    const std::vector<std::string> path =
                        space_.machine_path(group_.path_to(group_.id(0, store_.number(state)), store_));
                    return Execution(space_.machine(), limits_for_replay(options_.limits)).follow(views_of(path));
                }};
}

void Committer::show_open_states() {
    StateRef state = no_state;
    for (std::size_t number = 0; number < std::min<std::uint64_t>(open_depths_.size(), store_.size()); ++number) {
        state = store_.next(state);
        if (open_depths_[number]) {
            options_.on_open_state(view_of(state, *open_depths_[number]));
        }
    }
}

void Committer::report_progress() {
    if (const Clock::time_point now = options_.on_progress ? Clock::now() : start_; now > next_progress_) {
        next_progress_ = now + progress_interval;
        options_.on_progress({store_.size(), tally_.transitions(),
                              std::max<std::uint64_t>(tally_.states_per_depth.size(), 1) - 1, seconds_since(start_)});
    }
}

Tally Committer::total() {
    tally_.peaks = gauge_.maxima().records();
    Tally sum;
    for (const Tally& one : all_gather(group_, tally_)) {
        sum.add(one);
    }
    for (Tally::Error& error : sum.per_error) {
        if (error.states != 0 && error.path.empty()) {
            error.path = group_.path_to(error.first, store_);
        }
    }
    for (auto& [outcome, found] : sum.per_outcome) {
        if (found.path.empty()) {
            found.path = group_.path_to(found.first, store_);
        }
    }
    return sum;
}

Exploration Committer::finish() {
    tally_.add(open_tally_);
    const Tally all = total();
    Exploration result = conclude(space_, all, options_);
    for (const auto& [error, state] : further_errors_) {
        add_finding(result, finding_of(space_.machine(), {error, group_.path_to(state, store_)}, false, options_));
    }
    const std::optional<StopReason> open = std::ranges::max(all_gather(group_, reason_for_open_states_));
    const bool was_cut_short = stop_reason_ != StopReason::first_error && stop_reason_ != StopReason::observer;
    if (stop_reason_ && (was_cut_short || !all.is_closed() || proviso_.has_unchecked_cycles())) {
        result.stop = *stop_reason_;
    } else if (!stop_reason_ && open) {
        result.stop = *open;
    }
    gauge_.conclude(all, result);
    set_unsupported_apart(result);
    show_open_states();
    if (options_.on_end) {
        options_.on_end([this](std::span<const StateNumber> path) {
            std::vector<std::string> keys;
            for (const StateNumber state : path) {
                keys.emplace_back(store_.key(store_.entry(state).state));
            }
            return space_.machine_path(std::move(keys));
        });
    }
    result.phases = clock_.times();
    result.serial_seconds = result.phases.store;
    result.seconds = seconds_since(start_);
    return result;
}

}  // namespace graft::engine

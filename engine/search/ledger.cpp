#include "engine/search/ledger.hpp"

#include <utility>

#include "engine/search/conclusion.hpp"
#include "engine/search/packing.hpp"

namespace graft::engine {
namespace {

constexpr std::chrono::milliseconds progress_interval{100};
constexpr std::uint64_t most_numbers = std::numeric_limits<StateNumber>::max();

}  // namespace

Ledger::Ledger(const Machine& machine, StateStore& store, const Watchdog& watchdog, const ExploreOptions& options)
    : machine_(machine),
      program_(machine.program()),
      store_(store),
      watchdog_(watchdog),
      options_(options),
      team_(options.cluster),
      most_states_(team_.is_alone() ? std::min(options.limits.max_states.value_or(most_numbers), most_numbers)
                                    : most_numbers),
      peaks_(program_, options.gauge.attribute),
      tally_(Tally::blank(program_)),
      open_tally_(tally_),
      pumps_(machine, options) {}

void Ledger::stop(StopReason reason) {
    if (!has_stopped_.exchange(true)) {
        stop_reason_ = reason;
    }
}

void Ledger::enter_initial_states(const Batch& batch) {
    for (std::size_t arrow = 0; arrow < batch.arrows.size(); ++arrow) {
        if (batch.arrows[arrow].target != elsewhere) {
            target_of(batch, arrow, no_parent, 0);
        }
    }
}

void Ledger::enter(const Batch& batch) {
    clock_.start(options_.measure_phases);
    const std::optional<StopReason> limit = until_stopped([&] {
        for (std::size_t index = 0; index < batch.states.size() && !has_stopped(); ++index) {
            enter_state(batch, index);
        }
    });
    if (limit || batch.stop) {
        stop(limit ? *limit : *batch.stop);
    }
    clock_.lap(&PhaseTimes::store);
    report_progress();
}

void Ledger::enter_arrivals(const Batch& batch) {
    clock_.start(options_.measure_phases);
    tally_.states_per_depth.resize(batch.depth + 2);
    for (std::size_t arrow = 0; arrow < batch.arrows.size(); ++arrow) {
        if (batch.arrows[arrow].target != no_state) {
            continue;
        }
        if (is_store_usable_) {
            const std::optional<StopReason> limit =
                until_stopped([&] { target_of(batch, arrow, batch.senders[arrow], batch.depth + 1); });
            if (!limit) {
                continue;
            }
            stop(*limit);
        }
        is_store_usable_ = false;
        strays_.put_state(batch.senders[arrow], batch.key(arrow));
        ++tally_.strays;
    }
    clock_.lap(&PhaseTimes::store);
}

StateRef Ledger::target_of(const Batch& batch, std::size_t arrow, StateId source, std::uint64_t depth) {
    const std::uint64_t hash = batch.arrows[arrow].hash;
    if (const StateRef known = store_.find(batch.key(arrow), hash); known != no_state) {
        return known;
    }
    if (store_.size() >= most_states_) {
        throw Stopped(StopReason::max_states);
    }
    if (options_.on_open_state) {
        open_depths_.resize(store_.size() + 1, depth);
    }
    return add(batch.key(arrow), hash, source, depth);
}

StateRef Ledger::add(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth) {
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

void Ledger::restore(std::string_view key, std::uint64_t hash, StateId parent, std::uint64_t depth, bool is_expanded) {
    watchdog_.tick();
    add(key, hash, parent, depth);
    tally_.expanded += is_expanded ? 1 : 0;
}

void Ledger::restore(const Tally& saved, bool in_place) {
    if (in_place) {
        tally_ = Tally::blank(program_);
    }
    tally_.add(saved);
    peaks_.restore(saved.peaks);
    if (tally_.error_states != 0 && options_.stop_at_first_error) {
        stop(StopReason::first_error);
    }
    stop_if_unbounded();
}

void Ledger::enter_state(const Batch& batch, std::size_t index) {
    const Batch::State& state = batch.states[index];
    if (state.may_peak) {
        enter_peak(state);
    }
    if (options_.expand_if && !options_.expand_if(view_of(state.ref, batch.depth))) {
        reason_for_open_states_ = StopReason::observer;
        return;
    }
    name_errors(batch, index);
    if (!errors_.empty() && options_.stop_at_first_error) {
        stop(StopReason::first_error);
    }
    if (!state.is_expanded) {
        count_errors(batch, index, open_tally_);
        reason_for_open_states_ = StopReason::max_depth;
        return;
    }
    try {
        enter_arrows(batch, index);
    } catch (...) {
        count_errors(batch, index, open_tally_);
        throw;
    }
    count_errors(batch, index, tally_);
    ++tally_.expanded;
    tally_.final_states += state.is_final ? 1 : 0;
    if (state.endless_action) {
        tally_.endless_actions.insert(*state.endless_action);
    }
    if (options_.on_open_state) {
        open_depths_[store_.number(state.ref)].reset();
    }
    if (options_.outlines != nullptr) {
        show_outline(batch, index);
    }
    if (options_.on_state) {
        StateView view = view_of(state.ref, batch.depth);
        view.is_final = state.is_final;
        view.errors = error_names_;
        view.transitions = transitions_;
        if (!options_.on_state(view)) {
            stop(StopReason::observer);
        }
    }
}

void Ledger::enter_arrows(const Batch& batch, std::size_t index) {
    const Batch::State& state = batch.states[index];
    const std::size_t first = index == 0 ? 0 : batch.states[index - 1].arrows_end;
    transitions_.clear();
    arcs_.clear();
    for (std::size_t arrow = first; arrow < state.arrows_end; ++arrow) {
        StateRef target = batch.arrows[arrow].target;
        if (target == no_state) {
            target = target_of(batch, arrow, state.id, batch.depth + 1);
        }
        if (!batch.sketches.empty()) {
            const Batch::Sketch& sketch = batch.sketches[arrow];
            arcs_.push_back({target == batch.arrows[arrow].target ? sketch.target : store_.number(target),
                             kinds_.number(*sketch.kind)});
        }
        if (!batch.texts.empty()) {
            const Batch::Texts& texts = batch.texts[arrow];
            transitions_.push_back({store_.number(target), program_.action_name(batch.arrows[arrow].action),
                                    texts.label, texts.output, texts.is_condition});
        }
    }
    // Only now is it sure that no limit leaves the state half done.
    for (std::size_t arrow = first; arrow < state.arrows_end; ++arrow) {
        tally_.per_action[batch.arrows[arrow].action] += batch.arrows[arrow].weight;
    }
}

void Ledger::show_outline(const Batch& batch, std::size_t index) {
    const Batch::State& state = batch.states[index];
    matches_.clear();
    for (std::size_t next = index == 0 ? 0 : batch.states[index - 1].matches_end; next < state.matches_end; ++next) {
        matches_.push_back(kinds_.number(*batch.matches[next]));
    }
    const std::span<const std::string> newcomers = std::span(batch.newcomers)
                                                       .first(state.newcomers_end)
                                                       .subspan(index == 0 ? 0 : batch.states[index - 1].newcomers_end);
    if (!options_.outlines->see({store_.number(state.ref), batch.depth == 0, state.is_final, error_names_, arcs_,
                                 matches_, newcomers, kinds_.kinds()})) {
        stop(StopReason::observer);
    }
}

void Ledger::name_errors(const Batch& batch, std::size_t index) {
    errors_.clear();
    error_names_.clear();
    for (const Batch::Error& match : batch.errors_of(index)) {
        if (std::ranges::find(errors_, match.error) == errors_.end()) {
            errors_.push_back(match.error);
            error_names_.emplace_back(program_.error_names[match.error]);
        }
    }
}

void Ledger::count_errors(const Batch& batch, std::size_t index, Tally& tally) {
    if (errors_.empty()) {
        return;
    }
    ++tally.error_states;
    for (const ErrorId id : errors_) {
        if (Tally::Error& error = tally.per_error[id]; error.states++ == 0) {
            error.depth = batch.depth;
            error.first = batch.states[index].id;
        }
    }
    for (const auto& [id, message] : batch.errors_of(index)) {
        if (message) {
            tally.per_error[id].add_message(*message);
        }
    }
}

void Ledger::enter_peak(const Batch::State& state) {
    if (peaks_.raise(loaded(state.ref).workspace().graph) <= 1 || !tally_.pump_path.empty() ||
        !pumps_.can_afford_more(tally_.expanded)) {
        return;
    }
    if (team_.is_alone()) {
        search_for_pump(state.id);
    } else {
        pump_candidate_ = state.id;
    }
}

void Ledger::search_for_pump(StateId state) {
    std::vector<std::string> path = team_.path_to(state, store_);
    try {
        if (tally_.pump_path.empty() && pumps_.has_pump(path)) {
            tally_.pump_path = std::move(path);
            stop_if_unbounded();
        }
    } catch (const Stopped& stopped) {
        stop(stopped.reason);
    }
}

void Ledger::stop_if_unbounded() {
    const Limits& limits = options_.limits;
    if (!tally_.pump_path.empty() && (options_.stop_at_first_error || !(limits.max_states || limits.max_depth))) {
        stop(StopReason::unbounded);
    }
}

Stepper& Ledger::loaded(StateRef state) {
    if (!viewer_) {
        viewer_.emplace(program_, Watchdog(limits_for_replay(options_.limits)), nullptr);
    }
    viewer_->load(store_.key(state));
    return *viewer_;
}

StateView Ledger::view_of(StateRef state, std::uint64_t depth) {
    return {.number = store_.number(state),
            .depth = depth,
            .graph = [this, state] { return Describer(loaded(state).workspace()).graph(); },
            .matches = [this, state](std::string_view rule) { return loaded(state).workspace().matches(rule); },
            .trace =
                [this, state] {
                    const std::vector<std::string> path = team_.path_to(team_.id(0, store_.number(state)), store_);
                    return Run(machine_, limits_for_replay(options_.limits)).follow(views_of(path));
                }};
}

void Ledger::report_progress() {
    if (const Clock::time_point now = options_.on_progress ? Clock::now() : start_; now > next_progress_) {
        next_progress_ = now + progress_interval;
        options_.on_progress({store_.size(), tally_.transitions(),
                              std::max<std::uint64_t>(tally_.states_per_depth.size(), 1) - 1,
                              std::chrono::duration<double>(now - start_).count()});
    }
}

Tally Ledger::total() {
    tally_.peaks = peaks_.records();
    Tally sum;
    for (const Tally& one : shared(team_, tally_)) {
        sum.add(one);
    }
    for (Tally::Error& error : sum.per_error) {
        if (error.states != 0 && error.path.empty()) {
            error.path = team_.path_to(error.first, store_);
        }
    }
    return sum;
}

Exploration Ledger::finish() {
    tally_.add(open_tally_);
    const Tally all = total();
    Exploration result = conclude(machine_, all, options_.limits);
    const std::optional<StopReason> open = std::ranges::max(shared(team_, reason_for_open_states_));
    const bool was_cut_short = stop_reason_ != StopReason::first_error && stop_reason_ != StopReason::observer;
    if (stop_reason_ && (was_cut_short || !all.is_closed())) {
        result.stop = *stop_reason_;
    } else if (!stop_reason_ && open) {
        result.stop = *open;
    }
    if (std::optional<Finding> pump = pumps_.finding(all.pump_path)) {
        const auto place = std::ranges::upper_bound(result.errors, pump->rule, {}, &Finding::rule);
        result.errors.insert(place, std::move(*pump));
    }
    peaks_.restore(all.peaks);
    result.bounds = peaks_.bounds();
    StateRef state = no_state;
    for (std::size_t number = 0; number < std::min<std::uint64_t>(open_depths_.size(), store_.size()); ++number) {
        state = store_.next(state);
        if (open_depths_[number]) {
            options_.on_open_state(view_of(state, *open_depths_[number]));
        }
    }
    result.phases = clock_.times();
    result.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    return result;
}

}  // namespace graft::engine

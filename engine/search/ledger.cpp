#include "graft/engine/search/ledger.hpp"

#include <numeric>
#include <utility>

#include "graft/engine/step/run.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t most_messages = 1000;
// The traces that are searched for a pump have so many steps in all, and one more for each so many states.
constexpr std::uint64_t free_pump_steps = 2000;
constexpr std::uint64_t states_per_pump_step = 256;
constexpr std::chrono::milliseconds progress_interval{100};

/// What was found is worth reporting also when time or memory has run out.
Limits limits_for_replay(const Limits& limits) {
    return {.max_recipe_steps = limits.max_recipe_steps};
}

}  // namespace

Ledger::Ledger(const Machine& machine, StateStore& store, const Watchdog& watchdog, const ExploreOptions& options)
    : machine_(machine),
      program_(machine.program()),
      store_(store),
      watchdog_(watchdog),
      options_(options),
      peaks_(program_, options.gauge.attribute),
      per_action_(program_.action_count()),
      per_error_(program_.error_names.size()) {}

void Ledger::stop(StopReason reason) {
    if (!has_stopped_.exchange(true)) {
        result_.stop = reason;
    }
}

void Ledger::enter_initial_states(const Batch& batch) {
    for (std::size_t arrow = 0; arrow < batch.arrows.size(); ++arrow) {
        target_of(batch, arrow, no_state, 0);
        result_.initial_states = store_.size();
    }
}

void Ledger::enter(const Batch& batch) {
    clock_.start(options_.measure_phases);
    try {
        for (std::size_t index = 0; index < batch.states.size() && !has_stopped(); ++index) {
            enter_state(batch, index);
        }
    } catch (const Stopped& stopped) {
        stop(stopped.reason);
    } catch (const std::bad_alloc&) {
        stop(StopReason::max_memory);
    }
    if (batch.stop) {
        stop(*batch.stop);
    }
    clock_.lap(&PhaseTimes::store);
    report_progress();
}

StateRef Ledger::target_of(const Batch& batch, std::size_t arrow, StateRef source, std::uint64_t depth) {
    const std::uint64_t hash = batch.arrows[arrow].hash;
    if (const StateRef known = store_.find(batch.key(arrow), hash); known != no_state) {
        return known;
    }
    if (store_.size() == options_.limits.max_states.value_or(std::numeric_limits<StateNumber>::max())) {
        throw Stopped(StopReason::max_states);
    }
    if (const std::uint64_t growth = store_.imminent_growth(); growth != 0) {
        watchdog_.check(growth);
    }
    if (options_.on_open_state) {
        open_depths_.emplace_back(depth);
    }
    result_.depth = std::max(result_.depth, depth);
    result_.states_per_depth.resize(result_.depth + 1);
    ++result_.states_per_depth[depth];
    return store_.add(batch.key(arrow), hash, source);
}

void Ledger::enter_state(const Batch& batch, std::size_t index) {
    const Batch::State& state = batch.states[index];
    if (state.may_peak) {
        enter_peak(state.ref);
    }
    if (options_.expand_if && !options_.expand_if(view_of(state.ref, batch.depth))) {
        reason_for_open_states_ = StopReason::observer;
        return;
    }
    enter_errors(batch, index);

    if (!error_names_.empty() && options_.stop_at_first_error) {
        stop(StopReason::first_error);
    }
    if (!state.is_expanded) {
        reason_for_open_states_ = StopReason::max_depth;
        return;
    }

    const std::size_t first = index == 0 ? 0 : batch.states[index - 1].arrows_end;
    transitions_.clear();
    arcs_.clear();
    for (std::size_t arrow = first; arrow < state.arrows_end; ++arrow) {
        StateRef target = batch.arrows[arrow].target;
        if (target == no_state) {
            target = target_of(batch, arrow, state.ref, batch.depth + 1);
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
        per_action_[batch.arrows[arrow].action] += batch.arrows[arrow].weight;
    }
    ++expanded_;
    result_.final_states += state.is_final ? 1 : 0;
    if (state.endless_action) {
        endless_actions_.insert(*state.endless_action);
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

void Ledger::enter_errors(const Batch& batch, std::size_t index) {
    const Batch::State& state = batch.states[index];
    error_names_.clear();
    for (std::size_t next = index == 0 ? 0 : batch.states[index - 1].errors_end; next < state.errors_end; ++next) {
        const auto& [error, message] = batch.errors[next];
        ErrorTally& tally = per_error_[error];
        if (std::exchange(tally.last, state.ref) != state.ref) {
            tally.first = tally.states++ == 0 ? state.ref : tally.first;
            error_names_.emplace_back(program_.error_names[error]);
        }
        if (message && tally.messages.insert(*message).second && tally.messages.size() > most_messages) {
            tally.messages.erase(std::prev(tally.messages.end()));
        }
    }
    result_.error_states += error_names_.empty() ? 0 : 1;
}

void Ledger::enter_peak(StateRef state) {
    if (peaks_.raise(loaded(state).workspace().graph) <= 1 || !options_.gauge.find_pump || pump_ ||
        steps_searched_for_pumps_ > free_pump_steps + expanded_ / states_per_pump_step) {
        return;
    }
    std::vector<std::string_view> path = path_to(state);
    steps_searched_for_pumps_ += path.size();
    const std::optional<Pump> pump = options_.gauge.find_pump(Run(machine_, options_.limits).follow(path, false));
    if (!pump) {
        return;
    }
    path.resize(pump->steps + 1);
    Run run(machine_, limits_for_replay(options_.limits));
    pump_ = {.rule = std::string(unbounded_error),
             .states = 1,
             .trace = run.follow(path),
             .match = {std::string(unbounded_error), pump->message},
             .graph = run.describer().graph()};
    if (options_.stop_at_first_error || !(options_.limits.max_states || options_.limits.max_depth)) {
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
    return {
        .number = store_.number(state),
        .depth = depth,
        .graph = [this, state] { return Describer(loaded(state).workspace()).graph(); },
        .matches = [this, state](std::string_view rule) { return loaded(state).workspace().matches(rule); },
        .trace = [this, state] { return Run(machine_, limits_for_replay(options_.limits)).follow(path_to(state)); }};
}

std::vector<std::string_view> Ledger::path_to(StateRef state) const {
    std::vector<std::string_view> keys;
    for (; state != no_state; state = store_.parent(state)) {
        keys.push_back(store_.key(state));
    }
    std::ranges::reverse(keys);
    return keys;
}

Finding Ledger::finding(ErrorId error) const {
    const ErrorTally& tally = per_error_[error];
    Run run(machine_, limits_for_replay(options_.limits));
    return {.rule = program_.error_names[error],
            .states = tally.states,
            .trace = run.follow(path_to(tally.first)),
            .match = run.error(error),
            .graph = run.describer().graph(),
            .messages = {tally.messages.begin(), tally.messages.end()}};
}

void Ledger::report_progress() {
    if (const Clock::time_point now = options_.on_progress ? Clock::now() : start_; now > next_progress_) {
        next_progress_ = now + progress_interval;
        options_.on_progress({store_.size(), std::reduce(per_action_.begin(), per_action_.end()), result_.depth,
                              std::chrono::duration<double>(now - start_).count()});
    }
}

Exploration Ledger::finish() {
    result_.states = store_.size();
    result_.open_states = store_.size() - expanded_;
    const bool was_cut_short = result_.stop != StopReason::first_error && result_.stop != StopReason::observer;
    if (result_.open_states == 0 && !was_cut_short) {
        result_.stop = StopReason::complete;
    } else if (result_.complete() && reason_for_open_states_) {
        result_.stop = *reason_for_open_states_;
    }
    for (ActionId action = 0; action < per_action_.size(); ++action) {
        if (per_action_[action] != 0) {
            result_.actions[program_.action_name(action)] += per_action_[action];
            result_.transitions += per_action_[action];
        }
    }
    for (ErrorId error = 0; error < per_error_.size(); ++error) {
        if (per_error_[error].states != 0) {
            result_.errors.push_back(finding(error));
        }
    }
    if (pump_) {
        result_.errors.insert(std::ranges::upper_bound(result_.errors, pump_->rule, {}, &Finding::rule), *pump_);
    }
    result_.bounds = peaks_.bounds();
    for (const ActionId action : endless_actions_) {
        if (!program_.grammar.settings.strict) {
            result_.warnings.push_back("recipe " + program_.action_name(action) +
                                       " can run for ever; as in GROOVE, such a run counts as a failure");
        }
    }
    StateRef state = no_state;
    for (const std::optional<std::uint32_t> depth : open_depths_) {
        state = store_.next(state);
        if (depth) {
            options_.on_open_state(view_of(state, *depth));
        }
    }
    result_.store_bytes = store_.bytes();
    result_.phases = clock_.times();
    result_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    return std::move(result_);
}

}  // namespace graft::engine

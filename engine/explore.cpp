#include "engine/explore.hpp"

#include "engine/hunt/portfolio.hpp"
#include "engine/search/breadth_first.hpp"
#include "engine/search/sequential.hpp"
#include "engine/space/dynamic/reduction.hpp"
#include "engine/space/reduction.hpp"

namespace graft {
namespace {

Exploration explore_depth_first(const StateSpace& space, const ExploreOptions& options) {
    engine::SequentialSearch search(space, options);
    std::vector<engine::SequentialSearch::Found> stack;
    std::ranges::copy(search.start(), std::back_inserter(stack));
    while (!stack.empty() && !search.committer().has_stopped()) {
        const engine::SequentialSearch::Found next = stack.back();
        stack.pop_back();
        std::ranges::copy(search.expand(next), std::back_inserter(stack));
    }
    return search.finish();
}

/// Gives up, with no result, as soon as `rival` has found a smaller space to search.
std::optional<Exploration> search_breadth_first(const StateSpace& space, const ExploreOptions& options,
                                                engine::LazyPool& pool, engine::Portfolio& hunts,
                                                engine::DynamicReduction* rival) {
    // A round is this small a part of the search so far, so that the hunts get their turn often.
    constexpr std::uint64_t rounds_per_doubling = 32;
    engine::BreadthFirstSearch search(space, options, pool);
    const engine::Tally& tally = search.committer().own_tally();
    const auto rules_out_errors = [&](bool is_last) {
        return options.rules_out_errors && tally.error_states == 0 && options.rules_out_errors(tally.expanded, is_last);
    };
    bool is_proved = false;
    const auto shares_time = [&] { return hunts.is_active() || (rival != nullptr && rival->is_under_way()); };
    while (search.run_round(shares_time() ? 1 + tally.expanded / rounds_per_doubling : UINT64_MAX)) {
        if (hunts.is_active() && !search.committer().has_stopped()) {
            hunts.keep_pace(tally);
        }
        if (hunts.has_enough()) {
            search.committer().stop(StopReason::first_error);
        }
        if (!search.committer().has_stopped() && rules_out_errors(false)) {
            search.committer().stop(StopReason::observer);
            is_proved = true;
        }
        if (rival != nullptr && !search.committer().has_stopped() &&
            tally.expanded >= options.states_before_reduction && rival->keep_pace(tally.transitions())) {
            return {};
        }
    }
    if (rival != nullptr && search.committer().stop_reason() == StopReason::max_states &&
        !(options.stop_at_first_error && tally.error_states != 0) && rival->run_while_promising()) {
        return {};
    }
    Exploration result = search.finish();
    const bool lacks_room = result.stop == StopReason::max_states || result.stop == StopReason::max_memory ||
                            result.stop == StopReason::unbounded;
    if (is_proved || (lacks_room && rules_out_errors(true))) {
        result.stop = StopReason::complete;
    }
    return result;
}

std::optional<Exploration> search_and_hunt(const StateSpace& space, const StateSpace& full,
                                           const ExploreOptions& options, engine::DynamicReduction* rival = nullptr) {
    engine::LazyPool pool(options.threads);
    engine::Portfolio hunts(full, options, pool);
    std::optional<Exploration> searched = options.hunting.is_alone
                                              ? Exploration{.stop = StopReason::only_hunted}
                                              : search_breadth_first(space, options, pool, hunts, rival);
    if (!searched) {
        return {};
    }
    Exploration& result = *searched;
    const bool has_error =
        std::ranges::any_of(result.errors, [](const Finding& found) { return found.rule != unbounded_error; });
    const bool has_given_up = result.stop == StopReason::max_memory || result.stop == StopReason::unbounded;
    if (options.hunting.is_alone) {
        result.stop = hunts.run_alone().value_or(result.stop);
    } else if (has_given_up && (!has_error || options.hunting.seeks_each_error)) {
        hunts.run_alone();
    }
    const engine::Watchdog off_duty(Limits{});
    hunts.conclude(result);
    result.is_reduced = options.reduce.has_value();
    for (std::uint32_t rule = 0; rule < result.phases.inner_applications.size(); ++rule) {
        if (const std::uint64_t count = result.phases.inner_applications[rule]; count != 0) {
            result.inner_applications[space.action_name(rule)] += count;
        }
    }
    return searched;
}

/// Searches the smallest space that it can find. One that is known beforehand comes first. A dynamic reduction must go
/// through all its states before it is known to be one, so it runs beside that search.
class ReducedSearch {
public:
    ReducedSearch(const engine::MachineSpace& full, const ExploreOptions& options)
        : full_(full),
          options_(options),
          may_restart_(options.archive == nullptr && options.cluster == nullptr &&
                       (!engine::has_observer(options) || options.on_restart)) {}

    Exploration run() {
        const Preserved& preserved = options_.reduce.value();
        if (may_restart_ && !full_.machine().program().layout.is_flat) {
            dynamic_.emplace(full_, preserved, options_.limits);
        }
        std::optional<Exploration> result;
        if (!dynamic_ || options_.states_before_reduction != 0 || !dynamic_->run(UINT64_MAX)) {
            const std::unique_ptr<StateSpace> known = engine::reduced_space(full_, preserved, may_restart_);
            result = known ? search(*known) : std::nullopt;
        }
        while (!result) {
            if (dynamic_ && dynamic_->is_done()) {
                const std::unique_ptr<StateSpace> found = std::move(*dynamic_).space(full_);
                dynamic_.reset();
                result = search(*found);
            } else {
                result = search(full_);
            }
        }
        return std::move(*result);
    }

private:
    /// Empty if another space must be searched.
    std::optional<Exploration> search(const StateSpace& space) {
        if (std::exchange(has_searched_, true) && options_.on_restart) {
            options_.on_restart();
        }
        ExploreOptions options = options_;
        options.limits = engine::limits_since(options_.limits, start_);
        if (&space == &full_) {
            options.reduce.reset();
        }
        try {
            return search_and_hunt(space, full_, options, dynamic_ ? &*dynamic_ : nullptr);
        } catch (const ReductionFailed&) {
            if (!may_restart_ || &space == &full_) {
                throw;
            }
        }
        return {};
    }

    const engine::MachineSpace& full_;
    ExploreOptions options_;
    bool may_restart_;
    engine::Clock::time_point start_ = engine::Clock::now();
    bool has_searched_ = false;
    std::optional<engine::DynamicReduction> dynamic_;
};

}  // namespace

void ExploreOptions::observe(Detail needed, std::function<bool(const StateView&)> observer) {
    if (!on_state) {
        detail = needed;
        on_state = std::move(observer);
        return;
    }
    detail = {detail.texts || needed.texts, detail.kinds || needed.kinds, detail.names || needed.names};
    on_state = [first = std::move(observer), second = std::move(on_state)](const StateView& state) {
        const bool goes_on = first(state);
        return second(state) && goes_on;
    };
}

Exploration explore(const Machine& machine, const ExploreOptions& options) {
    if ((options.archive != nullptr || options.cluster != nullptr) &&
        (engine::has_observer(options) || options.order != SearchOrder::breadth_first)) {
        throw std::invalid_argument("a search with an archive or a cluster is breadth first and has no observer");
    }
    if (options.cluster != nullptr && machine.program().parts) {  // Each process would number the parts in its own way.
        Optimisations optimisations = machine.optimisations();
        optimisations.state_trees = false;
        return explore(Machine(machine.grammar(), optimisations), options);
    }
    const engine::MachineSpace full(machine);
    if (options.order == SearchOrder::depth_first) {
        return explore_depth_first(full, options);
    }
    // Which error states there are, and how deep a state lies, are things that no reduction keeps.
    const bool may_reduce = options.reduce && !options.forbids_reduction && machine.program().optimisations.reduction &&
                            !options.limits.max_depth && options.hunting.traces == 1 && !options.hunting.is_alone &&
                            options.reduce->runs != Preserved::Runs::exactly;
    ExploreOptions in_force = options;
    // The processes of a cluster would not agree on when to stop.
    if (!machine.program().optimisations.reduction || options.cluster != nullptr || options.limits.max_depth) {
        in_force.rules_out_errors = nullptr;
    }
    in_force.reduce = may_reduce ? options.reduce : std::nullopt;
    const engine::Clock::time_point start = engine::Clock::now();
    Exploration result =
        may_reduce ? ReducedSearch(full, in_force).run() : search_and_hunt(full, full, in_force).value();
    result.seconds = engine::seconds_since(start);
    return result;
}

}  // namespace graft

#include "engine/explore.hpp"

#include "engine/hunt/portfolio.hpp"
#include "engine/search/breadth_first.hpp"
#include "engine/search/sequential.hpp"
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
    const engine::Watchdog off_duty(Limits{});  // No limit on memory may refuse what reporting needs.
    return search.finish();
}

Exploration search_breadth_first(const StateSpace& space, const ExploreOptions& options, engine::LazyPool& pool,
                                 engine::Portfolio& hunts) {
    // A round is this small a part of the search so far, so that the hunts get their turn often.
    constexpr std::uint64_t rounds_per_doubling = 32;
    engine::BreadthFirstSearch search(space, options, pool);
    const engine::Tally& tally = search.committer().own_tally();
    const auto rules_out_errors = [&](bool is_last) {
        return options.rules_out_errors && tally.error_states == 0 && options.rules_out_errors(tally.expanded, is_last);
    };
    bool is_proved = false;
    while (search.run_round(hunts.is_active() ? 1 + tally.expanded / rounds_per_doubling : UINT64_MAX)) {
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
    }
    Exploration result = search.finish();
    const bool lacks_room = result.stop == StopReason::max_states || result.stop == StopReason::max_memory ||
                            result.stop == StopReason::unbounded;
    if (is_proved || (lacks_room && rules_out_errors(true))) {
        result.stop = StopReason::complete;
    }
    return result;
}

Exploration search_and_hunt(const StateSpace& space, const StateSpace& full, const ExploreOptions& options) {
    const engine::Clock::time_point start = engine::Clock::now();
    engine::LazyPool pool(options.threads);
    engine::Portfolio hunts(full, options, pool);
    Exploration result = options.hunting.is_alone ? Exploration{.stop = StopReason::only_hunted}
                                                  : search_breadth_first(space, options, pool, hunts);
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
    result.seconds = engine::seconds_since(start);
    return result;
}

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
    const engine::MachineSpace full(machine);
    if (options.order == SearchOrder::depth_first) {
        return explore_depth_first(full, options);
    }
    // Which error states there are, and how deep a state lies, are things that no reduction keeps.
    const bool may_reduce = options.reduce && machine.program().optimisations.reduction && !options.limits.max_depth &&
                            options.hunting.traces == 1 && !options.hunting.is_alone;
    const bool may_restart = options.archive == nullptr && options.cluster == nullptr && !engine::has_observer(options);
    const std::unique_ptr<StateSpace> reduced =
        may_reduce ? engine::reduced_space(full, *options.reduce, may_restart) : nullptr;
    ExploreOptions in_force = options;
    // The processes of a cluster would not agree on when to stop.
    if (!machine.program().optimisations.reduction || options.cluster != nullptr || options.limits.max_depth) {
        in_force.rules_out_errors = nullptr;
    }
    in_force.reduce = reduced ? options.reduce : std::nullopt;
    const engine::Clock::time_point start = engine::Clock::now();
    try {
        return search_and_hunt(reduced ? *reduced : static_cast<const StateSpace&>(full), full, in_force);
    } catch (const ReductionFailed&) {
        if (!may_restart) {
            throw;
        }
    }
    in_force.reduce.reset();
    in_force.limits = engine::limits_since(options.limits, start);
    return search_and_hunt(full, full, in_force);
}

}  // namespace graft

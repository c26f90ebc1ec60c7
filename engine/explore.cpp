#include "engine/explore.hpp"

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
    const bool may_reduce = options.reduce && machine.program().optimisations.reduction && !options.limits.max_depth;
    const std::unique_ptr<StateSpace> reduced = may_reduce ? engine::reduced_space(full, *options.reduce) : nullptr;
    engine::LazyPool pool(options.threads);
    engine::BreadthFirstSearch search(reduced ? *reduced : static_cast<const StateSpace&>(full), options, pool);
    while (search.run_round()) {
    }
    Exploration result = search.finish();
    result.is_reduced = reduced != nullptr;
    for (Finding& finding : result.errors) {
        finding.is_shortest = !result.is_reduced;
    }
    return result;
}

}  // namespace graft

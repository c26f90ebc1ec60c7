#include "workbench/many_models.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "rules/reading_memo.hpp"
#include "workbench/explore.hpp"
#include "workbench/resources.hpp"

namespace graft {
namespace {

void for_each_in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
    tbb::task_arena(static_cast<int>(threads != 0 ? threads : usable_threads())).execute([&] {
        tbb::parallel_for(std::size_t{0}, count, work);
    });
}

}  // namespace

std::vector<Model> load_models(std::span<const ModelRequest> requests, unsigned threads,
                               const std::function<Model(const ModelRequest&)>& load) {
    std::optional<ReadingMemo> memo;  // With one input, no modules are read twice.
    if (!requests.empty() && requests.front().input != requests.back().input) {
        memo.emplace();
    }
    std::vector<std::optional<Model>> loaded(requests.size());
    std::vector<std::exception_ptr> errors(requests.size());
    for_each_in_parallel(requests.size(), threads, [&](std::size_t index) {
        try {
            loaded[index].emplace(load(requests[index]));
        } catch (const InputError&) {
            errors[index] = std::current_exception();
        }
    });
    std::vector<Model> models;
    models.reserve(requests.size());
    for (std::size_t index = 0; index < requests.size(); ++index) {
        if (errors[index]) {
            std::rethrow_exception(errors[index]);
        }
        models.push_back(std::move(loaded[index]).value());
    }
    return models;
}

std::vector<std::optional<Run>> explore_small_models(std::span<Model* const> models, const ExploreOptions& how) {
    constexpr std::uint64_t most_states = 20'000;
    constexpr std::uint64_t most_recipe_steps = 100'000;
    ExploreOptions brief = how;
    brief.threads = 1;
    brief.states_before_reduction = most_states;  // Learning what to leave out costs more than it saves here.
    brief.limits.max_states = std::min(how.limits.max_states.value_or(most_states), most_states);
    brief.limits.max_recipe_steps = std::min(how.limits.max_recipe_steps, most_recipe_steps);
    std::vector<std::optional<Run>> runs(models.size());
    for_each_in_parallel(models.size(), how.threads, [&](std::size_t index) {
        Run run = explore(*models[index], for_comparison(*models[index], brief, {}));
        if (run.exploration.complete()) {
            runs[index] = std::move(run);
        }
    });
    return runs;
}

}  // namespace graft

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/commands/invocation.hpp"
#include "cli/options/values.hpp"
#include "workbench/each_start.hpp"
#include "workbench/many_models.hpp"

namespace graft::cli {
namespace {

/// Each input under each semantics, input by input.
std::vector<Model> load_all(Invocation& call, const std::vector<std::filesystem::path>& inputs) {
    const Options& options = call.options;
    for (const std::string& semantics : options.semantics) {
        if (semantics.empty()) {
            refuse_usage("--semantics has an empty name in its list");
        }
        if (std::count(options.semantics.begin(), options.semantics.end(), semantics) > 1) {
            refuse_usage(fmt::format("--semantics names {} twice", semantics));
        }
    }
    ModelRequest request = options.model;
    if (options.behaviour.is_compared) {  // It observes the language's default, unless the user names something else.
        request.observe = request.observe.value_or(std::vector<std::string>());
    }
    std::vector<ModelRequest> requests;
    for (const std::filesystem::path& input : inputs) {
        for (const std::string& semantics : options.semantics) {
            requests.push_back(request);
            requests.back().input = input;
            requests.back().semantics = semantics;
        }
    }
    const unsigned threads = inputs.size() == 1 ? 1 : options.threads;
    std::vector<Model> models = load_models(requests, threads, [&](const ModelRequest& one) {
        return (one.observe ? load_observed_model : load_model)(one, options.optimisations);
    });
    for (const Model& model : models) {
        call.outputs.protect(model.files);
    }
    return models;
}

/// Shares the timeout among the searches. One that cannot end must not take all of it, since the hunts of the later
/// ones may find an error at once.
class TimeShares {
public:
    TimeShares(const Options& options, std::size_t searches)
        : reserved_(options.checkpoint.is_wanted() ? 0
                    : options.hunting.is_alone     ? 1
                                                   : 0.2),
          searches_(searches),
          later_(searches) {}

    ExploreOptions for_next(ExploreOptions how) {
        --later_;
        if (how.limits.timeout) {
            *how.limits.timeout *= 1 - reserved_ * static_cast<double>(later_) / static_cast<double>(searches_);
        }
        return how;
    }

private:
    double reserved_;  ///< The part of an equal share that each search is sure to get.
    std::size_t searches_;
    std::size_t later_;
};

/// `known` has a place for each model, with its run if that has been made.
Comparison compare_models(const Invocation& call, const std::vector<Model>& models, SearchSeries& series,
                          std::span<std::optional<Run>> known, TimeShares& time) {
    const BehaviourOptions& asked = call.options.behaviour;
    Behaviours behaviours(asked.under.value_or(Equivalence::weak_trace), asked.filter, call.search_options());
    std::vector<Run> runs;
    for (const Model& model : models) {
        if (std::optional<Run>& run = known[runs.size()]) {
            runs.push_back(std::move(*run));
            continue;
        }
        const ProgressLine search = call.search(model.semantics);
        runs.push_back(asked.is_compared
                           ? behaviours.add(model, model.semantics, search.options)
                           : series.explore_next(
                                 model, for_comparison(model, time.for_next(search.options), call.options.hunting)));
    }
    return compare_each_start(models,
                              asked.is_compared ? behaviours.compare(std::move(runs)) : compare(std::move(runs)),
                              call.options.limits);
}

}  // namespace

ExitStatus compare_command(const Options& options, const std::vector<std::filesystem::path>& more_inputs) {
    Invocation call(options);
    if (const BehaviourOptions& asked = options.behaviour; asked.is_compared) {
        call.require_plain_search("--behaviour");
        require_inclusion(asked.under, "--behaviour");
        if (options.hunting.is_alone) {
            refuse_usage("--strategy hunts for errors, so it does not go with --behaviour");
        }
    } else if (asked.under || options.model.observe || !asked.filter.empty()) {
        refuse_usage("--under, --observe, --hide, --show and --rename need --behaviour");
    }
    if (options.hunting.is_alone) {
        call.require_plain_search("--strategy");
    }
    std::vector<std::filesystem::path> inputs{options.model.input};
    inputs.insert(inputs.end(), more_inputs.begin(), more_inputs.end());
    // All are loaded first, so that a mistake in the last does not cost the searches before it.
    std::vector<Model> loaded = load_all(call, inputs);
    std::vector<Model*> all_models(loaded.size());
    std::ranges::transform(loaded, all_models.begin(), [](Model& model) { return &model; });
    call.prepare_outputs(".json .txt");
    SearchSeries series = call.series(all_models);
    std::vector<std::optional<Run>> known(loaded.size());
    const bool is_plain = !options.checkpoint.is_wanted() && options.peers == nullptr;
    if (inputs.size() > 1 && is_plain && !options.behaviour.is_compared && !options.hunting.is_alone) {
        known = explore_small_models(all_models, call.search_options());
    }
    TimeShares time(options, std::ranges::count_if(known, [](const std::optional<Run>& run) { return !run; }));
    ComparisonMatrix matrix;
    const std::size_t width = options.semantics.size();
    for (std::size_t row = 0; row < inputs.size(); ++row) {
        const std::span own = std::span(loaded).subspan(row * width, width);
        const std::vector<Model> models(std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
        matrix.entries.push_back(
            {inputs[row].string(),
             compare_models(call, models, series, std::span(known).subspan(row * width, width), time)});
        call.add_to_page(models, matrix.entries.back().comparison);
    }
    if (!series.is_leader()) {
        return ExitStatus::clean;
    }
    return more_inputs.empty() ? call.publish(matrix.entries.front().comparison) : call.publish(matrix);
}

}  // namespace graft::cli

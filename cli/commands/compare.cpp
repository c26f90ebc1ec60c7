#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/commands/invocation.hpp"
#include "cli/options/values.hpp"
#include "workbench/each_start.hpp"

namespace graft::cli {
namespace {

std::vector<Model> load_under_each_semantics(Invocation& call, const std::filesystem::path& input) {
    const Options& options = call.options;
    ModelRequest request = options.model;
    request.input = input;
    if (options.behaviour.is_compared) {  // It observes the language's default, unless the user names something else.
        request.observe = request.observe.value_or(std::vector<std::string>());
    }
    std::vector<Model> models;
    for (const std::string& semantics : options.semantics) {
        if (semantics.empty()) {
            refuse_usage("--semantics has an empty name in its list");
        }
        if (std::count(options.semantics.begin(), options.semantics.end(), semantics) > 1) {
            refuse_usage(fmt::format("--semantics names {} twice", semantics));
        }
        request.semantics = semantics;
        models.push_back((request.observe ? load_observed_model : load_model)(request, options.optimisations));
        call.outputs.protect(models.back().files);
    }
    return models;
}

Comparison compare_models(const Invocation& call, const std::vector<Model>& models, SearchSeries& series) {
    const BehaviourOptions& asked = call.options.behaviour;
    Behaviours behaviours(asked.under.value_or(Equivalence::weak_trace), asked.filter, call.search_options());
    std::vector<Run> runs;
    for (const Model& model : models) {
        const ProgressLine search = call.search(model.semantics);
        runs.push_back(asked.is_compared
                           ? behaviours.add(model, model.semantics, search.options)
                           : series.explore_next(model, for_comparison(model, search.options, call.options.hunting)));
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
    std::vector<std::vector<Model>> rows;
    std::vector<Model*> all_models;
    rows.reserve(inputs.size());
    for (const std::filesystem::path& input : inputs) {
        for (Model& model : rows.emplace_back(load_under_each_semantics(call, input))) {
            all_models.push_back(&model);
        }
    }
    call.prepare_outputs(".json .txt");
    SearchSeries series = call.series(all_models);
    ComparisonMatrix matrix;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::vector<Model> models = std::exchange(rows[row], {});
        matrix.entries.push_back({inputs[row].string(), compare_models(call, models, series)});
        call.add_to_page(models, matrix.entries.back().comparison);
    }
    if (!series.is_leader()) {
        return ExitStatus::clean;
    }
    return more_inputs.empty() ? call.publish(matrix.entries.front().comparison) : call.publish(matrix);
}

}  // namespace graft::cli

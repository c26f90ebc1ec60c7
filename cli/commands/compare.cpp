#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "workbench/output/formats.hpp"
#include "workbench/output/page.hpp"
#include "workbench/behaviour.hpp"
#include "cli/options/values.hpp"
#include "cli/commands/invocation.hpp"
#include "workbench/explore.hpp"

namespace graft::cli {
namespace {

/// Comparing behaviour observes the language's default, unless the user names something else.
Options with_observation(Options options) {
    const BehaviourOptions& behaviour = options.behaviour;
    if (behaviour.is_compared) {
        require_plain_search(options, "--behaviour");
        require_inclusion(behaviour.under, "--behaviour");
        options.model.observe = options.model.observe.value_or(std::vector<std::string>());
    } else if (behaviour.under || options.model.observe || !behaviour.filter.empty()) {
        refuse_usage("--under, --observe, --hide, --show and --rename need --behaviour");
    }
    return options;
}

Comparison compare_subjects(const std::vector<Subject>& subjects, const Options& options, const ExploreOptions& how,
                            Series& series) {
    Observatory observatory(options, how);
    std::vector<Run> runs;
    runs.reserve(subjects.size());
    for (const Subject& subject : subjects) {
        runs.push_back(options.behaviour.is_compared ? observatory.explore(subject, subject.model.semantics)
                                                     : series.run_next(subject, how));
    }
    Comparison comparison = compare(std::move(runs));
    if (options.behaviour.is_compared) {
        Inquiry inquiry = observatory.inquiry();
        for (const Run& run : comparison.runs) {  // The comparison reports these itself.
            std::erase_if(inquiry.warnings,
                          [&](const auto& text) { return std::ranges::count(run.warnings, text) > 0; });
        }
        comparison.behaviour = compare_behaviour(inquiry, std::move(observatory.systems), observatory.effort());
    }
    return comparison;
}

std::vector<Subject> load_subjects(Options options, const std::filesystem::path& input, Outputs& outputs) {
    options.model.input = input;
    std::vector<Subject> subjects;
    for (const std::string& semantics : options.semantics) {
        if (semantics.empty()) {
            refuse_usage("--semantics has an empty name in its list");
        }
        if (std::count(options.semantics.begin(), options.semantics.end(), semantics) > 1) {
            refuse_usage(fmt::format("--semantics names {} twice", semantics));
        }
        subjects.push_back(
            (options.behaviour.is_compared ? load_for_observing : Subject::load)(options, semantics, outputs));
    }
    return subjects;
}

}  // namespace

ExitStatus compare_command(const Options& given, const std::vector<std::filesystem::path>& more_inputs) {
    const Options options = with_observation(given);
    const Stopwatch loading;
    Outputs outputs;
    std::vector<std::filesystem::path> inputs{options.model.input};
    inputs.insert(inputs.end(), more_inputs.begin(), more_inputs.end());
    // All are loaded first, so that a mistake in the last does not cost the searches before it.
    std::vector<std::vector<Subject>> rows;
    std::vector<Subject*> all_subjects;
    rows.reserve(inputs.size());
    for (const std::filesystem::path& input : inputs) {
        for (Subject& subject : rows.emplace_back(load_subjects(options, input, outputs))) {
            all_subjects.push_back(&subject);
        }
    }
    Series series(options, all_subjects, outputs);
    if (!series.reports()) {
        for (const Subject* subject : all_subjects) {
            series.run_next(*subject, search_options(options));
        }
        return ExitStatus::clean;
    }
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), ".json .txt");
    }
    const double load_seconds = loading.seconds();

    const ExploreOptions how = search_options(options);
    Gallery gallery(options, outputs);
    ComparisonMatrix matrix;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::vector<Subject> subjects = std::exchange(rows[row], {});
        matrix.entries.push_back({inputs[row].string(), compare_subjects(subjects, options, how, series)});
        gallery.add(subjects, matrix.entries.back().comparison, inputs[row]);
    }
    return more_inputs.empty() ? publish(matrix.entries.front().comparison, options, how.limits, load_seconds, outputs,
                                         gallery.exhibits)
                               : publish(matrix, options, how.limits, load_seconds, outputs, gallery.exhibits);
}

}  // namespace graft::cli

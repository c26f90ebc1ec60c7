#include "workbench/output/page.hpp"

#include <algorithm>

#include "analysis/closest_run.hpp"
#include "workbench/load/front_ends.hpp"
#include "engine/watchdog.hpp"

namespace graft::cli {
namespace {

/// Over all inputs and semantics. Further errors are still listed.
constexpr std::size_t most_runs_shown = 120;
constexpr std::size_t longest_run_imitated = 2000;
constexpr double most_seconds_to_imitate = 10;

bool has_room(const Exhibits& exhibits) {
    std::size_t runs = 0;
    for (const ShownModel& model : exhibits.models) {
        runs += model.runs.size();
    }
    return runs < most_runs_shown;
}

/// The page has them as runs, and a long trace is large.
Exploration without_findings(Exploration exploration) {
    exploration.errors.clear();
    return exploration;
}

/// Empty if a limit is in the way: this semantics may have steps that the search never finished.
std::optional<ShownRun> imitation(const Subject& subject, const Run& witness, const std::string& rule, Limits limits) {
    const Trace& trace = witness.finding(rule)->trace;
    if (trace.steps.size() > longest_run_imitated) {
        return {};
    }
    if (!limits.timeout) {
        limits.timeout = most_seconds_to_imitate;
        limits.timeout_origin = nullptr;
    }
    std::optional<ShownRun> shown;
    engine::until_stopped([&] {
        Finding run = closest_run(subject.machine, trace, limits);
        Narration narration = subject.narration_of(run);
        shown = {rule, std::move(run), std::move(narration), {}, witness.semantics};
    });
    return shown;
}

}  // namespace

Gallery::Gallery(const Options& options, const Outputs& outputs) : options_(options) {
    if (is_wanted()) {
        outputs.check(options.html);
        std::ranges::transform(front_ends(), std::back_inserter(exhibits.languages), &FrontEnd::page);
    }
}

ShownModel& Gallery::add_model(const Subject& subject, const std::filesystem::path& input) {
    std::vector<std::filesystem::path> sources = subject.model.sources;
    if (std::filesystem::is_regular_file(input) && std::ranges::count(sources, input) == 0) {
        sources.push_back(input);
    }
    return exhibits.models.emplace_back(
        ShownModel{input.string(), subject.model.semantics, subject.machine, std::move(sources)});
}

void Gallery::add(const Subject& subject, const Run& run, const std::filesystem::path& input) {
    ShownModel& model = add_model(subject, input);
    model.exploration = without_findings(run.exploration);
    model.states = sample_states(subject.machine, run.exploration, options_.limits);
    for (const Finding& finding : run.exploration.errors) {
        if (has_room(exhibits)) {
            model.runs.push_back({finding.rule, finding, run.narration(finding)});
        }
    }
}

void Gallery::add(const Subject& subject, const Run& run) {
    if (is_wanted()) {
        add(subject, run, options_.model.input);
    }
}

void Gallery::add(const std::vector<Subject>& subjects, const Comparison& comparison,
                  const std::filesystem::path& input) {
    if (!is_wanted()) {
        return;
    }
    const std::size_t first = exhibits.models.size();
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        add(subjects[index], comparison.runs[index], input);
    }
    for (const ComparedError& error : comparison.errors) {
        for (std::size_t next = 0; next < error.not_under.size() && has_room(exhibits); ++next) {
            const std::size_t index = error.not_under[next];
            if (auto run = imitation(subjects[index], comparison.runs[error.witness], error.rule, options_.limits)) {
                exhibits.models[first + index].runs.push_back(std::move(*run));
            }
        }
    }
}

void Gallery::add(const Subject& subject, const temporal::Check& check) {
    if (!is_wanted()) {
        return;
    }
    ShownModel& model = add_model(subject, options_.model.input);
    model.exploration = without_findings(check.run.exploration);
    model.states = sample_states(subject.machine, check.run.exploration, options_.limits);
    for (const temporal::Outcome& outcome : check.outcomes) {
        if (outcome.evidence && has_room(exhibits)) {
            const temporal::Evidence& evidence = *outcome.evidence;
            const bool is_endless = evidence.end != temporal::Evidence::End::open;
            model.runs.push_back({outcome.name.empty() ? outcome.text : outcome.name, evidence.path, evidence.narration,
                                  is_endless ? std::optional(evidence.prefix_steps) : std::nullopt});
        }
    }
}

}  // namespace graft::cli

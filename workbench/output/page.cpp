#include "workbench/output/page.hpp"

#include <algorithm>

#include "analysis/replay.hpp"
#include "engine/watchdog.hpp"
#include "workbench/load/front_ends.hpp"

namespace graft {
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
std::optional<ShownRun> imitation(const Model& model, const Run& witness, const std::string& rule, Limits limits) {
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
        Finding run = closest_run(model.machine, trace, limits);
        Narration narration = model.narration_of(run);
        shown = {rule, std::move(run), std::move(narration), {}, witness.semantics};
    });
    return shown;
}

}  // namespace

ShownModel shown_model(const Model& model) {
    const std::filesystem::path& input = model.request.input;
    ShownModel shown{input.string(), model.semantics, model.machine, model.sources};
    if (std::filesystem::is_regular_file(input) && std::ranges::count(shown.sources, input) == 0) {
        shown.sources.push_back(input);
    }
    if (const RuleModule* shipped = find_shipped(model.semantics).second) {
        shown.summary = shipped->summary;
    }
    return shown;
}

PageBuilder::PageBuilder(const Limits& limits) : limits_(limits) {
    std::ranges::transform(front_ends(), std::back_inserter(exhibits.languages), &FrontEnd::page);
}

ShownModel& PageBuilder::add_model(const Model& model, const Exploration& exploration) {
    ShownModel& shown = exhibits.models.emplace_back(shown_model(model));
    shown.exploration = without_findings(exploration);
    shown.states = sample_states(model.machine, exploration, limits_);
    return shown;
}

void PageBuilder::add(const Model& model, const Run& run) {
    ShownModel& shown = add_model(model, run.exploration);
    for (const Finding& finding : run.exploration.errors) {
        if (has_room(exhibits)) {
            shown.runs.push_back({finding.rule, finding, run.narration(finding)});
        }
    }
    for (const auto& [text, traced] : run.outcome_runs) {
        if (has_room(exhibits)) {
            shown.runs.push_back({"outcome " + text, traced.first, traced.second});
            shown.runs.back().finding.rule.clear();  // The rule that gives an outcome is no error.
        }
    }
}

void PageBuilder::add(const std::vector<Model>& models, const Comparison& comparison) {
    const std::size_t first = exhibits.models.size();
    for (std::size_t index = 0; index < models.size(); ++index) {
        add(models[index], comparison.runs[index]);
    }
    for (const ComparedError& error : comparison.errors) {
        for (std::size_t next = 0; next < error.not_under.size() && has_room(exhibits); ++next) {
            const std::size_t index = error.not_under[next];
            if (auto run = imitation(models[index], comparison.runs[error.witness], error.rule, limits_)) {
                exhibits.models[first + index].runs.push_back(std::move(*run));
            }
        }
    }
}

void PageBuilder::add(const Model& model, const temporal::Check& check) {
    ShownModel& shown = add_model(model, check.run.exploration);
    for (const Finding& finding : check.run.exploration.errors) {
        if (std::ranges::count(check.decisive_errors, finding.rule) > 0 && has_room(exhibits)) {
            shown.runs.push_back({finding.rule, finding, check.run.narration(finding)});
        }
    }
    for (const temporal::Outcome& outcome : check.outcomes) {
        if (outcome.evidence && has_room(exhibits)) {
            const temporal::Evidence& evidence = *outcome.evidence;
            const bool is_endless = evidence.end != temporal::Evidence::End::open;
            shown.runs.push_back({outcome.name.empty() ? outcome.text : outcome.name, evidence.path, evidence.narration,
                                  is_endless ? std::optional(evidence.prefix_steps) : std::nullopt});
        }
    }
}

}  // namespace graft

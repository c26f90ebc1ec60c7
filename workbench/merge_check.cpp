#include "workbench/merge_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"
#include "workbench/explore.hpp"

namespace graft {
namespace {

/// The purpose of a `merge` is to spare the search of the fine steps, so its check must stay short.
constexpr std::uint64_t most_fine_states = 5000;

/// The project's own tests check the shipped modules.
bool has_own_semantics(const Model& model) {
    return extension_of(model.request.input) == ".graft" || std::filesystem::is_regular_file(model.semantics);
}

/// What fine steps reach and merged ones do not, if anything.
std::optional<std::string> hidden_by_merging(const Exploration& merged, const Exploration& fine) {
    for (const Finding& finding : fine.errors) {
        if (std::ranges::count(merged.errors, finding.rule, &Finding::rule) == 0) {
            return "the error " + finding.rule;
        }
    }
    for (const Outcome& outcome : fine.outcomes) {
        if (std::ranges::count(merged.outcomes, outcome.text, &Outcome::text) == 0) {
            return "the outcome " + to_literal(outcome.text);
        }
    }
    return {};
}

}  // namespace

void check_merge(const Model& model, const ExploreOptions& how, Run& run) {
    const auto assumption = std::ranges::find(run.assumptions, Assumption::Kind::merged_steps, &Assumption::kind);
    // A checkpoint may have other rules than the files now have.
    if (assumption == run.assumptions.end() || !has_own_semantics(model) || !run.exploration.complete() ||
        run.exploration.resumed_states != 0 || how.cluster != nullptr ||
        !model.machine.grammar().settings.checks_confluence) {
        return;
    }
    ModelRequest request = model.request;
    request.fine_steps = true;
    const Model fine = load_model(request, model.machine.optimisations());
    ExploreOptions options{.threads = how.threads, .limits = how.limits};
    options.limits.max_states = std::min(most_fine_states, how.limits.max_states.value_or(UINT64_MAX));
    const Exploration found = explore(fine, for_comparison(fine, options, {})).exploration;
    const std::optional<std::string> hidden = hidden_by_merging(run.exploration, found);
    if (!hidden) {
        assumption->text +=
            found.complete() ? "; fine steps reach no other error or outcome"
                             : fmt::format("; the first {} fine states show no other error or outcome", found.states);
        return;
    }
    Finding finding{.rule = std::string(merge_error), .states = 1, .graph = Simulator(model.machine).graph()};
    finding.match = {finding.rule, fmt::format("merged steps hide {}, which --steps fine shows", *hidden)};
    std::vector<Finding>& errors = run.exploration.errors;
    const auto place = std::ranges::upper_bound(errors, finding.rule, {}, &Finding::rule);
    run.narrations.insert(run.narrations.begin() + (place - errors.begin()), narrate(finding));
    run.error_rules.insert(finding.rule);
    errors.insert(place, std::move(finding));
}

}  // namespace graft

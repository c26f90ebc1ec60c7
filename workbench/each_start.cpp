#include "workbench/each_start.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/isomorphism.hpp"
#include "engine/simulator.hpp"
#include "engine/survey.hpp"

namespace graft {
namespace {

/// For each initial state of the first model, its number in each model. Empty if the models start from other graphs.
std::vector<std::vector<std::size_t>> matching_starts(std::span<const Model> models, const Limits& limits) {
    std::vector<HostGraph> graphs;
    std::vector<std::pair<std::size_t, std::size_t>> origins;
    for (std::size_t model = 0; model < models.size(); ++model) {
        Simulator simulator(models[model].machine, limits);
        for (std::size_t initial = 0, count = simulator.initial_count(); initial < count; ++initial) {
            simulator.restart(initial);
            graphs.push_back(simulator.graph());
            origins.emplace_back(model, initial);
        }
    }
    const std::vector<std::string> keys = isomorphism_keys(graphs, models.front().grammar().settings);
    std::map<std::string, std::vector<std::size_t>> numbers;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (std::vector<std::size_t>& known = numbers[keys[index]]; known.size() == origins[index].first) {
            known.push_back(origins[index].second);
        }
    }
    std::vector<std::vector<std::size_t>> starts;
    for (auto& [key, in_models] : numbers) {
        if (in_models.size() != models.size()) {
            return {};
        }
        starts.push_back(std::move(in_models));
    }
    std::ranges::sort(starts);
    return starts;
}

}  // namespace

Comparison compare_each_start(std::span<const Model> models, Comparison whole, const Limits& limits) {
    const bool has_findings = !whole.errors.empty() || !whole.outcomes.empty();
    if (whole.verdict() != Verdict::clean || !has_findings || whole.runs.front().exploration.initial_states < 2) {
        return whole;
    }
    const std::vector<std::vector<std::size_t>> starts = matching_starts(models, limits);
    if (starts.empty()) {
        whole.runs.front().warnings.emplace_back(
            "the initial states differ between the semantics, so they are compared only as a whole");
    }
    for (const std::vector<std::size_t>& start : starts) {
        std::vector<Run> runs;
        runs.reserve(models.size());
        for (std::size_t model = 0; model < models.size(); ++model) {
            runs.push_back(models[model].conclude(explore_from(models[model].machine, start[model], limits)));
            runs.back().warnings.push_back(
                fmt::format("this is about initial state {} of {} alone", start.front() + 1, starts.size()));
        }
        if (Comparison one = compare(std::move(runs)); one.verdict() != Verdict::clean) {
            return one;
        }
    }
    return whole;
}

}  // namespace graft

#include "analysis/narration.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace graft {
namespace {

constexpr std::size_t most_rules_named = 8;

/// The rules that a recipe applied.
std::string inner_rules(const Step& step) {
    std::string text;
    const std::size_t named = std::min(step.applications.size(), most_rules_named);
    for (std::size_t i = 0; i < named; ++i) {
        text += (i == 0 ? "" : "; ") + step.applications[i].label;
    }
    if (named < step.applications.size()) {
        text += fmt::format("; and {} more", step.applications.size() - named);
    }
    return text;
}

/// The step's label, with what the label leaves unsaid.
std::string describe_step(const Step& step) {
    if (step.applications.empty()) {
        return step.label;
    }
    const Application& first = step.applications.front();
    if (first.rule != step.action) {
        return fmt::format("{}  [{}]", step.label, inner_rules(step));
    }
    const bool bare_name = step.label == step.action || step.label == step.action + "()";
    if (bare_name && !first.bindings.empty()) {
        return fmt::format("{}  [{}]", step.label, to_string(first.bindings));
    }
    return step.label;
}

/// Whether a recipe has no label of its own and applied a few rules that all have one. Those then say it best.
bool is_told_rule_by_rule(const Step& step) {
    constexpr std::size_t most_lines = 100;
    const auto has_own_label = [](const Application& application) {
        return application.label != application.rule && !application.label.starts_with(application.rule + "(");
    };
    return !step.applications.empty() && step.applications.size() <= most_lines &&
           step.label == step.applications.front().label && std::ranges::all_of(step.applications, has_own_label);
}

}  // namespace

void add_lines(const Step& step, std::size_t number, std::vector<TraceLine>& lines) {
    const auto owner_of = [](const Application& application) { return application.owner.value_or(NodeName()).name; };
    const bool is_split = is_told_rule_by_rule(step);
    std::string who = step.applications.empty() ? "" : owner_of(step.applications.front());
    if (!is_split) {
        lines.push_back({number, who, "", describe_step(step)});
    }
    for (const Application& application : step.applications) {
        if (is_split) {
            who = owner_of(application);
            lines.push_back({number, who, "", application.label});
        }
        if (!application.output.empty()) {
            lines.push_back({number, who, "", "prints " + to_literal(application.output)});
        }
    }
}

Narration narrate(const Finding& finding) {
    Narration narration;
    narration.lines.reserve(finding.trace.steps.size());
    std::size_t number = 0;
    for (const Step& step : finding.trace.steps) {
        add_lines(step, ++number, narration.lines);
    }
    if (finding.match.label != finding.rule) {
        narration.explanation = finding.match.label;
    }
    narration.bindings = finding.match.bindings;
    return narration;
}

std::string to_string(const std::vector<Binding>& bindings) {
    std::string text;
    for (const Binding& binding : bindings) {
        const auto* node = std::get_if<NodeName>(&binding.value);
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", binding.variable,
                            node != nullptr ? node->name : to_literal(std::get<Value>(binding.value)));
    }
    return text;
}

}  // namespace graft

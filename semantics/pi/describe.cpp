#include "semantics/pi/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/simulator.hpp"
#include "semantics/pi/notation.hpp"

namespace graft::pi {
namespace {

constexpr std::size_t longest_component = 48;

std::string shortened(const std::string& text) {
    return text.size() <= longest_component ? text : text.substr(0, longest_component - 3) + "...";
}

std::string bound_to(const Application& application, std::string_view variable, const Notation& notation) {
    const auto binding = std::ranges::find(application.bindings, variable, &Binding::variable);
    const auto* node = binding == application.bindings.end() ? nullptr : std::get_if<NodeName>(&binding->value);
    return node == nullptr ? "" : notation.text_of_node(node->name);
}

/// A step's label calls every new name `_`. This tells them apart.
std::string action_of(const Step& step, const Notation& before, const Notation& after) {
    const Application& first = step.applications.front();
    const std::string channel = bound_to(first, "a", after);
    std::string object = bound_to(first, "b", after);
    object = object.empty() ? "_" : object;
    if (first.rule == "communication") {
        return fmt::format("tau: {}<{}> to {}", channel, object, shortened(bound_to(first, "u", before)));
    }
    if (first.rule == "free_output" || first.rule == "bound_output") {
        return fmt::format("{}<{}{}>", channel, first.rule == "free_output" ? "" : "^", object);
    }
    if (first.rule == "free_input" || first.rule == "new_input") {
        return fmt::format("{}?{}{}", channel, first.rule == "free_input" ? "" : "^", object);
    }
    if (first.rule == "bound_input") {
        return fmt::format("{}({})", channel, object);
    }
    if (first.rule == "free_instance" || first.rule == "new_instance") {
        return bound_to(first, "x", after) + (first.rule == "free_instance" ? " := " + object : " is new");
    }
    return before.spelled_out(step.label);
}

}  // namespace

Narration describe(const Grammar& grammar, const Finding& finding) {
    Narration narration;
    Simulator simulator{Machine(grammar)};
    simulator.restart(finding.trace.initial);
    Notation notation;
    notation.look_at(simulator.graph());
    const std::size_t detailed = affordable_states(finding.graph);
    for (const Step& step : finding.trace.steps) {
        TraceLine& line =
            narration.lines.emplace_back(TraceLine{.step = narration.lines.size() + 1, .what = step.label});
        if (line.step <= detailed) {
            const Notation before = notation;
            const Step taken = simulator.take(step.choice);
            notation.look_at(simulator.graph());
            line.who = shortened(bound_to(taken.applications.front(), "t", before));
            line.what = action_of(taken, before, notation);
        }
    }
    if (narration.lines.size() > detailed) {
        notation.look_at(finding.graph);
    }

    if (finding.rule.empty()) {
        return narration;
    }
    if (finding.match.label != finding.rule && !finding.match.label.starts_with(finding.rule + '(')) {
        narration.explanation = notation.spelled_out(finding.match.label) + '\n';
    }
    narration.explanation += finding.rule == "deadlock" ? "No step is possible in " : "The process is ";
    narration.explanation += notation.process("left");
    return narration;
}

}  // namespace graft::pi

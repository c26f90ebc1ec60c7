#include <fmt/core.h>

#include "engine/simulator.hpp"
#include "semantics/front_end/graph_fields.hpp"
#include "semantics/pi/front_end.hpp"
#include "semantics/pi/notation.hpp"

namespace graft::pi {
namespace {

constexpr std::size_t longest_component = 48;

std::string shortened(const std::string& text) {
    return text.size() <= longest_component ? text : text.substr(0, longest_component - 3) + "...";
}

/// A step's label calls every new name `_`. This tells them apart.
std::string action_of(const Step& step, const Notation& before, const Notation& after) {
    const Application& first = step.applications.front();
    const std::string channel = after.text_of_node(bound_to(first, "a"));
    std::string object = after.text_of_node(bound_to(first, "b"));
    object = object.empty() ? "_" : object;
    if (first.rule == "communication") {
        return fmt::format("tau: {}<{}> to {}", channel, object, shortened(before.text_of_node(bound_to(first, "u"))));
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
        return after.text_of_node(bound_to(first, "x")) + (first.rule == "free_instance" ? " := " + object : " is new");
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
            line.who = shortened(before.text_of_node(bound_to(taken.applications.front(), "t")));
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

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>

#include "engine/simulator.hpp"
#include "semantics/promela/front_end.hpp"
#include "semantics/promela/snapshot.hpp"

namespace graft::promela {
namespace {

constexpr std::string_view column_separator = " | ";
constexpr std::size_t most_changes_shown = 24;

/// A rule's documentation has a line `variable | place | statement` for each statement that it takes.
void add_statements(const Application& application, const std::string& documentation, std::size_t step,
                    const Snapshot& before, const Snapshot& after, std::vector<TraceLine>& lines) {
    std::istringstream story(documentation);
    for (std::string line; std::getline(story, line);) {
        const std::size_t first = line.find(column_separator);
        const std::size_t place = first + column_separator.size();
        const std::size_t second = first == std::string::npos ? first : line.find(column_separator, place);
        if (second != std::string::npos) {
            const std::string node = bound_to(application, line.substr(0, first));
            lines.push_back({step, before.process(node).empty() ? after.process(node) : before.process(node),
                             line.substr(place, second - place), line.substr(second + column_separator.size())});
        }
    }
}

/// Of a new process, the variables that are not 0.
std::string changes(const std::map<std::string, Snapshot::Entry>& before,
                    const std::map<std::string, Snapshot::Entry>& after, const std::string& who) {
    std::vector<std::string> changed;
    for (const auto& [key, entry] : after) {
        const auto old = before.find(key);
        const bool is_blank =
            entry.value == "0" || entry.value == "[]" || entry.value == entry.owner + ":" + entry.name;
        if (old != before.end() ? old->second.value != entry.value : !is_blank) {
            changed.push_back(fmt::format("{}{} = {}",
                                          entry.owner.empty() || entry.owner == who ? "" : entry.owner + ":",
                                          entry.name, entry.value));
        }
    }
    if (changed.size() > most_changes_shown) {
        changed[most_changes_shown - 1] = fmt::format("and {} more", changed.size() - most_changes_shown + 1);
        changed.resize(most_changes_shown);
    }
    return changed.empty() ? "" : fmt::format("    {{{}}}", fmt::join(changed, ", "));
}

std::vector<TraceLine> lines_of(const Grammar& grammar, const Trace& trace) {
    std::map<std::string_view, const std::string*> stories;
    for (const Rule& rule : grammar.rules) {
        stories.emplace(rule.name, &rule.documentation);
    }
    const Machine machine(grammar);
    Simulator simulator(machine);
    simulator.restart(trace.initial);
    auto before = std::make_unique<Snapshot>(simulator.graph());
    auto values = before->values();

    std::vector<TraceLine> lines;
    std::size_t number = 0;
    for (const Step& step : trace.steps) {
        simulator.take(step.choice);
        auto after = std::make_unique<Snapshot>(simulator.graph());
        const std::size_t first = lines.size();
        std::string output;
        ++number;
        for (const Application& application : step.applications) {
            add_statements(application, *stories.at(application.rule), number, *before, *after, lines);
            output += application.output;
        }
        if (lines.size() == first) {
            lines.push_back({number, "", "", step.label});
        }
        auto new_values = after->values();
        lines.back().what += changes(values, new_values, lines.back().who);
        lines.back().what += output.empty() ? "" : "    prints " + to_literal(output);
        values = std::move(new_values);
        before = std::move(after);
    }
    return lines;
}

}  // namespace

Narration describe(const Grammar& grammar, const Finding& finding) {
    Narration narration{.lines = lines_of(grammar, finding.trace)};
    const Snapshot last(finding.graph);
    if (finding.rule == "invalid_end") {
        narration.explanation = fmt::format("No process can move:\n  {}", fmt::join(last.whereabouts(), "\n  "));
        narration.explanation += finding.match.label == finding.rule ? "" : "\n  " + finding.match.label;
    } else if (finding.rule == "divergence") {
        narration.explanation = "From here, an atomic sequence or a d_step can run for ever.";
    } else if (finding.match.label != finding.rule) {
        narration.place = last.place_of_fault();
        narration.explanation = finding.match.label;
    }
    return narration;
}

}  // namespace graft::promela

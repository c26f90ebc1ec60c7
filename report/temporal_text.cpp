#include <fmt/core.h>

#include <algorithm>

#include "report/model/check.hpp"
#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"

namespace graft {
namespace {

std::string evidence_text(const temporal::Evidence& evidence, std::string_view title) {
    using End = temporal::Evidence::End;
    Narration prefix;
    Narration cycle;
    for (const TraceLine& line : evidence.narration.lines) {
        (line.step <= evidence.prefix_steps ? prefix : cycle).lines.push_back(line);
    }
    std::string text = prefix.lines.empty() ? "" : fmt::format("{}:\n{}", title, phrases::trace(prefix));
    if (evidence.end == End::cycle) {
        text += text.empty() ? fmt::format("{}, which repeats for ever:\n", title) : "Then, for ever:\n";
        const std::size_t steps = evidence.path.trace.steps.size() - evidence.prefix_steps;
        text +=
            cycle.lines.empty() ? fmt::format("  {}\n", phrases::counted(steps, "silent step")) : phrases::trace(cycle);
    } else {
        text += text.empty() ? fmt::format("{}: the initial state.\n", title) : "";
        text += evidence.end == End::dead ? "No step is possible there, so that state repeats for ever.\n" : "";
    }
    return text + phrases::trace({.explanation = evidence.narration.explanation});
}

std::string outcome_text(const temporal::Outcome& outcome) {
    const char* const verdict = !outcome.holds ? "No verdict" : *outcome.holds ? "Holds" : "Violated";
    const char* const separator = outcome.name.empty() || outcome.text.empty() ? "" : ": ";
    std::string text = fmt::format("{}: {}{}{}\n", verdict, outcome.name, separator, outcome.text);
    if (outcome.evidence) {
        text += evidence_text(*outcome.evidence, outcome.holds == true ? "Witness" : "Counterexample");
    }
    return text;
}

std::string fairness_text(std::string_view strength, std::vector<std::string> actions, bool to_processes) {
    if (to_processes) {
        actions.emplace_back("each process");
    }
    return actions.empty() ? "" : fmt::format("Assumed: {} fairness to {}\n", strength, phrases::listed(actions));
}

std::string notes_of_check(const temporal::Check& check, const Limits& limits) {
    const Exploration& exploration = check.run.exploration;
    std::string text;
    if (std::ranges::any_of(check.outcomes, [](const temporal::Outcome& outcome) { return !outcome.holds; })) {
        text += fmt::format("The search stopped {}.\n", why_stopped(exploration.stop, limits));
    }
    if (check.ended_by_error != 0) {
        std::vector<std::string> errors;
        std::ranges::transform(exploration.errors, std::back_inserter(errors), &Finding::rule);
        text += fmt::format("Note: an error ends {}, which {} as dead. graft explore shows the way to {}.\n",
                            phrases::counted(check.ended_by_error, "state"),
                            check.ended_by_error == 1 ? "counts" : "count", phrases::listed(errors));
    }
    const temporal::Fairness& fairness = check.fairness;
    return text + fairness_text("weak", fairness.weak, fairness.weak_processes) +
           fairness_text("strong", fairness.strong, fairness.strong_processes);
}

}  // namespace

std::string text_report(const temporal::Check& check, const ReportContext& context) {
    const Exploration& exploration = check.run.exploration;
    std::vector<Row> counts{{"states", std::to_string(exploration.states)},
                            {"transitions", std::to_string(exploration.transitions)}};
    if (exploration.open_states != 0) {
        counts.push_back({"unexplored states", std::to_string(exploration.open_states)});
    }
    if (context.costs) {
        std::uint64_t product_states = 0;
        for (const temporal::Outcome& outcome : check.outcomes) {
            product_states += outcome.product_states;
        }
        counts.push_back({"product states", std::to_string(product_states)});
    }
    std::string text = check.is_replay ? "Replayed.\n" : aligned(counts) + '\n';
    if (context.costs) {
        text += "Statistics:\n" + phrases::statistics(exploration, *context.costs) + '\n';
    }
    for (const temporal::Outcome& outcome : check.outcomes) {
        text += outcome_text(outcome) + (outcome.evidence && &outcome != &check.outcomes.back() ? "\n" : "");
    }
    return text + notes_of_check(check, context.limits) + phrases::small_print(check.run, context);
}

}  // namespace graft

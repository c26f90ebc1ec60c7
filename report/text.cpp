#include "report/text.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "report/model/no_verdict.hpp"
#include "report/model/phrases.hpp"
#include "report/text/table.hpp"

namespace graft {
namespace {

constexpr std::size_t most_error_rules_named = 10;
constexpr std::size_t most_bounds_named = 8;

std::string counts_table(const Exploration& exploration) {
    std::vector<Row> rows{{"states", std::to_string(exploration.states)},
                          {"transitions", std::to_string(exploration.transitions)},
                          {"final states", std::to_string(exploration.final_states)},
                          {"error states", std::to_string(exploration.error_states)}};
    if (!exploration.complete()) {
        rows.push_back({"unexplored states", std::to_string(exploration.open_states)});
    }
    return aligned(rows);
}

/// The nodes, grouped by their bounds from the highest down.
std::string bounds_table(const Exploration& exploration) {
    const Bounds& bounds = exploration.bounds;
    if (!bounds.highest || !exploration.complete()) {
        return {};
    }
    std::map<std::int64_t, std::vector<std::string>, std::greater<>> groups{{*bounds.highest, {}}};
    for (const auto& [node, bound] : bounds.nodes) {
        groups[bound].push_back(node);
    }
    std::vector<Row> rows;
    for (auto& [bound, nodes] : groups) {
        if (rows.size() == most_bounds_named) {
            rows.push_back({"...", "--json has all"});
            break;
        }
        if (const std::size_t count = nodes.size(); count > most_bounds_named) {
            nodes.resize(most_bounds_named - 1);
            nodes.push_back(fmt::format("{} more", count - nodes.size()));
        }
        rows.push_back({std::to_string(bound), phrases::listed(nodes)});
    }
    return fmt::format("Most {}:\n{}\n", bounds.attribute, aligned(rows, "  ", 2));
}

std::string verdict_of_run(const Run& run, const Limits& limits) {
    const Exploration& exploration = run.exploration;
    const std::string stopped = "The search stopped " + why_stopped(exploration.stop, limits);
    if (run.verdict() == Verdict::unknown) {
        return fmt::format("No verdict. {}; an error may lie beyond.\n", stopped);
    }
    if (run.verdict() == Verdict::clean) {
        if (run.error_rules.size() > most_error_rules_named) {
            return fmt::format("No error: none of the {} error rules matches a reachable state.\n",
                               run.error_rules.size());
        }
        const std::vector<std::string> rules(run.error_rules.begin(), run.error_rules.end());
        return rules.empty() ? "Every state was explored. The grammar has no error rules.\n"
                             : fmt::format("No error: no reachable state has {}.\n", phrases::listed(rules, "or"));
    }
    std::vector<std::string> found;
    found.reserve(exploration.errors.size());
    for (const Finding& finding : exploration.errors) {
        found.push_back(finding.rule);
    }
    return fmt::format("Found {}. {}.\n", phrases::listed(found),
                       exploration.complete() ? "Every state was explored" : stopped + "; other errors may lie beyond");
}

}  // namespace

std::string text_report(const Run& run, const ReportContext& context) {
    std::string text = counts_table(run.exploration) + '\n' + bounds_table(run.exploration);
    if (context.costs) {
        text += "Statistics:\n" + phrases::statistics(run.exploration, *context.costs) + '\n';
    }
    for (const Finding& finding : run.exploration.errors) {
        if (finding.rule == unbounded_error && !run.error_rules.contains(finding.rule)) {
            text += fmt::format("Error: {}. Trace:\n{}", finding.rule, phrases::trace(run.narration(finding)));
            continue;
        }
        text += fmt::format("Error: {}, in {}. {}\n", finding.rule, phrases::counted(finding.states, "state"),
                            phrases::shortest_trace(run.narration(finding)));
    }
    return text + verdict_of_run(run, context.limits) + phrases::small_print(run, context);
}

std::string text_report_of_replay(const Run& run, const ReportContext& context) {
    std::string text;
    for (const Finding& finding : run.exploration.errors) {
        text += fmt::format("{}Replayed {} to {}:\n{}", text.empty() ? "" : "\n",
                            phrases::counted(finding.trace.steps.size(), "step"), finding.rule,
                            phrases::trace(run.narration(finding), true));
    }
    return text + phrases::small_print(run, context);
}

std::string text_report(const NoVerdict& result, const ReportContext& context) {
    return fmt::format(
        "No verdict. graft stopped {}, {}.\n", why_stopped(result.stop, context.limits),
        result.was_loading ? "while it was still reading or translating its input" : "before it had a result");
}

std::string why_stopped(StopReason reason, const Limits& limits) {
    switch (reason) {
        case StopReason::complete:
            return "at its end";
        case StopReason::first_error:
            return "at the first error (--first)";
        case StopReason::max_depth:
            return fmt::format("at depth {} (--max-depth)", limits.max_depth.value_or(0));
        case StopReason::max_states:
            return fmt::format("at {} (--max-states)", phrases::counted(limits.max_states.value_or(0), "state"));
        case StopReason::max_memory:
            return fmt::format("at {} of memory (--max-memory)", size_text(limits.max_memory.value_or(0)));
        case StopReason::timeout:
            return fmt::format("after {} s (--timeout)", limits.timeout.value_or(0));
        case StopReason::recipe_steps:
            return fmt::format("in a recipe that ran for {} (--max-recipe-steps)",
                               phrases::counted(limits.max_recipe_steps, "step"));
        case StopReason::interrupted:
            return "when it was interrupted";
        case StopReason::unbounded:
            return "since there are infinitely many states";
        case StopReason::observer:
            break;
    }
    return "on request";
}

std::string size_text(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit == 0 || amount >= 100 ? 0 : 1, units[unit]);
}

}  // namespace graft

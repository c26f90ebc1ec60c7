#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"

namespace graft {
namespace {

std::string under(const Comparison& comparison, const std::vector<std::size_t>& runs) {
    std::vector<std::string> names;
    names.reserve(runs.size());
    for (const std::size_t run : runs) {
        names.push_back(comparison.runs[run].semantics);
    }
    return "under " + phrases::listed(names);
}

std::string outcome(const Run& run, const std::string& rule) {
    if (run.finding(rule) != nullptr) {
        return "found";
    }
    return run.exploration.complete() ? "none" : "unknown";
}

std::string comparison_table(const Comparison& comparison) {
    std::vector<Row> rows{{""}, {"states"}, {"transitions"}};
    for (const ComparedError& error : comparison.errors) {
        rows.push_back({error.rule});
    }
    for (const Run& run : comparison.runs) {
        const std::string at_least = run.exploration.complete() ? "" : "+";
        rows[0].push_back(run.semantics);
        rows[1].push_back(std::to_string(run.exploration.states) + at_least);
        rows[2].push_back(std::to_string(run.exploration.transitions) + at_least);
        for (std::size_t i = 3; i < rows.size(); ++i) {
            rows[i].push_back(outcome(run, rows[i].front()));
        }
    }
    return aligned(rows, "", 4);
}

std::string headline(const Comparison& comparison, const ComparedError& error) {
    const std::string matched = under(comparison, error.matched_under);
    if (error.is_shared()) {
        return fmt::format("{}: {} is reachable {}.", comparison.runs.size() > 1 ? "Shared error" : "Error", error.rule,
                           matched);
    }
    if (error.unknown_under.empty()) {
        return fmt::format("Discrepancy: {} is reachable {} only.", error.rule, matched);
    }
    const std::string unknown = under(comparison, error.unknown_under);
    if (error.differs()) {
        return fmt::format("Discrepancy: {} is reachable {}, not {}, and unknown {}.", error.rule, matched,
                           under(comparison, error.not_under), unknown);
    }
    return fmt::format("Error: {} is reachable {}, and unknown {}.", error.rule, matched, unknown);
}

std::string error_section(const Comparison& comparison, const ComparedError& error) {
    const Run& witness = comparison.runs[error.witness];
    std::string text = fmt::format("\n{} {}", headline(comparison, error),
                                   phrases::shortest_trace(witness.narration(*witness.finding(error.rule))));
    if (error.matched_under.size() > 1) {
        text += fmt::format("This run is under {}.\n", witness.semantics);
    }
    for (const std::size_t run : error.not_under) {
        if (witness.error_rules.contains(error.rule) && !comparison.runs[run].error_rules.contains(error.rule)) {
            text += fmt::format("Note that {} has no error rule {}.\n", comparison.runs[run].semantics, error.rule);
        }
    }
    std::vector<Row> places;
    for (const DifferingPlace& place : comparison.differing_places) {
        if (place.rule == error.rule) {
            places.push_back({under(comparison, place.matched_under) + ", not " + under(comparison, place.not_under),
                              place.message});
        }
    }
    return places.empty()
               ? text
               : fmt::format("{}But {} matches at different places:\n{}", text, error.rule, aligned(places, "  "));
}

std::string verdict_of_comparison(const Comparison& comparison, const Limits& limits) {
    std::string text;
    if (comparison.runs.size() < 2) {
        text = "No verdict: there is nothing to compare. Name two or more semantics, as in --semantics A,B.\n";
    } else if (!comparison.has_subject()) {
        text =
            "No verdict: there is nothing to compare, as no grammar has an error rule (see --error-rule, --with and "
            "--behaviour).\n";
    } else if (comparison.verdict() == Verdict::unknown) {
        text = "No verdict.\n";
    } else if (comparison.verdict() == Verdict::clean && comparison.behaviour) {
        text = "No discrepancy: these semantics allow the same behaviour, and reach the same errors.\n";
    } else if (comparison.verdict() == Verdict::clean) {
        text = fmt::format("No discrepancy: {}{}.\n",
                           comparison.errors.empty() ? "no error is reachable under any of these semantics"
                                                     : "the same errors are reachable under all of these semantics",
                           comparison.differing_places.empty() ? "" : ", though at different places");
    }
    for (const Run& run : comparison.runs) {
        if (!run.exploration.complete()) {
            text += fmt::format("The search under {} stopped {}; more errors may lie beyond.\n", run.semantics,
                                why_stopped(run.exploration.stop, limits));
        }
    }
    return text;
}

}  // namespace

std::vector<std::string> pooled(const Comparison& comparison, std::vector<std::string> Run::*remarks) {
    std::map<std::string, std::vector<std::size_t>> runs_of;
    for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
        for (const std::string& remark : comparison.runs[run].*remarks) {
            runs_of[remark].push_back(run);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(runs_of.size());
    for (const auto& [remark, runs] : runs_of) {
        lines.push_back(
            runs.size() == comparison.runs.size() ? remark : fmt::format("{} ({})", remark, under(comparison, runs)));
    }
    return lines;
}

std::string text_report(const Comparison& comparison, const ReportContext& context) {
    std::string text = comparison_table(comparison);
    for (const Run& run : comparison.runs) {
        if (context.costs) {
            text += fmt::format("\nStatistics under {}:\n{}", run.semantics,
                                phrases::statistics(run.exploration, *context.costs));
        }
    }
    std::vector<ComparedError> errors = comparison.errors;
    std::stable_partition(errors.begin(), errors.end(), [](const ComparedError& error) { return error.differs(); });
    for (const ComparedError& error : errors) {
        text += error_section(comparison, error);
    }
    if (comparison.behaviour && comparison.runs.size() > 1) {
        text += text_section(*comparison.behaviour, context.limits);
    }
    const std::string closing = verdict_of_comparison(comparison, context.limits) +
                                phrases::notes("Assumed:", pooled(comparison, &Run::assumptions)) +
                                phrases::notes("Warning:", pooled(comparison, &Run::warnings)) +
                                phrases::notes("Wrote", context.written);
    return closing.empty() ? text : text + '\n' + closing;
}

}  // namespace graft

#include <fmt/core.h>

#include <map>

#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"

namespace graft {
namespace {

std::string matrix_cell(const Run& run) {
    std::string text;
    for (const Finding& finding : run.exploration.errors) {
        text += (text.empty() ? "" : ",") + finding.rule;
    }
    if (!run.exploration.complete()) {
        return text + (text.empty() ? "?" : ",?");
    }
    return text.empty() ? "-" : text;
}

std::vector<std::string> differences(const Comparison& comparison) {
    std::vector<std::string> names;
    for (const ComparedError& error : comparison.errors) {
        if (error.differs()) {
            names.push_back(error.rule);
        }
    }
    if (comparison.behaviour && comparison.behaviour->verdict() == Verdict::finding) {
        names.emplace_back("behaviour");
    }
    return names;
}

std::string matrix_remark(const Comparison& comparison) {
    if (comparison.verdict() == Verdict::finding) {
        return "DISCREPANCY: " + phrases::listed(differences(comparison));
    }
    if (comparison.verdict() == Verdict::unknown) {
        return comparison.behaviour && comparison.behaviour->sees_nothing ? "no verdict: nothing is observed"
                                                                          : "no verdict";
    }
    return comparison.differing_places.empty() ? "" : "at different places";
}

std::string matrix_table(const ComparisonMatrix& matrix) {
    std::vector<Row> rows{{""}};
    for (const Run& run : matrix.entries.front().comparison.runs) {
        rows.front().push_back(run.semantics);
    }
    rows.front().emplace_back();
    for (const auto& [input, comparison] : matrix.entries) {
        Row& row = rows.emplace_back(Row{input});
        for (const Run& run : comparison.runs) {
            row.push_back(matrix_cell(run));
        }
        row.push_back(matrix_remark(comparison));
    }
    return aligned(rows);
}

std::string matrix_verdict(const ComparisonMatrix& matrix) {
    const std::string all = phrases::counted(matrix.entries.size(), "input");
    std::string text;
    if (matrix.verdict() == Verdict::clean) {
        text = fmt::format("No discrepancy in {}.\n", all);
    } else if (matrix.verdict() == Verdict::finding) {
        text = fmt::format("Discrepancy in {} of {}. Compare one alone to see its traces.\n",
                           matrix.count(Verdict::finding), all);
    }
    const std::size_t unknown = matrix.count(Verdict::unknown);
    return unknown == 0 ? text : fmt::format("{}No verdict for {} of {}.\n", text, unknown, all);
}

/// Each remark once, with its input unless it applies to all of them.
std::vector<std::string> matrix_notes(const ComparisonMatrix& matrix,
                                      std::vector<std::string> (*notes_of)(const Comparison&)) {
    std::map<std::string, std::vector<std::string>> inputs_of;
    for (const auto& [input, comparison] : matrix.entries) {
        for (const std::string& note : notes_of(comparison)) {
            inputs_of[note].push_back(input);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(inputs_of.size());
    for (const auto& [note, inputs] : inputs_of) {
        lines.push_back(inputs.size() == matrix.entries.size() ? note : note + ", for " + phrases::listed(inputs));
    }
    return lines;
}

}  // namespace

std::string text_report(const ComparisonMatrix& matrix, const ReportContext& context) {
    const auto assumptions = [](const Comparison& comparison) { return pooled(comparison, &Run::assumptions); };
    const auto warnings = [](const Comparison& comparison) { return pooled(comparison, &Run::warnings); };
    return matrix_table(matrix) + "\nA cell lists the reachable errors: - is none, and ? a search that stopped.\n" +
           matrix_verdict(matrix) + phrases::notes("Assumed:", matrix_notes(matrix, assumptions)) +
           phrases::notes("Warning:", matrix_notes(matrix, warnings)) + phrases::notes("Wrote", context.written);
}

}  // namespace graft

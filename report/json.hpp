#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/matrix.hpp"
#include "report/model/report.hpp"

namespace graft {

/// Reports for programs: each is one JSON object and a line end.
std::string json_report(const Run& run, const ReportContext& context);
std::string json_report(const Comparison& comparison, const ReportContext& context);
std::string json_report(const ComparisonMatrix& matrix, const ReportContext& context);
std::string json_report(const Reduction& reduction, const ReportContext& context);
std::string json_report(const EquivalenceCheck& check, const ReportContext& context);
std::string json_report(const std::vector<Diagnostic>& diagnostics);
std::string json_report_of_replay(const Run& run, const ReportContext& context);
std::string json_report_of_conversion(const std::vector<std::string>& warnings, const ReportContext& context);

using JsonRecord = std::map<std::string, std::string>;
/// `{"KEY": [RECORD, ...]}`
std::string json_list(const std::string& key, const std::vector<JsonRecord>& records);

/// An error as a saved report has it. Its steps have only their choices and labels.
struct ReportedTrace {
    std::string semantics;
    std::string rule;  ///< Empty for a run that `simulate` saved.
    Trace trace;
    std::set<std::size_t> single_rules;  ///< As in a `Walk`.
};

/// The traces in a saved JSON report of a run, a comparison or a simulation. Throws `InputError`.
std::vector<ReportedTrace> read_traces(const std::filesystem::path& report);

}  // namespace graft

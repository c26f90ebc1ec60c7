#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "report/model/report.hpp"

namespace graft {

/// The report's fields, as one JSON object and a line end.
std::string json_report(const Report& report);

/// For any result that has a `report_of`.
template <class Result>
std::string json_report(const Result& result, ReportContext context) {
    context.audience = Audience::programs;
    return json_report(report_of(result, context));
}

std::string json_report(const std::vector<Diagnostic>& diagnostics);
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

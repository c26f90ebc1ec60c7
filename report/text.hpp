#pragma once

#include <string>

#include "analysis/matrix.hpp"
#include "report/model/report.hpp"

namespace graft {

/// Reports for people.
std::string text_report(const Run& run, const ReportContext& context);
std::string text_report(const Comparison& comparison, const ReportContext& context);
std::string text_report(const ComparisonMatrix& matrix, const ReportContext& context);
std::string text_report(const Reduction& reduction, const ReportContext& context);
std::string text_report(const EquivalenceCheck& check, const ReportContext& context);
std::string text_report_of_replay(const Run& run, const ReportContext& context);

/// A part of the report of a comparison.
std::string text_section(const BehaviourComparison& behaviour, const Limits& limits);

/// Each remark of the runs once, with the semantics that it applies to unless that is all of them.
std::vector<std::string> pooled(const Comparison& comparison, std::vector<std::string> Run::*remarks);

/// Completes "The search stopped ...".
std::string why_stopped(StopReason reason, const Limits& limits);

/// `512 B`, `1.5 MiB`
std::string size_text(std::uint64_t bytes);

}  // namespace graft

#pragma once

#include <filesystem>
#include <optional>

#include "analysis/temporal/check.hpp"
#include "report/model/report.hpp"

namespace graft {

std::string text_report(const temporal::Check& check, const ReportContext& context);
std::string json_report(const temporal::Check& check, const ReportContext& context);

/// A saved JSON report of a check. It has no run but its semantics and assumptions, and a path's steps have only their
/// choices and labels. Empty for a report of another kind.
std::optional<temporal::Check> read_check(const std::filesystem::path& report);

}  // namespace graft

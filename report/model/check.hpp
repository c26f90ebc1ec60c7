#pragma once

#include <filesystem>
#include <optional>

#include "analysis/temporal/check.hpp"
#include "report/model/report.hpp"

namespace graft {

Report report_of(const temporal::Check& check, const ReportContext& context);

/// The field that holds a property's path.
inline const char* evidence_key(temporal::Logic logic) {
    return logic == temporal::Logic::ltl ? "counterexample" : "witness";
}

/// A saved JSON report of a check. It has no run but its semantics and assumptions, and a path's steps have only their
/// choices and labels. Empty for a report of another kind.
std::optional<temporal::Check> read_check(const std::filesystem::path& report);

}  // namespace graft

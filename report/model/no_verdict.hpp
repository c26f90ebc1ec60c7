#pragma once

#include "report/model/report.hpp"

namespace graft {

/// A command that a limit ended before it had anything to report.
struct NoVerdict {
    std::string command;
    StopReason stop = StopReason::interrupted;
    bool was_loading = false;
};

std::string text_report(const NoVerdict& result, const ReportContext& context);
/// Has the fields that the command's reports always have.
std::string json_report(const NoVerdict& result, const ReportContext& context);

}  // namespace graft

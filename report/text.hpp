#pragma once

#include <string>

#include "report/model/report.hpp"

namespace graft {

/// The report's blocks, as lines.
std::string text_report(const Report& report);

/// For any result that has a `report_of`.
template <class Result>
std::string text_report(const Result& result, ReportContext context) {
    context.audience = Audience::people;
    return text_report(report_of(result, context));
}

/// A line for each row. A column that is empty throughout takes no room.
std::string aligned(const Table& table);

}  // namespace graft

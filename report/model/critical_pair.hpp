#pragma once

#include "analysis/debug/critical_pair.hpp"
#include "report/model/report.hpp"

namespace graft {

Report report_of(const Interference& interference, const ReportContext& context);

}  // namespace graft

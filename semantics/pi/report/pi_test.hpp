#pragma once

#include <string>

#include "report/model/report.hpp"
#include "semantics/pi/decide.hpp"

namespace graft {

/// What `graft equiv X.pi` found.
struct PiTest {
    pi::TestResult result;
    std::string alias;  ///< What the user called the one equivalence, if that is not its name.

    [[nodiscard]] Verdict verdict() const { return result.verdict(); }
};

Report report_of(const PiTest& test, const ReportContext& context);

}  // namespace graft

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

std::string text_report(const PiTest& test, const ReportContext& context);
std::string json_report(const PiTest& test, const ReportContext& context);

}  // namespace graft

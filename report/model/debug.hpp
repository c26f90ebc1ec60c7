#pragma once

#include "analysis/debug/explain.hpp"
#include "report/model/report.hpp"

namespace graft {

/// Where a run that was steered, or taken at random, has ended.
struct Simulation {
    std::string semantics;
    const Session& session;
    std::optional<Outlook> outlook;  ///< Empty if a limit was reached.
    StopReason stop = StopReason::complete;
    std::optional<std::uint64_t> seed;
};

/// The state's errors and conditions, and the first `most` of its offers. `SIZE_MAX` leaves none out.
std::string outlook_text(const Outlook& outlook, std::size_t steps_taken, std::size_t most);

std::string text_report(const Explanation& explanation);
std::string json_report(const Explanation& explanation, const ReportContext& context);
/// `read_traces` reads it.
std::string json_report(const Simulation& simulation, const ReportContext& context);

}  // namespace graft

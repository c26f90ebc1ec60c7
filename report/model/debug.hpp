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

/// It has only fields, which `read_traces` reads.
Report report_of(const Simulation& simulation, const ReportContext& context);
Report report_of(const Explanation& explanation, const ReportContext& context);

// These two have only blocks.

/// The state's errors and conditions, and the first `most` of its offers. `SIZE_MAX` leaves none out.
Report report_of(const Outlook& outlook, std::size_t steps_taken, std::size_t most);
/// Unless it is `whole`, a long run loses its middle.
Report report_of_steps(std::vector<TraceLine> lines, bool whole);

}  // namespace graft

#include "workbench/saved_traces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/model/check.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft {

std::vector<ReportedTrace> chosen_traces(const std::filesystem::path& file, const std::string& rule,
                                         const std::string& semantics) {
    if (read_check(file)) {
        refuse_file(file, "a path that check found depends on its formula, so only simulate --replay takes it");
    }
    std::vector<ReportedTrace> traces = read_traces(file);
    std::erase_if(traces, [&](const ReportedTrace& trace) { return !rule.empty() && trace.rule != rule; });
    if (traces.empty()) {
        refuse_file(file, fmt::format("the report has no trace to {}", rule.empty() ? "an error" : rule));
    }
    const bool is_known = std::ranges::count(traces, semantics, &ReportedTrace::semantics) > 0;
    const std::string chosen = is_known ? semantics : traces.front().semantics;
    std::erase_if(traces, [&](const ReportedTrace& trace) { return trace.semantics != chosen; });
    return traces;
}

void follow_saved(Session& session, const std::filesystem::path& file, const ReportedTrace& saved) {
    try {
        session.follow({saved.trace, saved.single_rules});
    } catch (const InputError& misfit) {
        refuse_file(file,
                    fmt::format("the trace does not replay: {}; give the same input and options as when it was saved",
                                misfit.diagnostics().front().message));
    }
}

}  // namespace graft

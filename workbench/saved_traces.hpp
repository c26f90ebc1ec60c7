#pragma once

#include "analysis/debug/session.hpp"
#include "report/json.hpp"

namespace graft {

/// The traces in a JSON file, all under one semantics: `semantics` if the file knows it, or else the first by name.
/// With `rule`, only those to that error. Throws `InputError` if there is none.
std::vector<ReportedTrace> chosen_traces(const std::filesystem::path& file, const std::string& rule,
                                         const std::string& semantics);

/// Throws `InputError` about the file if the trace does not fit.
void follow_saved(Session& session, const std::filesystem::path& file, const ReportedTrace& saved);

}  // namespace graft

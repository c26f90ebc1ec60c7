#pragma once

#include <nlohmann/json.hpp>

#include "graft/report/report.hpp"

/// The pieces that the JSON reports share.
namespace graft {

using Json = nlohmann::ordered_json;

const char* stop_name(StopReason reason);
Json trace_json(const Trace& trace, const Narration& narration);
/// Of one of those steps, what a replay needs.
Step reported_step(const Json& step);
Json bindings_json(const std::vector<Binding>& bindings);
Json run_json(const Run& run, const ReportContext& context);
Json inquiry_json(const Inquiry& inquiry, const ReportContext& context);
Json inclusions_json(const BehaviourComparison& behaviour);
/// The text of a whole report, with the files that were written.
std::string finished(Json json, const ReportContext& context);

}  // namespace graft

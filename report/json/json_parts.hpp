#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "analysis/temporal/formula.hpp"
#include "report/model/report.hpp"

/// The pieces that the JSON reports share.
namespace graft {

using Json = nlohmann::ordered_json;

inline const char* evidence_key(temporal::Logic logic) {
    return logic == temporal::Logic::ltl ? "counterexample" : "witness";
}

/// On one line, and in UTF-8.
std::string compact(const Json& json);

const char* stop_name(StopReason reason);
void set_unless_empty(Json& json, const char* key, const std::string& text);

/// Some steps of a run, and the lines that tell the whole run.
struct TraceView {
    std::span<const Step> steps;
    std::span<const TraceLine> lines;
    std::size_t skipped = 0;  ///< How many steps come before these.
    const std::set<std::size_t>* single_rules = nullptr;
};

/// Stands for the steps until `finished` spells them out one by one, as a tree of them all would take gigabytes. What
/// the view refers to must live until then.
Json trace_json(const TraceView& view);
Json bindings_json(const std::vector<Binding>& bindings);
Json run_json(const Run& run, const ReportContext& context);
Json inquiry_json(const Inquiry& inquiry, const ReportContext& context);
Json inclusions_json(const BehaviourComparison& behaviour);
/// The text of a whole report, with the files that were written.
std::string finished(Json json, const ReportContext& context);

}  // namespace graft

#include "report/json.hpp"

#include <algorithm>
#include <array>

#include "report/json/json_parts.hpp"
#include "report/model/no_verdict.hpp"

namespace graft {
namespace {

/// An object's members are appended as they come, since `ordered_json` searches linearly for each key that it inserts.
template <typename Members>
Json object_json(const Members& members) {
    Json::object_t object;
    for (const auto& [name, number] : members) {
        object.Container::emplace_back(name, number);
    }
    return object;
}

void add_evidence(Json& json, const Run& run, const Finding& finding) {
    const Narration& narration = run.narration(finding);
    json["message"] = narration.explanation;
    set_unless_empty(json, "place", narration.place);
    json["bindings"] = bindings_json(narration.bindings);
    json["initial"] = finding.trace.initial;
    json["trace"] = trace_json({finding.trace.steps, narration.lines});
}

Json errors_json(const Run& run) {
    Json errors = Json::array();
    for (const Finding& finding : run.exploration.errors) {
        Json json{{"rule", finding.rule}, {"states", finding.states}};
        json["messages"] = finding.messages;
        add_evidence(json, run, finding);
        errors.push_back(std::move(json));
    }
    return errors;
}

Json stats_json(const Exploration& exploration, const Costs& costs) {
    const PhaseTimes& times = exploration.phases;
    const auto states = static_cast<double>(std::max<std::uint64_t>(exploration.states, 1));
    return {{"load_seconds", costs.load_seconds},
            {"search_seconds", exploration.seconds},
            {"store_bytes", exploration.store_bytes},
            {"bytes_per_state", static_cast<double>(exploration.store_bytes) / states},
            {"peak_bytes", costs.peak_bytes},
            {"phase_seconds",
             {{"decode", times.decode},
              {"match", times.match},
              {"apply", times.apply},
              {"canonise", times.canonise},
              {"store", times.store}}}};
}

Json reachability_json(const Comparison& comparison, const std::string& rule, const Reachability& reachability) {
    Json json{{"rule", rule}};
    const auto add = [&](const char* key, const std::vector<std::size_t>& runs) {
        Json& names = json[key] = Json::array();
        for (const std::size_t run : runs) {
            names.push_back(comparison.runs[run].semantics);
        }
    };
    add("matched_under", reachability.matched_under);
    add("not_under", reachability.not_under);
    add("unknown_under", reachability.unknown_under);
    return json;
}

}  // namespace

const char* stop_name(StopReason reason) {
    switch (reason) {
        case StopReason::complete:
            return "complete";
        case StopReason::first_error:
            return "first_error";
        case StopReason::max_depth:
            return "max_depth";
        case StopReason::max_states:
            return "max_states";
        case StopReason::max_memory:
            return "max_memory";
        case StopReason::timeout:
            return "timeout";
        case StopReason::recipe_steps:
            return "recipe_steps";
        case StopReason::interrupted:
            return "interrupted";
        case StopReason::unbounded:
            return "unbounded";
        case StopReason::observer:
            break;
    }
    return "observer";
}

Json run_json(const Run& run, const ReportContext& context) {
    const Exploration& exploration = run.exploration;
    Json json{{"input", context.input},
              {"semantics", run.semantics},
              {"complete", exploration.complete()},
              {"stop_reason", stop_name(exploration.stop)},
              {"states", exploration.states},
              {"transitions", exploration.transitions},
              {"initial_states", exploration.initial_states},
              {"final_states", exploration.final_states},
              {"error_states", exploration.error_states},
              {"open_states", exploration.open_states},
              {"depth", exploration.depth}};
    if (exploration.resumed_states != 0) {
        json["resumed_states"] = exploration.resumed_states;
    }
    if (!exploration.states_per_process.empty()) {
        json["states_per_process"] = exploration.states_per_process;
        json["bytes_sent"] = exploration.bytes_sent;
    }
    json["actions"] = object_json(exploration.actions);
    if (const Bounds& bounds = exploration.bounds; bounds.highest && exploration.complete()) {
        json["max_" + bounds.attribute] = *bounds.highest;
        json["bounds"] = object_json(bounds.nodes);
    }
    json["error_rules"] = run.error_rules;
    json["errors"] = errors_json(run);
    json["assumptions"] = run.assumptions;
    json["warnings"] = run.warnings;
    json["unchecked_claims"] = run.unchecked_claims;
    if (context.costs) {
        json["stats"] = stats_json(exploration, *context.costs);
    }
    return json;
}

std::string json_report(const Run& run, const ReportContext& context) {
    return finished(run_json(run, context), context);
}

namespace {

const char* verdict_name(Verdict verdict) {
    constexpr std::array verdicts{"no discrepancy", "discrepancy", "unknown"};
    return verdicts.at(static_cast<std::size_t>(verdict));
}

bool is_complete(const Comparison& comparison) {
    return std::ranges::all_of(comparison.runs, &Exploration::complete, &Run::exploration) &&
           (!comparison.behaviour || comparison.behaviour->complete());
}

Json comparison_json(const Comparison& comparison, const ReportContext& context) {
    Json json{{"input", context.input},
              {"verdict", verdict_name(comparison.verdict())},
              {"complete", is_complete(comparison)}};
    json["discrepancies"] = json["shared_errors"] = json["differing_places"] = Json::array();
    for (const ComparedError& error : comparison.errors) {
        if (error.differs()) {
            const Run& witness = comparison.runs[error.witness];
            Json discrepancy = reachability_json(comparison, error.rule, error);
            discrepancy["trace_under"] = witness.semantics;
            add_evidence(discrepancy, witness, *witness.finding(error.rule));
            json["discrepancies"].push_back(std::move(discrepancy));
        } else if (error.is_shared()) {
            json["shared_errors"].push_back(error.rule);
        }
    }
    for (const DifferingPlace& place : comparison.differing_places) {
        Json entry = reachability_json(comparison, place.rule, place);
        entry["place"] = place.place;
        entry["message"] = place.message;
        json["differing_places"].push_back(std::move(entry));
    }
    if (comparison.behaviour) {
        json["behaviour"] = inclusions_json(*comparison.behaviour);
        json["observation"] = inquiry_json(*comparison.behaviour, context);
    }
    for (const Run& run : comparison.runs) {
        json["results"][run.semantics] = run_json(run, context);
    }
    return json;
}

}  // namespace

std::string json_report(const Comparison& comparison, const ReportContext& context) {
    return finished(comparison_json(comparison, context), context);
}

std::string json_report(const ComparisonMatrix& matrix, const ReportContext& context) {
    Json json{{"verdict", verdict_name(matrix.verdict())},
              {"complete",
               std::ranges::all_of(matrix.entries, [](const auto& entry) { return is_complete(entry.comparison); })}};
    ReportContext row = context;
    for (const auto& [input, comparison] : matrix.entries) {
        row.input = input;
        json["comparisons"].push_back(comparison_json(comparison, row));
    }
    return finished(std::move(json), context);
}

std::string json_report(const NoVerdict& result, const ReportContext& context) {
    Json json{{"input", context.input}, {"complete", false}, {"stop_reason", stop_name(result.stop)}};
    if (result.command == "explore" || result.command == "check") {
        json = run_json({.exploration = {.stop = result.stop}}, context);
    }
    const Json own_fields{
        {"compare", {{"verdict", "unknown"}, {"discrepancies", Json::array()}, {"results", Json::object()}}},
        {"check", {{"holds", nullptr}, {"properties", Json::array()}}},
        {"equiv", {{"equivalent", nullptr}, {"results", Json::object()}}},
        {"reduce", {{"states", nullptr}, {"transitions", nullptr}}},
        {"ports", {{"verdict", "unknown"}}}};
    json.update(own_fields.value(result.command, Json::object()));
    return finished(json, {});
}

std::string json_report(const std::vector<Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& note : diagnostics) {
        list.push_back({{"file", note.file}, {"line", note.line}, {"column", note.column}, {"message", note.message}});
    }
    return finished({{"diagnostics", list}}, {});
}

std::string json_report_of_replay(const Run& run, const ReportContext& context) {
    Json json{{"input", context.input}, {"semantics", run.semantics}, {"replayed", true}};
    json["errors"] = errors_json(run);
    return finished(std::move(json), context);
}

std::string json_report_of_conversion(const std::vector<std::string>& warnings, const ReportContext& context) {
    return finished({{"input", context.input}, {"warnings", warnings}}, context);
}

std::string json_list(const std::string& key, const std::vector<JsonRecord>& records) {
    return finished({{key, records}}, {});
}

}  // namespace graft

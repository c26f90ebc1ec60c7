#include <array>

#include "report/json/json_parts.hpp"
#include "report/model/debug.hpp"

namespace graft {
namespace {

Json partial_match_json(const PartialMatch& match) {
    constexpr std::array statuses{"holds", "fails", "open"};
    Json clauses = Json::array();
    for (const CheckedClause& clause : match.clauses) {
        Json json{{"text", clause.text}, {"status", statuses.at(static_cast<std::size_t>(clause.status))}};
        if (!clause.reason.empty()) {
            json["reason"] = clause.reason;
        }
        for (const PartialMatch& part : clause.parts) {
            json["parts"].push_back(partial_match_json(part));
        }
        clauses.push_back(std::move(json));
    }
    return {{"bindings", bindings_json(match.bindings)}, {"clauses", std::move(clauses)}};
}

Json offers_json(const std::vector<Offer>& offers) {
    Json list = Json::array();
    for (const Offer& offer : offers) {
        list.push_back({{"number", offer.number},
                        {"action", offer.step.action},
                        {"label", offer.step.label},
                        {"can_finish", offer.can_finish}});
    }
    return list;
}

}  // namespace

std::string json_report(const Explanation& explanation, const ReportContext& context) {
    constexpr std::array causes{"none",       "no_match", "priority",    "control",
                                "unfinished", "removed",  "error_state", "not_stuck"};
    Json json{{"input", context.input},
              {"subject", explanation.subject},
              {"applies", explanation.cause == Explanation::Cause::none},
              {"cause", causes.at(static_cast<std::size_t>(explanation.cause))},
              {"message", explanation.verdict}};
    json["enabled"] = offers_json(explanation.offers);
    json["attempts"] = Json::array();
    for (const auto& [call, place, after, match] : explanation.attempts) {
        Json attempt{{"call", call}, {"file", place.file ? *place.file : ""}, {"line", place.line}};
        attempt["after"] = after;
        attempt.update(partial_match_json(match));
        json["attempts"].push_back(std::move(attempt));
    }
    return finished(std::move(json), context);
}

std::string json_report(const Simulation& simulation, const ReportContext& context) {
    Json json{{"input", context.input}, {"semantics", simulation.semantics}};
    if (simulation.seed) {
        json["seed"] = *simulation.seed;
    }
    const Walk& walk = simulation.session.walk();
    const std::vector<TraceLine> lines = simulation.session.lines();
    json["complete"] = simulation.outlook.has_value();
    json["initial"] = walk.trace.initial;
    json["trace"] = trace_json({.steps = walk.trace.steps, .lines = lines, .single_rules = &walk.single_rules});
    if (!simulation.outlook) {
        json["stop_reason"] = stop_name(simulation.stop);
        return finished(std::move(json), context);
    }
    const Outlook& outlook = *simulation.outlook;
    json["final"] = outlook.is_final;
    json["in_recipe"] = outlook.is_in_recipe;
    json["conditions"] = outlook.conditions;
    json["errors"] = Json::array();
    for (const auto& [rule, narration] : outlook.errors) {
        json["errors"].push_back(
            {{"rule", rule}, {"message", narration.explanation}, {"bindings", bindings_json(narration.bindings)}});
    }
    json["enabled"] = offers_json(outlook.offers);
    return finished(std::move(json), context);
}

}  // namespace graft

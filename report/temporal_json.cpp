#include <algorithm>
#include <array>

#include "report/json/json_parts.hpp"
#include "report/model/check.hpp"

namespace graft {
namespace {

constexpr std::array end_names{"cycle", "dead", "open"};

Json evidence_json(const temporal::Evidence& evidence) {
    const std::span steps(evidence.path.trace.steps);
    const std::size_t prefix = evidence.prefix_steps;
    return {{"initial", evidence.path.trace.initial},
            {"prefix", trace_json({steps.first(prefix), evidence.narration.lines})},
            {"cycle", trace_json({steps.subspan(prefix), evidence.narration.lines, prefix})},
            {"end", end_names.at(static_cast<std::size_t>(evidence.end))}};
}

Json outcome_json(const temporal::Outcome& outcome) {
    Json json{{"name", outcome.name},
              {"formula", outcome.text},
              {"logic", outcome.logic == temporal::Logic::ltl ? "ltl" : "ctl"},
              {"holds", outcome.holds ? Json(*outcome.holds) : Json()},
              {"product_states", outcome.product_states}};
    if (outcome.evidence) {
        json[evidence_key(outcome.logic)] = evidence_json(*outcome.evidence);
    }
    return json;
}

}  // namespace

std::string json_report(const temporal::Check& check, const ReportContext& context) {
    const Verdict verdict = check.verdict();
    Json json{{"holds", verdict == Verdict::unknown ? Json() : Json(verdict == Verdict::clean)}};
    json["properties"] = Json::array();
    for (const temporal::Outcome& outcome : check.outcomes) {
        json["properties"].push_back(outcome_json(outcome));
        if (outcome.evidence && outcome.holds == (verdict == Verdict::clean)) {
            json.emplace(evidence_key(outcome.logic), evidence_json(*outcome.evidence));
        }
    }
    json["fairness"] = {{"weak", check.fairness.weak},
                        {"strong", check.fairness.strong},
                        {"weak_processes", check.fairness.weak_processes},
                        {"strong_processes", check.fairness.strong_processes}};
    if (check.is_replay) {
        json["replayed"] = true;
        return finished(std::move(json), context);
    }
    json["ended_by_error"] = check.ended_by_error;
    json["fine_steps"] = check.has_fine_steps;
    json.update(run_json(check.run, context));
    return finished(std::move(json), context);
}

}  // namespace graft

#include <algorithm>
#include <array>
#include <fstream>

#include "graft/report/json_parts.hpp"
#include "graft/report/temporal.hpp"

namespace graft {
namespace {

constexpr std::array end_names{"cycle", "dead", "open"};

const char* evidence_key(temporal::Logic logic) {
    return logic == temporal::Logic::ltl ? "counterexample" : "witness";
}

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

temporal::Evidence read_evidence(const Json& json) {
    temporal::Evidence evidence{.prefix_steps = json.at("prefix").size()};
    json.at("initial").get_to(evidence.path.trace.initial);
    for (const char* part : {"prefix", "cycle"}) {
        for (const Json& step : json.at(part)) {
            evidence.path.trace.steps.push_back(reported_step(step));
        }
    }
    using End = temporal::Evidence::End;
    evidence.end = !json.at("cycle").empty() ? End::cycle : json.at("end") == "dead" ? End::dead : End::open;
    return evidence;
}

temporal::Outcome read_outcome(const Json& json) {
    temporal::Outcome outcome{json.at("name").get<std::string>(), json.at("formula").get<std::string>(),
                              json.at("logic") == "ltl" ? temporal::Logic::ltl : temporal::Logic::ctl};
    if (json.contains(evidence_key(outcome.logic))) {
        outcome.holds = json.at("holds").get<bool>();
        outcome.evidence = read_evidence(json.at(evidence_key(outcome.logic)));
    }
    return outcome;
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

std::optional<temporal::Check> read_check(const std::filesystem::path& report) {
    const Json json = Json::parse(std::ifstream(report), nullptr, false);
    if (!json.contains("properties")) {
        return {};
    }
    try {
        temporal::Check check{.run = {json.at("semantics").get<std::string>()}};
        json.at("fine_steps").get_to(check.has_fine_steps);
        const Json& fairness = json.at("fairness");
        fairness.at("weak").get_to(check.fairness.weak);
        fairness.at("strong").get_to(check.fairness.strong);
        fairness.at("weak_processes").get_to(check.fairness.weak_processes);
        fairness.at("strong_processes").get_to(check.fairness.strong_processes);
        std::ranges::transform(json.at("properties"), std::back_inserter(check.outcomes), read_outcome);
        return check;
    } catch (const Json::exception& flaw) {
        throw InputError({std::make_shared<const std::string>(report.string())},
                         std::string("this is not a JSON report of check: ") + flaw.what());
    }
}

}  // namespace graft

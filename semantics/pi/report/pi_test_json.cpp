#include "report/json/json_parts.hpp"
#include "semantics/pi/report/pi_test.hpp"

namespace graft {
namespace {

Json strategy_json(const pi::Strategy& strategy) {
    Json json{{"substitution", Json::object()}, {"rounds", Json::array()}, {"complete", !strategy.is_cut}};
    for (const auto& [name, by] : strategy.substitution) {
        json["substitution"][name] = by;
    }
    for (const pi::Strategy::Round& round : strategy.rounds) {
        Json next = Json::array();
        for (const std::optional<std::size_t>& index : round.next) {
            next.push_back(index ? Json(*index) : Json());
        }
        json["rounds"].push_back({{"left", round.pair.left},
                                  {"right", round.pair.right},
                                  {"mover", round.mover.empty() ? Json() : Json(round.mover)},
                                  {"action", round.action},
                                  {"next", std::move(next)}});
    }
    return json;
}

Json relation_json(const pi::Relation& relation) {
    Json json{{"pairs", Json::array()}, {"complete", !relation.is_cut}};
    for (const pi::Pair& pair : relation.pairs) {
        json["pairs"].push_back({{"left", pair.left}, {"right", pair.right}});
    }
    return json;
}

}  // namespace

std::string json_report(const PiTest& test, const ReportContext& context) {
    Json results;
    Json details;
    bool is_complete = true;
    for (const pi::Answer& answer : test.result.answers) {
        results[answer.name] = answer.holds ? Json(*answer.holds) : Json();
        if (!test.alias.empty()) {
            results[test.alias] = Json(results[answer.name]);
        }
        is_complete &= answer.holds.has_value();
        Json& detail = details[answer.name];
        if (!answer.implied_by.empty()) {
            detail["implied_by"] = answer.implied_by;
            continue;
        }
        detail = {
            {"states", answer.states}, {"stop_reason", stop_name(answer.stop)}, {"cancelled", answer.took_shortcuts}};
        if (answer.strategy) {
            detail["strategy"] = strategy_json(*answer.strategy);
        }
        if (answer.relation) {
            detail["relation"] = relation_json(*answer.relation);
        }
    }
    Json json{{"results", std::move(results)}, {"complete", is_complete}, {"details", std::move(details)}};
    if (context.costs) {
        json["stats"] = {{"peak_bytes", context.costs->peak_bytes}};
    }
    return finished(std::move(json), context);
}

}  // namespace graft

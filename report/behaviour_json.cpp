#include "report/json.hpp"
#include "report/json/json_parts.hpp"

namespace graft {
namespace {

/// `null` if there is no verdict.
Json answer_json(bool is_known, bool answer) {
    return is_known ? Json(answer) : Json();
}

Json witness_json(const Witness& witness) {
    if (witness.kind == Witness::Kind::formula) {
        return {{"kind", "formula"}, {"formula", to_string(witness.formula)}};
    }
    Json json{{"kind", witness.kind == Witness::Kind::trace ? "trace" : "refusal"}, {"trace", witness.trace}};
    if (witness.kind == Witness::Kind::refusal) {
        json["refused"] = witness.refused;
    }
    return json;
}

}  // namespace

Json inquiry_json(const Inquiry& inquiry, const ReportContext& context) {
    Json json{{"under", name_of(inquiry.under)}, {"observed", inquiry.observed}, {"complete", inquiry.complete()}};
    StopReason stop = inquiry.stop;
    for (const Specimen& specimen : inquiry.specimens) {
        stop = stop == StopReason::complete ? specimen.stop : stop;
        json["inputs"].push_back({{"name", specimen.name},
                                  {"states", specimen.states},
                                  {"transitions", specimen.transitions},
                                  {"ended_by_error", specimen.ended_by_error},
                                  {"complete", specimen.stop == StopReason::complete}});
    }
    json["stop_reason"] = stop_name(stop);
    json["assumptions"] = inquiry.assumptions;
    json["warnings"] = inquiry.warnings;
    if (context.costs) {
        json["stats"] = {{"read_cpu_seconds", inquiry.read_cpu_seconds},
                         {"check_cpu_seconds", inquiry.check_cpu_seconds},
                         {"peak_bytes", context.costs->peak_bytes}};
    }
    return json;
}

Json inclusions_json(const BehaviourComparison& behaviour) {
    Json list = Json::array();
    for (const BehaviourComparison::Inclusion& inclusion : behaviour.inclusions) {
        Json json{{"left", behaviour.specimens[inclusion.left].name},
                  {"right", behaviour.specimens[inclusion.right].name},
                  {"included", answer_json(inclusion.is_known, !inclusion.witness)},
                  {"trace", nullptr}};
        if (inclusion.witness) {
            json.update(witness_json(*inclusion.witness));
        }
        list.push_back(std::move(json));
    }
    return list;
}

std::string json_report(const Reduction& reduction, const ReportContext& context) {
    Json json{{"states", nullptr}, {"transitions", nullptr}};
    if (reduction.complete()) {
        json = {{"states", reduction.states}, {"transitions", reduction.transitions}};
    }
    json.update(inquiry_json(reduction, context));
    return finished(std::move(json), context);
}

std::string json_report(const EquivalenceCheck& check, const ReportContext& context) {
    Json json;
    json[check.is_inclusion ? "included" : "equivalent"] = answer_json(check.complete(), !check.witness);
    if (check.witness) {
        json["witness"] = witness_json(*check.witness);
        json["witness"]["side"] = check.witness->side == Side::left ? "left" : "right";
    }
    json.update(inquiry_json(check, context));
    return finished(std::move(json), context);
}

}  // namespace graft

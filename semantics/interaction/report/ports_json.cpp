#include <array>

#include "report/json/json_parts.hpp"
#include "semantics/interaction/report/ports.hpp"

namespace graft {
namespace {

template <class Answer>
Json or_null(const std::optional<Answer>& answer) {
    return answer ? Json(*answer) : Json();
}

Json premise_json(const interaction::Premise& premise, std::size_t number) {
    constexpr std::array statuses{"holds", "fails", "unchecked", "obligations"};
    Json failures = Json::array();
    for (const interaction::Evidence& evidence : premise.failures) {
        failures.push_back({{"subject", evidence.subject},
                            {"reason", evidence.reason},
                            {"trace", evidence.trace},
                            {"details", evidence.details},
                            {"alike", evidence.alike}});
    }
    return {{"number", number},
            {"statement", premise.statement},
            {"failure_verdict", premise.verdict},
            {"status", statuses.at(static_cast<std::size_t>(premise.status()))},
            {"failures", std::move(failures)},
            {"unchecked", premise.unchecked},
            {"obligations", premise.obligations}};
}

Json pairs_json(const PortsResult& result) {
    Json pairs = Json::array();
    for (const interaction::Fit& fit : result.proof.fits) {
        const interaction::Link& link = result.proof.communication.links[pairs.size()];
        pairs.push_back({{"left", result.system.name(link.left)},
                         {"right", result.system.name(link.right)},
                         {"states", or_null(fit.states)},
                         {"deadlock", or_null(fit.has_deadlock)},
                         {"left_neutral", or_null(fit.left_is_neutral)},
                         {"right_neutral", or_null(fit.right_is_neutral)},
                         {"compatible", or_null(fit.are_compatible)}});
    }
    return pairs;
}

Json protocols_json(const PortsResult& result) {
    Json ports = Json::array();
    for (interaction::PortId id; id.component < result.system.components.size(); ++id.component) {
        const auto& protocols = result.proof.protocol_of[id.component];
        for (id.port = 0; id.port < protocols.size(); ++id.port) {
            const std::optional<interaction::Index> minimal = protocols[id.port];
            ports.push_back({{"port", result.system.name(id)},
                             {"derived", !result.system.port(id).protocol},
                             {"states", minimal ? Json(result.proof.protocols[*minimal].states.size()) : Json()}});
        }
    }
    return ports;
}

Json phases_json(const interaction::Proof& proof, const Costs& costs) {
    const auto phase = [](const interaction::PhaseCost& cost) -> Json {
        return {{"cpu_seconds", cost.seconds}, {"checks", cost.checks}};
    };
    return {{"load_seconds", costs.load_seconds},
            {"peak_bytes", costs.peak_bytes},
            {"graphs", phase(proof.graphs)},
            {"components", phase(proof.components)},
            {"pairs", phase(proof.pairs)}};
}

}  // namespace

std::string json_report(const PortsResult& result, const ReportContext& context) {
    const interaction::Proof& proof = result.proof;
    Json premises = Json::array();
    for (const interaction::Premise& premise : proof.premises) {
        premises.push_back(premise_json(premise, premises.size() + 1));
    }
    const StopReason stop = result.fallback ? result.fallback->exploration.stop : proof.stop;
    Json json{{"input", context.input},
              {"verdict", proof.verdict()},
              {"complete", stop == StopReason::complete},
              {"stop_reason", stop_name(proof.stop)}};
    json["premises"] = std::move(premises);
    json["component_graph_is_tree"] = proof.components_form_tree;
    json["warnings"] = result.warnings;
    if (result.fallback) {
        json["fallback"] = run_json(*result.fallback, context);
    }
    if (context.costs) {
        json["stats"] = phases_json(proof, *context.costs);
    }
    json["protocols"] = protocols_json(result);
    json["pairs"] = pairs_json(result);
    return finished(std::move(json), context);
}

}  // namespace graft

#include "semantics/interaction/report/ports.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "report/model/builder.hpp"

namespace graft {
namespace {

using interaction::Evidence;
using interaction::Premise;
using interaction::Proof;

/// The text shows this much of each list. JSON has all.
constexpr std::size_t most_failures_shown = 5;
constexpr std::size_t most_names_shown = 5;
constexpr std::size_t most_lines_shown = 24;
constexpr std::size_t most_pairs_shown = 10;

template <class Element>
std::span<const Element> first_few(const std::vector<Element>& elements, std::size_t most) {
    return std::span(elements).first(std::min(elements.size(), most));
}

void add_omission(ReportBuilder& report, std::size_t count, std::size_t most, std::string_view indent) {
    if (count > most) {
        report.say("{}... and {} more, which --json lists", indent, count - most);
    }
}

std::string some_names(const std::vector<std::string>& names) {
    return fmt::format(
        "{}{}", fmt::join(first_few(names, most_names_shown), "; "),
        names.size() > most_names_shown ? fmt::format("; and {} more", names.size() - most_names_shown) : "");
}

void add_some_lines(ReportBuilder& report, const std::vector<std::string>& lines, const std::string& indent) {
    for (const std::string& line : first_few(lines, most_lines_shown)) {
        report.say("{}{}", indent, boost::replace_all_copy(line, "\n", '\n' + indent));
    }
    add_omission(report, lines.size(), most_lines_shown, indent);
}

void add_failure(ReportBuilder& report, const Evidence& evidence) {
    report.say("  At {}. {}", evidence.subject, evidence.reason);
    if (!evidence.trace.empty()) {
        constexpr std::size_t most_steps_shown = 100;
        report.say("    after {}", fmt::join(first_few(evidence.trace, most_steps_shown), ", "));
        add_omission(report, evidence.trace.size(), most_steps_shown, "    ");
    }
    add_some_lines(report, evidence.details, "    ");
    if (!evidence.alike.empty()) {
        report.say("  Likewise at {}.", some_names(evidence.alike));
    }
}

Json failure_json(const Evidence& evidence) {
    return {{"subject", evidence.subject},
            {"reason", evidence.reason},
            {"trace", evidence.trace},
            {"details", evidence.details},
            {"alike", evidence.alike}};
}

Json add_premise(ReportBuilder& report, const Premise& premise, std::size_t number) {
    if (!premise.failures.empty()) {
        report.say("Premise {} fails ({}):", number, premise.verdict);
        for (const Evidence& evidence : first_few(premise.failures, most_failures_shown)) {
            add_failure(report, evidence);
        }
        add_omission(report, premise.failures.size(), most_failures_shown, "  ");
        report.blank_line();
    }
    if (!premise.unchecked.empty()) {
        report.say("Premise {} was not checked at {}.", number, some_names(premise.unchecked));
        report.blank_line();
    }
    if (!premise.obligations.empty()) {
        report.say("Obligations under premise {}:", number);
        add_some_lines(report, premise.obligations, "  ");
        report.blank_line();
    }
    return {{"number", number},
            {"statement", premise.statement},
            {"failure_verdict", premise.verdict},
            {"status", name_among(premise.status(), {"holds", "fails", "unchecked", "obligations"})},
            {"failures", list_of(premise.failures, failure_json)},
            {"unchecked", premise.unchecked},
            {"obligations", premise.obligations}};
}

Json add_premises(ReportBuilder& report, const Proof& proof) {
    Table table{.gap = 2};
    for (const Premise& premise : proof.premises) {
        table.rows.push_back({std::to_string(table.rows.size() + 1), std::string(premise.statement),
                              name_among(premise.status(), {"holds", "FAILS", "unchecked", "obligations"})});
    }
    report.add(std::move(table));
    report.blank_line();
    std::size_t number = 0;
    return list_of(proof.premises, [&](const Premise& premise) { return add_premise(report, premise, ++number); });
}

Json add_pairs(ReportBuilder& report, const PortsResult& result) {
    const auto yes_or_no = [](const std::optional<bool>& answer) { return !answer ? "?" : *answer ? "yes" : "no"; };
    const std::vector<interaction::Fit>& fits = result.proof.fits;
    Table table{{{"port A", "port B", "states", "A neutral for B", "B neutral for A", "compatible"}}};
    Json pairs = Json::array();
    for (const interaction::Fit& fit :
         first_few(fits, report.context.audience == Audience::people ? most_pairs_shown : SIZE_MAX)) {
        const interaction::Link& link = result.proof.communication.links[pairs.size()];
        const std::string left = result.system.name(link.left);
        const std::string right = result.system.name(link.right);
        if (pairs.size() < most_pairs_shown) {
            table.rows.push_back({left, right, fit.states ? std::to_string(*fit.states) : "?",
                                  yes_or_no(fit.left_is_neutral), yes_or_no(fit.right_is_neutral),
                                  yes_or_no(fit.are_compatible)});
        }
        pairs.push_back({{"left", left},
                         {"right", right},
                         {"states", or_null(fit.states)},
                         {"deadlock", or_null(fit.has_deadlock)},
                         {"left_neutral", or_null(fit.left_is_neutral)},
                         {"right_neutral", or_null(fit.right_is_neutral)},
                         {"compatible", or_null(fit.are_compatible)}});
    }
    if (!fits.empty()) {
        report.add(std::move(table));
        add_omission(report, fits.size(), most_pairs_shown, "");
        report.blank_line();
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

void add_size(ReportBuilder& report, const interaction::System& system) {
    std::size_t ports = 0;
    std::size_t derived = 0;
    for (const interaction::Component& component : system.components) {
        ports += component.ports.size();
        derived += std::ranges::count_if(component.ports, [](const interaction::Port& port) { return !port.protocol; });
    }
    report.say("{}, {}{}, {}", phrases::counted(system.components.size(), "component"), phrases::counted(ports, "port"),
               derived == 0 ? "" : fmt::format(" ({} derived)", phrases::counted(derived, "protocol")),
               phrases::counted(system.interactions.size(), "interaction"));
    report.blank_line();
}

Json add_phase_costs(ReportBuilder& report, const Proof& proof, const Costs& costs) {
    Json json{{"load_seconds", costs.load_seconds}, {"peak_bytes", costs.peak_bytes}};
    Table table{{{"phase", "CPU seconds", "different checks"}}, 2};
    for (const auto& [name, cost] :
         {std::pair("graphs", proof.graphs), {"components", proof.components}, {"pairs", proof.pairs}}) {
        table.rows.push_back({name, fmt::format("{:.3f}", cost.seconds), std::to_string(cost.checks)});
        json[name] = {{"cpu_seconds", cost.seconds}, {"checks", cost.checks}};
    }
    report.say("Statistics:\n  loading took {:.3f} s, and the peak memory was {}", costs.load_seconds,
               size_text(costs.peak_bytes));
    report.add(std::move(table));
    report.blank_line();
    return json;
}

std::string verdict_of_proof(const PortsResult& result, const Limits& limits) {
    const Proof& proof = result.proof;
    if (proof.is_proved()) {
        return "Proved: the system has no deadlock.";
    }
    if (proof.verdict() == "open-obligations") {
        return "Not proved yet: the system has no deadlock if its grey boxes meet these obligations.";
    }
    if (proof.verdict() == "unknown") {
        return fmt::format("No verdict. A check stopped {}.", why_stopped(proof.stop, limits));
    }
    const bool can_explore = std::ranges::none_of(result.system.components, &interaction::Component::is_grey_box);
    return fmt::format("Not proved: {}. A failed premise is not a deadlock{}.", proof.verdict(),
                       can_explore && !result.fallback ? "; --fallback searches for one" : "");
}

}  // namespace

Report report_of(const PortsResult& result, const ReportContext& context) {
    ReportBuilder report(context);
    const Proof& proof = result.proof;
    const StopReason stop = result.fallback ? result.fallback->exploration.stop : proof.stop;
    add_size(report, result.system);
    Json pairs = add_pairs(report, result);
    Json json{{"input", context.input},
              {"verdict", proof.verdict()},
              {"complete", stop == StopReason::complete},
              {"stop_reason", stop_name(proof.stop)},
              {"premises", add_premises(report, proof)},
              {"component_graph_is_tree", proof.components_form_tree},
              {"warnings", result.warnings}};
    json.get_ref<Json::object_t&>().reserve(2 * json.size());  // Growing an object would copy the long lists in it.
    if (context.costs) {
        json["stats"] = add_phase_costs(report, proof, *context.costs);
    }
    report.say("{}", verdict_of_proof(result, context.limits));
    report.add(Note::Kind::warning, result.warnings);
    if (result.fallback) {
        report.blank_line();
        report.say("The global behaviour:");
        json["fallback"] = add_run(report, *result.fallback);
    }
    json["protocols"] = context.audience == Audience::people ? Json() : protocols_json(result);
    json["pairs"] = std::move(pairs);
    return report.finish(result.verdict(), std::move(json));
}

}  // namespace graft

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"
#include "semantics/interaction/report/ports.hpp"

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

std::string and_more(std::size_t count, std::size_t most, std::string_view indent) {
    return count > most ? fmt::format("{}... and {} more, which --json lists\n", indent, count - most) : "";
}

std::string some_names(const std::vector<std::string>& names) {
    return fmt::format(
        "{}{}", fmt::join(first_few(names, most_names_shown), "; "),
        names.size() > most_names_shown ? fmt::format("; and {} more", names.size() - most_names_shown) : "");
}

std::string some_lines(const std::vector<std::string>& lines, const std::string& indent) {
    std::string text;
    for (const std::string& line : first_few(lines, most_lines_shown)) {
        text += indent;
        for (const char letter : line) {
            text += letter == '\n' ? '\n' + indent : std::string(1, letter);
        }
        text += '\n';
    }
    return text + and_more(lines.size(), most_lines_shown, indent);
}

std::string evidence_text(const Evidence& evidence) {
    std::string text = fmt::format("  At {}. {}\n", evidence.subject, evidence.reason);
    if (!evidence.trace.empty()) {
        constexpr std::size_t most_steps_shown = 100;
        text += fmt::format("    after {}\n{}", fmt::join(first_few(evidence.trace, most_steps_shown), ", "),
                            and_more(evidence.trace.size(), most_steps_shown, "    "));
    }
    text += some_lines(evidence.details, "    ");
    return evidence.alike.empty() ? text : text + fmt::format("  Likewise at {}.\n", some_names(evidence.alike));
}

std::string premise_text(const Premise& premise, std::size_t number) {
    std::string text;
    if (!premise.failures.empty()) {
        text += fmt::format("Premise {} fails ({}):\n", number, premise.verdict);
        for (const Evidence& evidence : first_few(premise.failures, most_failures_shown)) {
            text += evidence_text(evidence);
        }
        text += and_more(premise.failures.size(), most_failures_shown, "  ") + '\n';
    }
    if (!premise.unchecked.empty()) {
        text += fmt::format("Premise {} was not checked at {}.\n\n", number, some_names(premise.unchecked));
    }
    if (!premise.obligations.empty()) {
        text += fmt::format("Obligations under premise {}:\n{}\n", number, some_lines(premise.obligations, "  "));
    }
    return text;
}

std::string premises_text(const Proof& proof) {
    constexpr std::array statuses{"holds", "FAILS", "unchecked", "obligations"};
    std::vector<Row> rows;
    std::string details;
    for (const Premise& premise : proof.premises) {
        rows.push_back({std::to_string(rows.size() + 1), std::string(premise.statement),
                        statuses.at(static_cast<std::size_t>(premise.status()))});
        details += premise_text(premise, rows.size());
    }
    return aligned(rows, "", 2) + '\n' + details;
}

std::string yes_or_no(const std::optional<bool>& answer) {
    if (!answer) {
        return "?";
    }
    return *answer ? "yes" : "no";
}

std::string fits_text(const PortsResult& result) {
    const std::vector<interaction::Fit>& fits = result.proof.fits;
    if (fits.empty()) {
        return {};
    }
    std::vector<Row> rows{{"port A", "port B", "states", "A neutral for B", "B neutral for A", "compatible"}};
    for (const interaction::Fit& fit : first_few(fits, most_pairs_shown)) {
        const interaction::Link& link = result.proof.communication.links[rows.size() - 1];
        rows.push_back({result.system.name(link.left), result.system.name(link.right),
                        fit.states ? std::to_string(*fit.states) : "?", yes_or_no(fit.left_is_neutral),
                        yes_or_no(fit.right_is_neutral), yes_or_no(fit.are_compatible)});
    }
    return aligned(rows) + and_more(fits.size(), most_pairs_shown, "") + '\n';
}

std::string size_of_system(const interaction::System& system) {
    std::size_t ports = 0;
    std::size_t derived = 0;
    for (const interaction::Component& component : system.components) {
        ports += component.ports.size();
        derived += std::ranges::count_if(component.ports, [](const interaction::Port& port) { return !port.protocol; });
    }
    return fmt::format("{}, {}{}, {}\n\n", phrases::counted(system.components.size(), "component"),
                       phrases::counted(ports, "port"),
                       derived == 0 ? "" : fmt::format(" ({} derived)", phrases::counted(derived, "protocol")),
                       phrases::counted(system.interactions.size(), "interaction"));
}

std::string phase_costs(const Proof& proof, const Costs& costs) {
    const auto row = [](const char* name, const interaction::PhaseCost& cost) -> Row {
        return {name, fmt::format("{:.3f}", cost.seconds), std::to_string(cost.checks)};
    };
    const std::vector<Row> rows{{"phase", "CPU seconds", "different checks"},
                                row("graphs", proof.graphs),
                                row("components", proof.components),
                                row("pairs", proof.pairs)};
    return fmt::format("Statistics:\n  loading took {:.3f} s, and the peak memory was {}\n{}\n", costs.load_seconds,
                       size_text(costs.peak_bytes), aligned(rows, "  "));
}

std::string verdict_of_proof(const PortsResult& result, const Limits& limits) {
    const Proof& proof = result.proof;
    if (proof.is_proved()) {
        return "Proved: the system has no deadlock.\n";
    }
    if (proof.verdict() == "open-obligations") {
        return "Not proved yet: the system has no deadlock if its grey boxes meet these obligations.\n";
    }
    if (proof.verdict() == "unknown") {
        return fmt::format("No verdict. A check stopped {}.\n", why_stopped(proof.stop, limits));
    }
    const bool can_explore = std::ranges::none_of(result.system.components, &interaction::Component::is_grey_box);
    return fmt::format("Not proved: {}. A failed premise is not a deadlock{}.\n", proof.verdict(),
                       can_explore && !result.fallback ? "; --fallback searches for one" : "");
}

}  // namespace

std::string text_report(const PortsResult& result, const ReportContext& context) {
    std::string text = size_of_system(result.system) + fits_text(result) + premises_text(result.proof);
    if (context.costs) {
        text += phase_costs(result.proof, *context.costs);
    }
    text += verdict_of_proof(result, context.limits) + phrases::notes("Warning:", result.warnings);
    if (result.fallback) {
        return text + "\nThe global behaviour:\n" + text_report(*result.fallback, context);
    }
    return text + phrases::notes("Wrote", context.written);
}

}  // namespace graft

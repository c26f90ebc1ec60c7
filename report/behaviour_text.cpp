#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"

namespace graft {
namespace {

constexpr std::size_t most_formula_lines = 100;

const char* relation_text(Equivalence under) {
    constexpr std::array texts{"strong bisimilarity",
                               "branching bisimilarity",
                               "divergence-preserving branching bisimilarity",
                               "weak bisimilarity",
                               "traces",
                               "weak traces",
                               "stable failures"};
    return texts.at(static_cast<std::size_t>(under));
}

std::vector<Row> specimen_rows(const Inquiry& inquiry) {
    std::vector<Row> rows{{"", "states", "transitions"}};
    for (const Specimen& specimen : inquiry.specimens) {
        const char* at_least = specimen.stop == StopReason::complete ? "" : "+";
        rows.push_back({specimen.name, std::to_string(specimen.states) + at_least,
                        std::to_string(specimen.transitions) + at_least});
    }
    return rows;
}

/// Says what the operators in use mean.
std::string legend(const ModalFormula& formula, const std::string& text) {
    using Kind = ModalFormula::Kind;
    std::vector<Row> rows;
    const auto explain = [&](Kind kind, const char* sign, const char* form, const char* meaning) {
        const auto is_of_kind = [&](const ModalFormula::Part& part) { return part.kind == kind; };
        if (text.find(sign) != std::string::npos && std::ranges::any_of(formula.parts, is_of_kind)) {
            rows.push_back({form, meaning});
        }
    };
    explain(Kind::step, "<", "<a>F", "a step a leads to a state where F holds");
    explain(Kind::weak_step, "<<", "<<a>>F", "silent steps, a (unless it is tau) and silent steps lead to F");
    explain(Kind::until, "until", "F until <a>G", "silent steps within F, and then a (or nothing, for tau), lead to G");
    explain(Kind::diverges, "diverges", "diverges F", "silent steps can go on for ever within F");
    return rows.empty() ? "" : "where\n" + aligned(rows, "  ");
}

std::string formula_lines(const ModalFormula& formula) {
    const std::string text = to_string(formula);
    std::string lines = "  ";
    std::size_t count = 0;
    for (const char byte : text) {
        if (byte == '\n' && ++count == most_formula_lines) {
            lines += "\n  ... and more, which --json includes";
            break;
        }
        lines += byte == '\n' ? "\n  " : std::string(1, byte);
    }
    return lines + '\n' + legend(formula, text);
}

std::string witness_text(const Witness& witness, const std::string& left, const std::string& right) {
    const std::string& one = witness.side == Side::left ? left : right;
    const std::string& other = witness.side == Side::left ? right : left;
    if (witness.kind == Witness::Kind::formula) {
        return fmt::format("{} satisfies this formula, and {} does not:\n{}", one, other,
                           formula_lines(witness.formula));
    }
    if (witness.trace.empty()) {
        return to_string(witness, left, right) + ".\n";
    }
    Narration steps;
    for (const std::string& label : witness.trace) {
        steps.lines.push_back({.step = steps.lines.size() + 1, .what = label});
    }
    if (witness.kind == Witness::Kind::trace) {
        return fmt::format("A shortest trace that {} has and {} lacks:\n{}", one, other, phrases::trace(steps));
    }
    return fmt::format("After this shortest trace, {} can {}, and {} cannot:\n{}", one, refusal_text(witness), other,
                       phrases::trace(steps));
}

std::string why_check_stopped(const Inquiry& inquiry, const Limits& limits) {
    if (inquiry.stop == StopReason::complete) {
        return "";
    }
    return fmt::format("The check of {} stopped {}.\n", relation_text(inquiry.under),
                       why_stopped(inquiry.stop, limits));
}

std::string no_verdict(const Inquiry& inquiry, const Limits& limits) {
    std::string text = "No verdict.\n";
    for (const Specimen& specimen : inquiry.specimens) {
        if (specimen.stop != StopReason::complete) {
            text += fmt::format("The search of {} stopped {}.\n", specimen.name, why_stopped(specimen.stop, limits));
        }
    }
    return text + why_check_stopped(inquiry, limits);
}

std::string dead_ends(const Inquiry& inquiry) {
    std::string text;
    for (const Specimen& specimen : inquiry.specimens) {
        if (specimen.ended_by_error > 0) {
            text += fmt::format("In {}, an error rule ends the run in {}; such a state counts as dead.\n",
                                specimen.name, phrases::counted(specimen.ended_by_error, "state"));
        }
    }
    return text;
}

std::string closing_notes(const Inquiry& inquiry, const ReportContext& context) {
    std::string text = dead_ends(inquiry);
    if (context.costs) {
        text += fmt::format("Statistics: {:.3f} CPU seconds to read or explore, {:.3f} to check; peak memory {}\n",
                            inquiry.read_cpu_seconds, inquiry.check_cpu_seconds, size_text(context.costs->peak_bytes));
    }
    return text + phrases::notes("Assumed:", inquiry.assumptions) + phrases::notes("Warning:", inquiry.warnings) +
           phrases::notes("Wrote", context.written);
}

}  // namespace

std::string text_report(const Reduction& reduction, const ReportContext& context) {
    std::vector<Row> rows = specimen_rows(reduction);
    if (reduction.complete()) {
        rows.push_back({fmt::format("under {}", relation_text(reduction.under)), std::to_string(reduction.states),
                        std::to_string(reduction.transitions)});
    }
    const std::string notes =
        (reduction.complete() ? "" : no_verdict(reduction, context.limits)) + closing_notes(reduction, context);
    return aligned(rows) + (notes.empty() ? "" : '\n' + notes);
}

std::string text_report(const EquivalenceCheck& check, const ReportContext& context) {
    const std::string& left = check.specimens[0].name;
    const std::string& right = check.specimens[1].name;
    const char* relation = relation_text(check.under);
    std::string text = aligned(specimen_rows(check)) + '\n';
    if (!check.complete()) {
        text += no_verdict(check, context.limits);
    } else if (check.witness) {
        text += fmt::format("Not {} under {}. {}", check.is_inclusion ? "included" : "equivalent", relation,
                            witness_text(*check.witness, left, right));
    } else if (check.is_inclusion) {
        text += fmt::format("Included: {} has all the {} of {}.\n", right, relation, left);
    } else {
        text += fmt::format("Equivalent under {}.\n", relation);
    }
    return text + closing_notes(check, context);
}

std::string text_section(const BehaviourComparison& behaviour, const Limits& limits) {
    std::string text = fmt::format("\nBehaviour, as {} of {}:\n", relation_text(behaviour.under), behaviour.observed);
    if (behaviour.sees_nothing) {
        return text + "Nothing is observed under any semantics (see --observe, --hide and --show).\n";
    }
    for (const BehaviourComparison::Inclusion& inclusion : behaviour.inclusions) {
        const std::string& left = behaviour.specimens[inclusion.left].name;
        const std::string& right = behaviour.specimens[inclusion.right].name;
        if (inclusion.witness) {
            text += "Discrepancy. " + witness_text(*inclusion.witness, left, right);
        } else if (inclusion.is_known) {
            text += fmt::format("All that {} allows, {} allows too.\n", left, right);
        } else {
            text += fmt::format("It is unknown whether {} allows all that {} does.\n", right, left);
        }
    }
    return text + why_check_stopped(behaviour, limits) + dead_ends(behaviour) +
           phrases::notes("Warning:", behaviour.warnings);
}

}  // namespace graft

// The reports of equivalence checks and reductions, and the part of a comparison that is about behaviour.

#include <algorithm>

#include "report/model/builder.hpp"

namespace graft {
namespace {

constexpr std::size_t most_formula_lines = 100;

const char* relation_text(Equivalence under) {
    return name_among(under,
                      {"strong bisimilarity", "branching bisimilarity", "divergence-preserving branching bisimilarity",
                       "weak bisimilarity", "traces", "weak traces", "stable failures"});
}

Table input_table(const Inquiry& inquiry) {
    Table table{{{"", "states", "transitions"}}};
    for (const InputSummary& input : inquiry.inputs) {
        const bool is_complete = input.stop == StopReason::complete;
        table.rows.push_back({input.name, phrases::at_least(input.states, is_complete),
                              phrases::at_least(input.transitions, is_complete)});
    }
    return table;
}

/// The formula, and what the operators in it mean.
void add_formula(ReportBuilder& report, const ModalFormula& formula) {
    const std::string text = to_string(formula);
    std::string lines;
    std::size_t count = 0;
    for (const char byte : text) {
        if (byte == '\n' && ++count == most_formula_lines) {
            lines += "\n  ... and more, which --json includes";
            break;
        }
        lines += byte == '\n' ? "\n  " : std::string(1, byte);
    }
    report.say("  {}", lines);

    using Kind = ModalFormula::Kind;
    Table legend{.indent = 2};
    const auto explain = [&](Kind kind, const char* sign, const char* form, const char* meaning) {
        if (text.find(sign) != std::string::npos &&
            std::ranges::count(formula.parts, kind, &ModalFormula::Part::kind) > 0) {
            legend.rows.push_back({form, meaning});
        }
    };
    explain(Kind::step, "<", "<a>F", "a step a leads to a state where F holds");
    explain(Kind::weak_step, "<<", "<<a>>F", "silent steps, a (unless it is tau) and silent steps lead to F");
    explain(Kind::until, "until", "F until <a>G", "silent steps within F, and then a (or nothing, for tau), lead to G");
    explain(Kind::diverges, "diverges", "diverges F", "silent steps can go on for ever within F");
    if (!legend.rows.empty()) {
        report.say("where");
        report.add(std::move(legend));
    }
}

/// `announcement` starts its first line.
void add_witness(ReportBuilder& report, const std::string& announcement, const Witness& witness,
                 const std::string& left, const std::string& right) {
    const std::string& one = witness.side == Side::left ? left : right;
    const std::string& other = witness.side == Side::left ? right : left;
    if (witness.kind == Witness::Kind::formula) {
        report.say("{} {} satisfies this formula, and {} does not:", announcement, one, other);
        return add_formula(report, witness.formula);
    }
    if (witness.trace.empty()) {
        report.say("{} {}.", announcement, to_string(witness, left, right));
    } else if (witness.kind == Witness::Kind::trace) {
        report.say("{} A shortest trace that {} has and {} lacks:", announcement, one, other);
    } else {
        report.say("{} After this shortest trace, {} can {}, and {} cannot:", announcement, one, refusal_text(witness),
                   other);
    }
    Narration steps;
    for (const std::string& label : witness.trace) {
        steps.lines.push_back({.step = steps.lines.size() + 1, .what = label});
    }
    report.add(steps);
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

/// Why the check itself stopped, if it did, and the states that count as dead.
void add_caveats(ReportBuilder& report, const Inquiry& inquiry) {
    if (inquiry.stop != StopReason::complete) {
        report.say("The check of {} stopped {}.", relation_text(inquiry.under),
                   why_stopped(inquiry.stop, report.context.limits));
    }
    for (const InputSummary& input : inquiry.inputs) {
        if (input.ended_by_error > 0) {
            report.say("In {}, an error rule ends the run in {}; such a state counts as dead.", input.name,
                       phrases::counted(input.ended_by_error, "state"));
        }
    }
}

Json inquiry_fields(const Inquiry& inquiry, const ReportContext& context) {
    Json json{{"under", name_of(inquiry.under)}, {"observed", inquiry.observed}, {"complete", inquiry.complete()}};
    StopReason stop = inquiry.stop;
    for (const InputSummary& input : inquiry.inputs) {
        stop = stop == StopReason::complete ? input.stop : stop;
        json["inputs"].push_back({{"name", input.name},
                                  {"states", input.states},
                                  {"transitions", input.transitions},
                                  {"ended_by_error", input.ended_by_error},
                                  {"complete", input.stop == StopReason::complete}});
    }
    json["stop_reason"] = stop_name(stop);
    set_assumptions(json, inquiry.assumptions);
    json["warnings"] = inquiry.warnings;
    if (context.costs) {
        json["stats"] = {{"read_cpu_seconds", inquiry.read_cpu_seconds},
                         {"check_cpu_seconds", inquiry.check_cpu_seconds},
                         {"peak_bytes", context.costs->peak_bytes}};
    }
    return json;
}

/// Adds all that follows the answer, whose fields are `answer`.
Report finish_inquiry(ReportBuilder& report, const Inquiry& inquiry, Verdict verdict, Json answer) {
    if (!inquiry.complete()) {
        report.say("No verdict.");
    }
    for (const InputSummary& input : inquiry.inputs) {
        if (input.stop != StopReason::complete) {
            report.say("The search of {} stopped {}.", input.name, why_stopped(input.stop, report.context.limits));
        }
    }
    add_caveats(report, inquiry);
    if (const std::optional<Costs>& costs = report.context.costs) {
        report.say("Statistics: {:.3f} CPU seconds to read or explore, {:.3f} to check; peak memory {}",
                   inquiry.read_cpu_seconds, inquiry.check_cpu_seconds, size_text(costs->peak_bytes));
    }
    report.add(Note::Kind::assumption, texts_of(inquiry.assumptions));
    report.add(Note::Kind::warning, inquiry.warnings);
    answer.update(inquiry_fields(inquiry, report.context));
    return report.finish(verdict, std::move(answer));
}

}  // namespace

Report report_of(const Reduction& reduction, const ReportContext& context) {
    ReportBuilder report(context);
    Table table = input_table(reduction);
    Json answer{{"states", nullptr}, {"transitions", nullptr}};
    if (reduction.complete()) {
        answer = {{"states", reduction.states}, {"transitions", reduction.transitions}};
        table.rows.push_back({fmt::format("under {}", relation_text(reduction.under)), std::to_string(reduction.states),
                              std::to_string(reduction.transitions)});
    }
    report.add(std::move(table));
    report.blank_line();
    return finish_inquiry(report, reduction, reduction.verdict(), std::move(answer));
}

Report report_of(const EquivalenceCheck& check, const ReportContext& context) {
    ReportBuilder report(context);
    const std::string& left = check.inputs[0].name;
    const std::string& right = check.inputs[1].name;
    const char* relation = relation_text(check.under);
    const char* question = check.is_inclusion ? "included" : "equivalent";
    Json answer{{question, check.complete() ? Json(!check.witness) : Json()}};
    report.add(input_table(check));
    report.blank_line();
    if (check.witness) {
        add_witness(report, fmt::format("Not {} under {}.", question, relation), *check.witness, left, right);
        answer["witness"] = witness_json(*check.witness);
        answer["witness"]["side"] = check.witness->side == Side::left ? "left" : "right";
    } else if (check.complete() && check.is_inclusion) {
        report.say("Included: {} has all the {} of {}.", right, relation, left);
    } else if (check.complete()) {
        report.say("Equivalent under {}.", relation);
    }
    return finish_inquiry(report, check, check.verdict(), std::move(answer));
}

void add_behaviour(ReportBuilder& report, const BehaviourComparison& behaviour) {
    report.say("Behaviour, as {} of {}:", relation_text(behaviour.under), behaviour.observed);
    if (behaviour.sees_nothing) {
        return report.say("Nothing is observed under any semantics (see --observe, --hide and --show).");
    }
    for (const BehaviourComparison::Inclusion& inclusion : behaviour.inclusions) {
        const std::string& left = behaviour.inputs[inclusion.left].name;
        const std::string& right = behaviour.inputs[inclusion.right].name;
        if (inclusion.witness) {
            add_witness(report, "Discrepancy.", *inclusion.witness, left, right);
        } else if (inclusion.is_known) {
            report.say("All that {} allows, {} allows too.", left, right);
        } else {
            report.say("It is unknown whether {} allows all that {} does.", right, left);
        }
    }
    add_caveats(report, behaviour);
    report.add(Note::Kind::warning, behaviour.warnings);
}

Json behaviour_fields(const BehaviourComparison& behaviour, const ReportContext& context) {
    const auto inclusion_json = [&](const BehaviourComparison::Inclusion& inclusion) {
        Json json{{"left", behaviour.inputs[inclusion.left].name},
                  {"right", behaviour.inputs[inclusion.right].name},
                  {"included", inclusion.is_known ? Json(!inclusion.witness) : Json()},
                  {"trace", nullptr}};
        json.update(inclusion.witness ? witness_json(*inclusion.witness) : Json::object());
        return json;
    };
    return {{"behaviour", list_of(behaviour.inclusions, inclusion_json)},
            {"observation", inquiry_fields(behaviour, context)}};
}

}  // namespace graft

#include "report/model/check.hpp"

#include <algorithm>

#include "report/model/builder.hpp"

namespace graft {
namespace {

Json add_evidence(ReportBuilder& report, const temporal::Evidence& evidence, std::string_view title) {
    using End = temporal::Evidence::End;
    const std::span steps(evidence.path.trace.steps);
    const std::vector<TraceLine>& lines = evidence.narration.lines;
    const std::size_t prefix_steps = evidence.prefix_steps;
    std::vector<const TraceLine*> prefix;
    std::vector<const TraceLine*> cycle;
    for (const TraceLine& line : lines) {
        (line.step <= prefix_steps ? prefix : cycle).push_back(&line);
    }
    if (prefix.empty()) {
        report.say("{}{}", title, evidence.end == End::cycle ? ", which repeats for ever:" : ": the initial state.");
    } else {
        report.say("{}:", title);
        report.add_steps(prefix);
    }
    if (evidence.end == End::cycle) {
        if (!prefix.empty()) {
            report.say("Then, for ever:");
        }
        cycle.empty() ? report.say("  {}", phrases::counted(steps.size() - prefix_steps, "silent step"))
                      : report.add_steps(cycle);
    } else if (evidence.end == End::dead) {
        report.say("No step is possible there, so that state repeats for ever.");
    }
    report.add(Narration{.explanation = evidence.narration.explanation});
    return {{"initial", evidence.path.trace.initial},
            {"prefix", report.trace_field({steps.first(prefix_steps), lines})},
            {"cycle", report.trace_field({steps.subspan(prefix_steps), lines, prefix_steps})},
            {"end", name_among(evidence.end, {"cycle", "dead", "open"})}};
}

Json add_outcome(ReportBuilder& report, const temporal::Outcome& outcome) {
    const char* const verdict = !outcome.holds ? "No verdict" : *outcome.holds ? "Holds" : "Violated";
    report.say("{}: {}{}{}", verdict, outcome.name, outcome.name.empty() || outcome.text.empty() ? "" : ": ",
               outcome.text);
    Json json{{"name", outcome.name},
              {"formula", outcome.text},
              {"logic", outcome.logic == temporal::Logic::ltl ? "ltl" : "ctl"},
              {"holds", or_null(outcome.holds)},
              {"product_states", outcome.product_states}};
    if (outcome.evidence) {
        json[evidence_key(outcome.logic)] =
            add_evidence(report, *outcome.evidence, outcome.holds == true ? "Witness" : "Counterexample");
    }
    return json;
}

void add_counts(ReportBuilder& report, const temporal::Check& check) {
    const Exploration& exploration = check.run.exploration;
    Table counts{
        {{"states", std::to_string(exploration.states)}, {"transitions", std::to_string(exploration.transitions)}}};
    if (exploration.open_states != 0) {
        counts.rows.push_back({"unexplored states", std::to_string(exploration.open_states)});
    }
    if (report.context.costs) {
        std::uint64_t product_states = 0;
        for (const temporal::Outcome& outcome : check.outcomes) {
            product_states += outcome.product_states;
        }
        counts.rows.push_back({"product states", std::to_string(product_states)});
    }
    report.add(std::move(counts));
    report.blank_line();
    if (report.context.costs) {
        report.say("Statistics:");
        add_statistics(report, exploration);
    }
}

void add_fairness(ReportBuilder& report, std::string_view strength, std::vector<std::string> actions,
                  bool to_processes) {
    if (to_processes) {
        actions.emplace_back("each process");
    }
    if (!actions.empty()) {
        report.add(Note::Kind::assumption, {fmt::format("{} fairness to {}", strength, phrases::listed(actions))});
    }
}

void add_caveats(ReportBuilder& report, const temporal::Check& check) {
    const Exploration& exploration = check.run.exploration;
    if (std::ranges::any_of(check.outcomes, [](const temporal::Outcome& outcome) { return !outcome.holds; })) {
        report.say("The search stopped {}.", why_stopped(exploration.stop, report.context.limits));
    }
    if (check.ended_by_error != 0) {
        std::vector<std::string> errors;
        std::ranges::transform(exploration.errors, std::back_inserter(errors), &Finding::rule);
        report.say("Note: an error ends {}, which {} as dead. graft explore shows the way to {}.",
                   phrases::counted(check.ended_by_error, "state"), check.ended_by_error == 1 ? "counts" : "count",
                   phrases::listed(errors));
    }
    add_fairness(report, "weak", check.fairness.weak, check.fairness.weak_processes);
    add_fairness(report, "strong", check.fairness.strong, check.fairness.strong_processes);
    add_remarks(report, check.run);
}

}  // namespace

Report report_of(const temporal::Check& check, const ReportContext& context) {
    ReportBuilder report(context);
    check.is_replay ? report.say("Replayed.") : add_counts(report, check);
    const Verdict verdict = check.verdict();
    Json json{{"holds", verdict == Verdict::unknown ? Json() : Json(verdict == Verdict::clean)},
              {"properties", Json::array()}};
    for (const temporal::Outcome& outcome : check.outcomes) {
        Json property = add_outcome(report, outcome);
        json["properties"].push_back(property);
        if (outcome.evidence && outcome.holds == (verdict == Verdict::clean)) {
            json.emplace(evidence_key(outcome.logic), std::move(property[evidence_key(outcome.logic)]));
        }
        if (outcome.evidence && &outcome != &check.outcomes.back()) {
            report.blank_line();
        }
    }
    add_caveats(report, check);
    json["fairness"] = {{"weak", check.fairness.weak},
                        {"strong", check.fairness.strong},
                        {"weak_processes", check.fairness.weak_processes},
                        {"strong_processes", check.fairness.strong_processes}};
    if (check.is_replay) {
        json["replayed"] = true;
    } else {
        json["ended_by_error"] = check.ended_by_error;
        json["fine_steps"] = check.has_fine_steps;
        json.update(run_fields(report, check.run));
    }
    return report.finish(verdict, std::move(json));
}

}  // namespace graft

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
    } else if (evidence.end == End::divergence) {
        report.say("There a step begins that never ends.");
    }
    report.add(Narration{.explanation = evidence.narration.explanation});
    return {{"initial", evidence.path.trace.initial},
            {"prefix", report.trace_field({steps.first(prefix_steps), lines})},
            {"cycle", report.trace_field({steps.subspan(prefix_steps), lines, prefix_steps})},
            {"end", name_among(evidence.end, {"cycle", "dead", "open", "divergence"})}};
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
    if (exploration.hunted.states != 0) {
        counts.rows.push_back({"hunted states", std::to_string(exploration.hunted.states)});
    }
    if (report.context.costs && !check.outcomes.empty()) {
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

void add_errors(ReportBuilder& report, const temporal::Check& check) {
    const Run& run = check.run;
    std::vector<std::string> others;
    for (const Finding& finding : run.exploration.errors) {
        if (std::ranges::count(check.decisive_errors, finding.rule) == 0) {
            others.push_back(finding.rule);
            continue;
        }
        report.blank_line();
        add_trace(report, fmt::format("Error: {}.", finding.rule), run, finding);
        report.blank_line();
    }
    if (!check.decisive_errors.empty()) {
        report.say("Found {}.{}", phrases::listed(check.decisive_errors),
                   check.decides_errors ? "" : " An error that cuts a run short is a finding, whatever the formula.");
    } else if (check.outcomes.empty() || (check.decides_errors && run.exploration.complete())) {
        report.say("{}", verdict_of_run(run, report.context.limits));
    }
    if (!others.empty()) {
        report.say("Also reachable: {}. graft check without a formula shows a trace.", phrases::listed(others));
    }
}

Json add_proof(ReportBuilder& report, const structure::DeadlockProof& proof) {
    std::vector<std::string> parts{"the ranges of the counters"};
    if (proof.invariants != 0) {
        parts = {phrases::counted(proof.invariants, "invariant") + " from the state equation"};
    }
    if (proof.traps != 0) {
        parts.push_back(phrases::counted(proof.traps, "trap"));
    }
    report.say("Proved by structure: some step is always enabled, by {}{}. --without reduction searches instead.",
               proof.agglomerations != 0 ? phrases::counted(proof.agglomerations, "agglomeration") + " and then " : "",
               phrases::listed(parts));
    if (!proof.is_bounded) {
        report.add(Note::Kind::assumption, {"counters never overflow, although they may grow without bound"});
    }
    return {{"agglomerations", proof.agglomerations},
            {"invariants", proof.invariants},
            {"traps", proof.traps},
            {"bounded", proof.is_bounded}};
}

void add_caveats(ReportBuilder& report, const temporal::Check& check) {
    const Exploration& exploration = check.run.exploration;
    if (check.verdict() == Verdict::unknown && !check.outcomes.empty() && !exploration.complete()) {
        report.say("The search stopped {}{}.", why_stopped(exploration.stop, report.context.limits),
                   check.may_hide_errors ? "; an error may lie beyond" : "");
    }
    add_hunts(report, exploration);
    if (exploration.is_reduced) {
        add_reduction(report, "");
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
    add_errors(report, check);
    if (check.proof) {
        json["structural_proof"] = add_proof(report, *check.proof);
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

// The reports of comparisons of semantics, for one input and for many.

#include <algorithm>
#include <map>

#include "report/model/builder.hpp"

namespace graft {
namespace {

std::vector<std::string> semantics_of(const Comparison& comparison, const std::vector<std::size_t>& runs) {
    std::vector<std::string> names(runs.size());
    std::ranges::transform(runs, names.begin(), [&](std::size_t run) { return comparison.runs[run].semantics; });
    return names;
}

std::string under(const Comparison& comparison, const std::vector<std::size_t>& runs) {
    return "under " + phrases::listed(semantics_of(comparison, runs));
}

Table comparison_table(const Comparison& comparison) {
    std::vector<Row> rows{{""}, {"states"}, {"transitions"}};
    for (const ComparedError& error : comparison.errors) {
        rows.push_back({error.rule});
    }
    for (const Run& run : comparison.runs) {
        const bool is_complete = run.exploration.complete();
        rows[0].push_back(run.semantics);
        rows[1].push_back(phrases::at_least(run.exploration.states, is_complete));
        rows[2].push_back(phrases::at_least(run.exploration.transitions, is_complete));
        for (std::size_t i = 3; i < rows.size(); ++i) {
            rows[i].emplace_back(run.finding(rows[i].front()) != nullptr ? "found" : is_complete ? "none" : "unknown");
        }
    }
    return {.rows = std::move(rows), .gap = 4};
}

/// Those that differ come first, so that a long list is not cut before them.
void add_outcome_table(ReportBuilder& report, const Comparison& comparison) {
    std::vector<ComparedOutcome> outcomes = comparison.outcomes;
    std::stable_partition(outcomes.begin(), outcomes.end(), std::mem_fn(&ComparedOutcome::differs));
    std::vector<Row> rows{{"outcome"}};
    std::ranges::transform(comparison.runs, std::back_inserter(rows.front()), &Run::semantics);
    for (const ComparedOutcome& outcome : std::span(outcomes).first(std::min(outcomes.size(), most_outcomes_listed))) {
        Row& row = rows.emplace_back(Row{outcome.text});
        for (const Run& run : comparison.runs) {
            row.emplace_back(run.outcome(outcome.text) != nullptr ? "yes"
                                                                  : (run.exploration.complete() ? "no" : "unknown"));
        }
    }
    if (outcomes.size() > most_outcomes_listed) {
        rows.push_back({"...", "--json has all"});
    }
    if (!outcomes.empty()) {
        report.add(Table{.rows = std::move(rows), .gap = 4});
        report.blank_line();
    }
}

void add_differing_outcomes(ReportBuilder& report, const Comparison& comparison) {
    const auto first = std::ranges::find_if(comparison.outcomes, &ComparedOutcome::differs);
    if (first == comparison.outcomes.end()) {
        return;
    }
    const Run& witness = comparison.runs[first->matched_under.front()];
    add_trace(report,
              fmt::format("Discrepancy: the outcome {} is reachable {}, not {}.", first->text,
                          under(comparison, first->matched_under), under(comparison, first->not_under)),
              witness, witness.outcome_runs.at(first->text).first);
    if (const auto others = std::ranges::count_if(comparison.outcomes, &ComparedOutcome::differs) - 1; others != 0) {
        report.say("The table shows {} that not all reach; explore --outcome TEXT traces one.",
                   phrases::counted(static_cast<std::size_t>(others), "further outcome"));
    }
    report.blank_line();
}

std::string headline(const Comparison& comparison, const ComparedError& error) {
    const std::string reachable = error.rule + " is reachable " + under(comparison, error.matched_under);
    if (error.is_shared()) {
        return fmt::format("{}: {}.", comparison.runs.size() > 1 ? "Shared error" : "Error", reachable);
    }
    if (error.unknown_under.empty()) {
        return fmt::format("Discrepancy: {} only.", reachable);
    }
    const std::string unknown = under(comparison, error.unknown_under);
    return error.differs() ? fmt::format("Discrepancy: {}, not {}, and unknown {}.", reachable,
                                         under(comparison, error.not_under), unknown)
                           : fmt::format("Error: {}, and unknown {}.", reachable, unknown);
}

void add_compared_error(ReportBuilder& report, const Comparison& comparison, const ComparedError& error) {
    const Run& witness = comparison.runs[error.witness];
    add_trace(report, headline(comparison, error), witness, *witness.finding(error.rule));
    if (error.matched_under.size() > 1) {
        report.say("This run is under {}.", witness.semantics);
    }
    for (const std::size_t run : error.not_under) {
        if (witness.error_rules.contains(error.rule) && !comparison.runs[run].error_rules.contains(error.rule)) {
            report.say("Note that {} has no error rule {}.", comparison.runs[run].semantics, error.rule);
        }
    }
    Table places{.indent = 2};
    for (const DifferingPlace& place : comparison.differing_places) {
        if (place.rule == error.rule) {
            places.rows.push_back(
                {under(comparison, place.matched_under) + ", not " + under(comparison, place.not_under),
                 place.message});
        }
    }
    if (!places.rows.empty()) {
        report.say("But {} matches at different places:", error.rule);
        report.add(std::move(places));
    }
    report.blank_line();
}

void add_verdict(ReportBuilder& report, const Comparison& comparison) {
    if (comparison.runs.size() < 2) {
        report.say("No verdict: there is nothing to compare. Name two or more semantics, as in --semantics A,B.");
    } else if (!comparison.has_subject()) {
        report.say(
            "No verdict: there is nothing to compare, as no grammar has an error rule (see --error-rule, --with and "
            "--behaviour).");
    } else if (comparison.verdict() == Verdict::unknown) {
        report.say("No verdict.");
    } else if (comparison.verdict() == Verdict::clean && comparison.behaviour) {
        report.say("No discrepancy: these semantics allow the same behaviour, and reach the same errors.");
    } else if (comparison.verdict() == Verdict::clean && !comparison.outcomes.empty()) {
        report.say("No discrepancy: the same outcomes and errors are reachable under all of these semantics.");
    } else if (comparison.verdict() == Verdict::clean) {
        report.say("No discrepancy: {}{}.",
                   comparison.errors.empty() ? "no error is reachable under any of these semantics"
                                             : "the same errors are reachable under all of these semantics",
                   comparison.differing_places.empty() ? "" : ", though at different places");
    }
    std::vector<std::size_t> reduced;
    for (const Run& run : comparison.runs) {
        if (!run.exploration.complete()) {
            report.say("The search under {} stopped {}; more errors may lie beyond.", run.semantics,
                       why_stopped(run.exploration.stop, report.context.limits));
            add_hunts(report, run.exploration);
        }
        if (run.exploration.is_reduced) {
            reduced.push_back(static_cast<std::size_t>(&run - comparison.runs.data()));
        }
    }
    if (!reduced.empty()) {
        add_reduction(report, " " + under(comparison, reduced));
    }
}

/// Each remark once. One that not all of the `count` sources make has their names added in the form `qualified`.
std::vector<std::string> pooled(const std::map<std::string, std::vector<std::string>>& sources_of, std::size_t count,
                                fmt::format_string<const std::string&, std::string> qualified) {
    std::vector<std::string> lines;
    lines.reserve(sources_of.size());
    for (const auto& [remark, sources] : sources_of) {
        lines.push_back(sources.size() == count ? remark : fmt::format(qualified, remark, phrases::listed(sources)));
    }
    return lines;
}

std::vector<std::string> pooled(const Comparison& comparison, Note::Kind kind) {
    std::map<std::string, std::vector<std::string>> semantics_with;
    for (const Run& run : comparison.runs) {
        for (const std::string& remark : kind == Note::Kind::assumption ? texts_of(run.assumptions) : run.warnings) {
            semantics_with[remark].push_back(run.semantics);
        }
    }
    return pooled(semantics_with, comparison.runs.size(), "{} (under {})");
}

std::vector<std::string> pooled(const ComparisonMatrix& matrix, Note::Kind kind) {
    std::map<std::string, std::vector<std::string>> inputs_with;
    for (const auto& [input, comparison] : matrix.entries) {
        for (const std::string& remark : pooled(comparison, kind)) {
            inputs_with[remark].push_back(input);
        }
    }
    return pooled(inputs_with, matrix.entries.size(), "{}, for {}");
}

const char* verdict_name(Verdict verdict) {
    return name_among(verdict, {"no discrepancy", "discrepancy", "unknown"});
}

bool is_complete(const Comparison& comparison) {
    return std::ranges::all_of(comparison.runs, &Exploration::complete, &Run::exploration) &&
           (!comparison.behaviour || comparison.behaviour->complete());
}

Json comparison_fields(ReportBuilder& report, const Comparison& comparison) {
    const auto reachability_json = [&](const auto& reachable) -> Json {
        return {{"rule", reachable.rule},
                {"matched_under", semantics_of(comparison, reachable.matched_under)},
                {"not_under", semantics_of(comparison, reachable.not_under)},
                {"unknown_under", semantics_of(comparison, reachable.unknown_under)}};
    };
    Json json{{"input", report.context.input},       {"verdict", verdict_name(comparison.verdict())},
              {"complete", is_complete(comparison)}, {"differing_places", Json::array()},
              {"shared_errors", Json::array()},      {"discrepancies", Json::array()}};
    for (const ComparedError& error : comparison.errors) {
        if (error.differs()) {
            const Run& witness = comparison.runs[error.witness];
            Json& discrepancy = json["discrepancies"].emplace_back(reachability_json(error));
            discrepancy["trace_under"] = witness.semantics;
            discrepancy.update(evidence_fields(report, witness, *witness.finding(error.rule)));
        } else if (error.is_shared()) {
            json["shared_errors"].push_back(error.rule);
        }
    }
    for (const ComparedOutcome& outcome : comparison.outcomes) {
        if (outcome.differs()) {
            const Run& witness = comparison.runs[outcome.matched_under.front()];
            Json& discrepancy =
                json["discrepancies"].emplace_back(reachability_json(ComparedError{outcome, "outcome"}));
            discrepancy.update({{"outcome", outcome.text}, {"trace_under", witness.semantics}});
            if (const auto traced = witness.outcome_runs.find(outcome.text); traced != witness.outcome_runs.end()) {
                discrepancy.update(evidence_fields(report, witness, traced->second.first));
            }
        }
    }
    for (const DifferingPlace& place : comparison.differing_places) {
        Json& entry = json["differing_places"].emplace_back(reachability_json(place));
        entry.update({{"place", place.place}, {"message", place.message}});
    }
    if (comparison.behaviour) {
        json.update(behaviour_fields(*comparison.behaviour, report.context));
    }
    for (const Run& run : comparison.runs) {
        json["results"][run.semantics] = run_fields(report, run);
    }
    return json;
}

std::string matrix_cell(const Run& run) {
    std::vector<std::string> errors;
    std::ranges::transform(run.exploration.errors, std::back_inserter(errors), &Finding::rule);
    if (run.has_outcomes) {
        errors.insert(errors.begin(), std::to_string(run.exploration.outcomes.size()));
    }
    if (!run.exploration.complete()) {
        errors.emplace_back("?");
    }
    return errors.empty() ? "-" : fmt::to_string(fmt::join(errors, ","));
}

std::string matrix_remark(const Comparison& comparison) {
    if (comparison.verdict() == Verdict::unknown) {
        return comparison.behaviour && comparison.behaviour->sees_nothing ? "no verdict: nothing is observed"
                                                                          : "no verdict";
    }
    if (comparison.verdict() == Verdict::clean) {
        return comparison.differing_places.empty() ? "" : "at different places";
    }
    std::vector<std::string> differences;
    for (const ComparedError& error : comparison.errors) {
        if (error.differs()) {
            differences.push_back(error.rule);
        }
    }
    if (std::ranges::any_of(comparison.outcomes, &ComparedOutcome::differs)) {
        differences.emplace_back("outcomes");
    }
    if (comparison.behaviour && comparison.behaviour->verdict() == Verdict::finding) {
        differences.emplace_back("behaviour");
    }
    return "DISCREPANCY: " + phrases::listed(differences);
}

}  // namespace

Json add_comparison(ReportBuilder& report, const Comparison& comparison) {
    report.add(comparison_table(comparison));
    report.blank_line();
    add_outcome_table(report, comparison);
    for (const Run& run : comparison.runs) {
        if (report.context.costs) {
            report.say("Statistics under {}:", run.semantics);
            add_statistics(report, run.exploration);
        }
    }
    std::vector<ComparedError> errors = comparison.errors;
    std::stable_partition(errors.begin(), errors.end(), [](const ComparedError& error) { return error.differs(); });
    for (const ComparedError& error : errors) {
        add_compared_error(report, comparison, error);
    }
    add_differing_outcomes(report, comparison);
    if (comparison.behaviour && comparison.runs.size() > 1) {
        add_behaviour(report, *comparison.behaviour);
        report.blank_line();
    }
    add_verdict(report, comparison);
    if (!comparison.runs.empty()) {
        // The runs share their input, so one of them tells what it lacks.
        const auto cut = std::ranges::find_if(comparison.runs,
                                              [](const Run& run) { return run.exploration.unsupported.has_value(); });
        add_unsupported(report, cut == comparison.runs.end() ? comparison.runs.front() : *cut);
    }
    for (const Note::Kind kind : {Note::Kind::assumption, Note::Kind::warning}) {
        report.add(kind, pooled(comparison, kind));
    }
    return comparison_fields(report, comparison);
}

Report report_of(const Comparison& comparison, const ReportContext& context) {
    ReportBuilder report(context);
    Json fields = add_comparison(report, comparison);
    return report.finish(comparison.verdict(), std::move(fields));
}

Report report_of(const ComparisonMatrix& matrix, const ReportContext& context) {
    ReportBuilder report(context);
    Json json{{"verdict", verdict_name(matrix.verdict())},
              {"complete", std::ranges::all_of(matrix.entries, is_complete, &ComparisonMatrix::Entry::comparison)}};
    std::vector<Row> rows{{""}};
    std::ranges::transform(matrix.entries.front().comparison.runs, std::back_inserter(rows.front()), &Run::semantics);
    for (const auto& [input, comparison] : matrix.entries) {
        Row& row = rows.emplace_back(Row{input});
        std::ranges::transform(comparison.runs, std::back_inserter(row), matrix_cell);
        row.push_back(matrix_remark(comparison));
        report.context.input = input;
        json["comparisons"].push_back(comparison_fields(report, comparison));
    }
    report.add(Table{std::move(rows)});
    report.blank_line();
    const bool has_outcomes = std::ranges::any_of(matrix.entries.front().comparison.runs, &Run::has_outcomes);
    report.say("A cell lists {}the reachable errors: - is none, and ? a search that stopped.",
               has_outcomes ? "the number of outcomes and " : "");
    const std::string all = phrases::counted(matrix.entries.size(), "input");
    if (matrix.verdict() == Verdict::clean) {
        report.say("No discrepancy in {}.", all);
    } else if (matrix.verdict() == Verdict::finding) {
        report.say("Discrepancy in {} of {}. Compare one alone to see its traces.", matrix.count(Verdict::finding),
                   all);
    }
    if (const std::size_t unknown = matrix.count(Verdict::unknown); unknown != 0) {
        report.say("No verdict for {} of {}.", unknown, all);
    }
    for (const Note::Kind kind : {Note::Kind::assumption, Note::Kind::warning}) {
        report.add(kind, pooled(matrix, kind));
    }
    return report.finish(matrix.verdict(), std::move(json));
}

}  // namespace graft

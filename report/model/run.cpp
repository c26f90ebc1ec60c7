// The report of one exploration.

#include <algorithm>
#include <map>

#include "report/model/builder.hpp"

namespace graft {
namespace {

constexpr std::size_t most_error_rules_named = 10;
constexpr std::size_t most_bounds_named = 8;

/// An object's members are appended as they come, since `ordered_json` searches linearly for each key that it inserts.
template <typename Members>
Json object_json(const Members& members) {
    Json::object_t object;
    for (const auto& [name, number] : members) {
        object.Container::emplace_back(name, number);
    }
    return object;
}

std::vector<std::pair<const char*, double>> phase_seconds(const Exploration& exploration) {
    const PhaseTimes& times = exploration.phases;
    return {{"decode", times.decode},
            {"match", times.match},
            {"apply", times.apply},
            {"canonise", times.canonise},
            {"store", times.store}};
}

template <class Part, class Whole>
double share(Part part, Whole whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::string listed_briefly(std::vector<std::string> names, std::size_t most) {
    if (const std::size_t count = names.size(); count > most) {
        names.resize(most - 1);
        names.push_back(fmt::format("{} more", count - names.size()));
    }
    return phrases::listed(names);
}

/// The nodes, grouped by their bounds from the highest down.
void add_bounds(ReportBuilder& report, const Exploration& exploration) {
    const Bounds& bounds = exploration.bounds;
    if (!bounds.highest || !exploration.complete()) {
        return;
    }
    std::map<std::int64_t, std::vector<std::string>, std::greater<>> groups{{*bounds.highest, {}}};
    for (const auto& [node, bound] : bounds.nodes) {
        groups[bound].push_back(node);
    }
    Table table{.indent = 2, .gap = 2};
    for (auto& [bound, nodes] : groups) {
        if (table.rows.size() == most_bounds_named) {
            table.rows.push_back({"...", "--json has all"});
            break;
        }
        table.rows.push_back({std::to_string(bound), listed_briefly(std::move(nodes), most_bounds_named)});
    }
    report.say("Most {}:", bounds.attribute);
    report.add(std::move(table));
    report.blank_line();
}

void add_outcomes(ReportBuilder& report, const Run& run) {
    const std::vector<Outcome>& outcomes = run.exploration.outcomes;
    if (!run.has_outcomes) {
        return;
    }
    report.say("{}{}{}", run.exploration.complete() ? "" : "At least ", phrases::counted(outcomes.size(), "outcome"),
               outcomes.empty() ? "." : ":");
    Table table{.indent = 2};
    for (const Outcome& outcome : std::span(outcomes).first(std::min(outcomes.size(), most_outcomes_listed))) {
        table.rows.push_back({outcome.text});
    }
    if (outcomes.size() > most_outcomes_listed) {
        table.rows.push_back({"...", "--json has all"});
    }
    report.add(std::move(table));
    report.blank_line();
    for (const auto& [text, traced] : run.outcome_runs) {
        add_trace(report, "The outcome " + text + " is reachable.", run, traced.first);
        report.blank_line();
    }
}

Json errors_json(ReportBuilder& report, const Run& run) {
    return list_of(run.exploration.errors, [&](const Finding& finding) {
        Json json{{"rule", finding.rule}, {"states", finding.states}, {"messages", finding.messages}};
        json.update(evidence_fields(report, run, finding));
        return json;
    });
}

}  // namespace

Json evidence_fields(ReportBuilder& report, const Run& run, const Finding& finding) {
    const Narration& narration = run.narration(finding);
    Json json{{"message", narration.explanation}};
    set_unless_empty(json, "place", narration.place);
    json["bindings"] = bindings_json(narration.bindings);
    json["shortest"] = finding.is_shortest;
    json["initial"] = finding.trace.initial;
    json["trace"] = report.trace_field({finding.trace.steps, narration.lines});
    return json;
}

Json run_fields(ReportBuilder& report, const Run& run) {
    const Exploration& exploration = run.exploration;
    Json json{{"input", report.context.input},
              {"semantics", run.semantics},
              {"complete", exploration.complete()},
              {"stop_reason", stop_name(exploration.stop)},
              {"states", exploration.states},
              {"transitions", exploration.transitions},
              {"initial_states", exploration.initial_states},
              {"final_states", exploration.final_states},
              {"error_states", exploration.error_states},
              {"open_states", exploration.open_states},
              {"depth", exploration.depth},
              {"reduced", exploration.is_reduced},
              {"hunted_states", exploration.hunted.states}};
    if (exploration.hunted.states != 0) {
        json["hunted_depth"] = exploration.hunted.depth;
        json["never_fired"] = exploration.hunted.unfired;
    }
    if (exploration.resumed_states != 0) {
        json["resumed_states"] = exploration.resumed_states;
    }
    if (!exploration.states_per_process.empty()) {
        json["states_per_process"] = exploration.states_per_process;
        json["bytes_sent"] = exploration.bytes_sent;
    }
    json["actions"] = object_json(exploration.actions);
    if (const Bounds& bounds = exploration.bounds; bounds.highest && exploration.complete()) {
        json["max_" + bounds.attribute] = *bounds.highest;
        json["bounds"] = object_json(bounds.nodes);
    }
    json["error_rules"] = run.error_rules;
    json["errors"] = errors_json(report, run);
    if (run.has_outcomes) {
        json["outcomes"] = list_of(exploration.outcomes, [](const Outcome& outcome) { return outcome.text; });
        json["outcome_traces"] = list_of(
            run.outcome_runs, [&](const auto& traced) { return evidence_fields(report, run, traced.second.first); });
    }
    set_assumptions(json, run.assumptions);
    json["unsupported"] = run.unsupported;
    if (exploration.unsupported) {
        json["unsupported_run"] = evidence_fields(report, run, *exploration.unsupported);
    }
    json["warnings"] = run.warnings;
    json["unchecked_claims"] = run.unchecked_claims;
    if (const std::optional<Costs>& costs = report.context.costs) {
        json["stats"] = {
            {"load_seconds", costs->load_seconds},
            {"search_seconds", exploration.seconds},
            {"serial_seconds", exploration.serial_seconds},
            {"store_bytes", exploration.store_bytes},
            {"bytes_per_state", share(exploration.store_bytes, std::max<std::uint64_t>(exploration.states, 1))},
            {"peak_bytes", costs->peak_bytes},
            {"inner_applications", object_json(exploration.inner_applications)},
            {"phase_seconds", object_json(phase_seconds(exploration))}};
    }
    return json;
}

void add_statistics(ReportBuilder& report, const Exploration& exploration) {
    const Costs costs = report.context.costs.value_or(Costs{});
    const auto with_share = [&](std::uint64_t bytes) {
        return fmt::format("{} ({:.1f} bytes a state)", size_text(bytes), share(bytes, exploration.states));
    };
    std::vector<Row> totals{{"loading", fmt::format("{:.3f} s", costs.load_seconds)},
                            {"search", fmt::format("{:.3f} s ({:.0f} transitions a second)", exploration.seconds,
                                                   share(exploration.transitions, exploration.seconds))},
                            {"depth", std::to_string(exploration.depth)},
                            {"state store", with_share(exploration.store_bytes)},
                            {"peak memory", with_share(costs.peak_bytes)}};
    if (exploration.resumed_states != 0) {
        totals.push_back({"resumed at", fmt::format("{} states", exploration.resumed_states)});
    }
    if (!exploration.states_per_process.empty()) {
        totals.push_back({"states per process", fmt::format("{}", fmt::join(exploration.states_per_process, " "))});
        totals.push_back({"sent", fmt::format("{} ({:.1f} bytes a transition)", size_text(exploration.bytes_sent),
                                              share(exploration.bytes_sent, exploration.transitions))});
    }
    double total = 0;
    for (const auto& [name, seconds] : phase_seconds(exploration)) {
        total += seconds;
    }
    totals.push_back({"serial work", fmt::format("{:.3f} s ({:.1f}% of the CPU time)", exploration.serial_seconds,
                                                 100 * share(exploration.serial_seconds, total))});
    std::vector<Row> phases{{"phase", "CPU seconds", "share", "µs a transition"}};
    for (const auto& [name, seconds] : phase_seconds(exploration)) {
        phases.push_back({name, fmt::format("{:.3f}", seconds), fmt::format("{:.0f}%", 100 * share(seconds, total)),
                          fmt::format("{:.3f}", 1e6 * share(seconds, exploration.transitions))});
    }
    std::vector<Row> actions{{"action", "transitions"}};
    for (const auto& [action, count] : exploration.actions) {
        actions.push_back({action, std::to_string(count)});
    }
    std::vector<Row> inner;
    for (const auto& [rule, count] : exploration.inner_applications) {
        if (inner.empty()) {
            inner.push_back({"rule in a recipe", "applications"});
        }
        inner.push_back({rule, std::to_string(count)});
    }
    for (std::vector<Row>* rows : {&totals, &phases, &actions, &inner}) {
        report.add(Table{std::move(*rows), 2});
        report.blank_line();
    }
}

std::string verdict_of_run(const Run& run, const Limits& limits) {
    const Exploration& exploration = run.exploration;
    const std::string stopped = "The search stopped " + why_stopped(exploration.stop, limits);
    if (run.verdict() == Verdict::unknown) {
        return fmt::format("No verdict. {}; an error may lie beyond.", stopped);
    }
    if (run.verdict() == Verdict::clean) {
        if (run.error_rules.size() > most_error_rules_named) {
            return fmt::format("No error: none of the {} error rules matches a reachable state.",
                               run.error_rules.size());
        }
        const std::vector<std::string> rules(run.error_rules.begin(), run.error_rules.end());
        return rules.empty() ? "Every state was explored. The grammar has no error rules."
                             : fmt::format("No error: no reachable state has {}.", phrases::listed(rules, "or"));
    }
    std::vector<std::string> found;
    std::ranges::transform(exploration.errors, std::back_inserter(found), &Finding::rule);
    return fmt::format("Found {}. {}.", phrases::listed(found),
                       exploration.complete() ? "Every state was explored" : stopped + "; other errors may lie beyond");
}

void add_trace(ReportBuilder& report, const std::string& announcement, const Run& run, const Finding& finding) {
    const Narration& narration = run.narration(finding);
    const char* const title = finding.is_shortest ? "Shortest trace:" : "Trace:";
    report.say("{} {}", announcement, narration.lines.empty() ? "It is there from the start." : title);
    // The announcement of an outcome has its text already.
    finding.rule == "outcome" ? report.add(Narration{narration.lines}) : report.add(narration);
}

void add_reduction(ReportBuilder& report, const std::string& where) {
    report.say(
        "Reduced{}: the search leaves out states that cannot change the verdict (--without reduction keeps them).",
        where);
}

void add_hunts(ReportBuilder& report, const Exploration& exploration) {
    const HuntCoverage& hunted = exploration.hunted;
    if (hunted.states == 0 || exploration.complete() || !exploration.errors.empty()) {
        return;
    }
    report.say("The hunts visited {}, down to depth {}, and met no error.", phrases::counted(hunted.states, "state"),
               hunted.depth);
    if (!hunted.unfired.empty()) {
        report.say("Never fired: {}.", listed_briefly(hunted.unfired, most_error_rules_named));
    }
}

void add_unsupported(ReportBuilder& report, const Run& run) {
    if (run.exploration.unsupported) {
        report.blank_line();
        add_trace(report, "A run reaches something that graft does not support.", run, *run.exploration.unsupported);
        report.blank_line();
    }
    for (const std::string& lack : run.unsupported) {
        report.say("Unsupported: {}", lack);
    }
}

void add_remarks(ReportBuilder& report, const Run& run) {
    add_unsupported(report, run);
    if (const std::vector<std::string>& claims = run.unchecked_claims; !claims.empty()) {
        report.say("Not checked: the claim{} {}; see graft check.", claims.size() == 1 ? "" : "s",
                   phrases::listed(claims));
    }
    report.add(Note::Kind::assumption, texts_of(run.assumptions));
    report.add(Note::Kind::warning, run.warnings);
}

Json add_run(ReportBuilder& report, const Run& run) {
    const Exploration& exploration = run.exploration;
    Table counts{{{"states", std::to_string(exploration.states)},
                  {"transitions", std::to_string(exploration.transitions)},
                  {"final states", std::to_string(exploration.final_states)},
                  {"error states", std::to_string(exploration.error_states)}}};
    if (!exploration.complete()) {
        counts.rows.push_back({"unexplored states", std::to_string(exploration.open_states)});
    }
    report.add(std::move(counts));
    report.blank_line();
    add_bounds(report, exploration);
    add_outcomes(report, run);
    if (report.context.costs) {
        report.say("Statistics:");
        add_statistics(report, exploration);
    }
    for (const Finding& finding : exploration.errors) {
        if (finding.rule == unbounded_error && !run.error_rules.contains(finding.rule)) {
            report.say("Error: {}. Trace:", finding.rule);
            report.add(run.narration(finding));
            continue;
        }
        add_trace(report, fmt::format("Error: {}, in {}.", finding.rule, phrases::counted(finding.states, "state")),
                  run, finding);
        report.blank_line();
    }
    report.say("{}", verdict_of_run(run, report.context.limits));
    const StopReason stop = exploration.stop;
    if (run.verdict() == Verdict::unknown && !run.error_rules.empty() &&
        (stop == StopReason::max_states || stop == StopReason::max_memory || stop == StopReason::timeout)) {
        report.say("graft check needs fewer states, and also hunts for errors that lie deep.");
    }
    add_remarks(report, run);
    return run_fields(report, run);
}

Report report_of(const Run& run, const ReportContext& context) {
    ReportBuilder report(context);
    Json fields = add_run(report, run);
    return report.finish(run.verdict(), std::move(fields));
}

Report report_of(const Replay& replay, const ReportContext& context) {
    ReportBuilder report(context);
    const Run& run = replay.run;
    for (const Finding& finding : run.exploration.errors) {
        report.blank_line();
        report.say("Replayed {} to {}:", phrases::counted(finding.trace.steps.size(), "step"), finding.rule);
        report.add(run.narration(finding), true);
    }
    add_remarks(report, run);
    return report.finish(Verdict::finding, {{"input", context.input},
                                            {"semantics", run.semantics},
                                            {"replayed", true},
                                            {"errors", errors_json(report, run)}});
}

Report report_of(const NoVerdict& result, const ReportContext& context) {
    ReportBuilder report(context);
    report.say("No verdict. graft stopped {}, {}.", why_stopped(result.stop, context.limits),
               result.was_loading ? "while it was still reading or translating its input" : "before it had a result");
    Json json{{"input", context.input}, {"complete", false}, {"stop_reason", stop_name(result.stop)}};
    if (result.command == "explore" || result.command == "check") {
        json = run_fields(report, {.exploration = {.stop = result.stop}});
    }
    const Json own_fields{
        {"compare", {{"verdict", "unknown"}, {"discrepancies", Json::array()}, {"results", Json::object()}}},
        {"check", {{"holds", nullptr}, {"properties", Json::array()}}},
        {"equiv", {{"equivalent", nullptr}, {"results", Json::object()}}},
        {"reduce", {{"states", nullptr}, {"transitions", nullptr}}},
        {"ports", {{"verdict", "unknown"}}}};
    json.update(own_fields.value(result.command, Json::object()));
    return report.finish(Verdict::unknown, std::move(json));
}

}  // namespace graft

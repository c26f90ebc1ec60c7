#include "report/model/debug.hpp"

#include "report/model/builder.hpp"

namespace graft {
namespace {

void add_offers(ReportBuilder& report, std::span<const Offer> offers, std::size_t most) {
    Narration listing;
    for (const Offer& offer : offers.first(std::min(most, offers.size()))) {
        listing.lines.insert(listing.lines.end(), offer.lines.begin(), offer.lines.end());
        listing.lines.back().what += offer.can_finish ? "" : "  (cannot finish)";
    }
    report.add(listing, true);
    if (offers.size() > most) {
        report.say("  and {} more", offers.size() - most);
    }
}

Json offer_json(const Offer& offer) {
    return {{"number", offer.number},
            {"action", offer.step.action},
            {"label", offer.step.label},
            {"can_finish", offer.can_finish}};
}

void add_clauses(ReportBuilder& report, const PartialMatch& match, const std::string& indent) {
    const std::string deeper = indent + "       ";
    for (const CheckedClause& clause : match.clauses) {
        report.say("{}{}  {}", indent, name_among(clause.status, {"holds", "FAILS", "open "}), clause.text);
        if (!clause.reason.empty()) {
            report.say("{}{}", deeper, clause.reason);
        }
        for (const PartialMatch& part : clause.parts) {
            const std::string heading =
                clause.parts.size() > 1 ? fmt::format("Alternative {}", &part - clause.parts.data() + 1) : "Inside";
            report.say("{}{}{}{}:", deeper, heading, part.bindings.empty() ? "" : ", with ", to_string(part.bindings));
            add_clauses(report, part, deeper + "  ");
        }
    }
}

Json partial_match_json(const PartialMatch& match) {
    const auto clause_json = [](const CheckedClause& clause) {
        Json json{{"text", clause.text}, {"status", name_among(clause.status, {"holds", "fails", "open"})}};
        set_unless_empty(json, "reason", clause.reason);
        if (!clause.parts.empty()) {
            json["parts"] = list_of(clause.parts, partial_match_json);
        }
        return json;
    };
    return {{"bindings", bindings_json(match.bindings)}, {"clauses", list_of(match.clauses, clause_json)}};
}

Json add_attempt(ReportBuilder& report, const Explanation::Attempt& attempt) {
    const auto& [call, place, after, match] = attempt;
    const std::string file = place.file ? *place.file : "";
    const std::string position = place.line > 0 ? fmt::format(":{}:{}", place.line, place.column) : "";
    report.blank_line();
    report.say("{}{}", place.file ? file + position + ": " : "", call);
    if (!after.empty()) {
        constexpr std::size_t most_named = 12;
        const std::size_t skipped = after.size() - std::min(after.size(), most_named);
        report.say("After: {}{}", skipped > 0 ? phrases::counted(skipped, "rule") + ", then " : "",
                   fmt::join(std::span(after).subspan(skipped), "; "));
    }
    if (!match.bindings.empty()) {
        report.say("{}: {}", match.is_whole() ? "Match" : "Largest partial match", to_string(match.bindings));
    }
    if (!match.is_whole()) {
        add_clauses(report, match, "  ");
    }
    Json json{{"call", call}, {"file", file}, {"line", place.line}, {"after", after}};
    json.update(partial_match_json(match));
    return json;
}

}  // namespace

Report report_of(const Simulation& simulation, const ReportContext& context) {
    ReportBuilder report(context);
    Json json{{"input", context.input}, {"semantics", simulation.semantics}};
    if (simulation.seed) {
        json["seed"] = *simulation.seed;
    }
    const Walk& walk = simulation.session.walk();
    const auto lines = std::make_shared<const std::vector<TraceLine>>(simulation.session.lines());
    json["complete"] = simulation.outlook.has_value();
    json["initial"] = walk.trace.initial;
    json["trace"] = report.trace_field({walk.trace.steps, *lines, 0, &walk.single_rules, lines});
    if (!simulation.outlook) {
        json["stop_reason"] = stop_name(simulation.stop);
        return report.finish(Verdict::unknown, std::move(json));
    }
    const Outlook& outlook = *simulation.outlook;
    json["final"] = outlook.is_final;
    json["in_recipe"] = outlook.is_in_recipe;
    json["conditions"] = outlook.conditions;
    json["errors"] = list_of(outlook.errors, [](const ErrorHere& error) -> Json {
        return {{"rule", error.rule},
                {"message", error.narration.explanation},
                {"bindings", bindings_json(error.narration.bindings)}};
    });
    json["enabled"] = list_of(outlook.offers, offer_json);
    return report.finish(outlook.verdict(), std::move(json));
}

Report report_of(const Explanation& explanation, const ReportContext& context) {
    constexpr std::size_t most_offers_shown = 10;
    ReportBuilder report(context);
    report.say("{}", explanation.verdict);
    add_offers(report, explanation.offers, most_offers_shown);
    const bool applies = explanation.cause == Explanation::Cause::none;
    return report.finish(
        applies ? Verdict::clean : Verdict::finding,
        {{"input", context.input},
         {"subject", explanation.subject},
         {"applies", applies},
         {"cause", name_among(explanation.cause, {"none", "no_match", "priority", "control", "unfinished", "removed",
                                                  "error_state", "not_stuck"})},
         {"message", explanation.verdict},
         {"enabled", list_of(explanation.offers, offer_json)},
         {"attempts", list_of(explanation.attempts, [&](const auto& made) { return add_attempt(report, made); })}});
}

Report report_of(const Outlook& outlook, std::size_t steps_taken, std::size_t most) {
    ReportBuilder report;
    for (const auto& [rule, narration] : outlook.errors) {
        report.say("Error: {}", rule);
        report.add(narration);
    }
    if (!outlook.conditions.empty()) {
        report.say("Conditions that hold: {}", fmt::join(outlook.conditions, ", "));
    }
    const std::string when = (steps_taken == 0 ? "at the start" : "after " + phrases::counted(steps_taken, "step")) +
                             (outlook.is_in_recipe ? ", inside a recipe" : "") +
                             (outlook.is_final ? ", in a final state" : "");
    // A recipe that tries one thing after another fails in many ways, which matter only if it never succeeds.
    std::set<std::string> enabled;
    std::vector<Offer> offers;
    for (const Offer& offer : outlook.offers) {
        if (offer.can_finish) {
            enabled.insert(offer.step.action);
        }
        if (offer.can_finish || most == SIZE_MAX || outlook.is_in_recipe || !enabled.contains(offer.step.action)) {
            offers.push_back(offer);
        }
    }
    constexpr std::size_t most_failures_listed = 3;
    if (enabled.empty() && outlook.is_final && most != SIZE_MAX && offers.size() > most_failures_listed) {
        report.say("Nothing is enabled {}. A recipe can start in {} ways, but cannot finish; 'steps all' lists them.",
                   when, offers.size());
        return report.finish(outlook.verdict(), Json::object());
    }
    offers.empty() ? report.say("Nothing is enabled {}.", when) : report.say("Enabled {}:", when);
    add_offers(report, offers, most);
    return report.finish(outlook.verdict(), Json::object());
}

Report report_of_steps(std::vector<TraceLine> lines, bool whole) {
    ReportBuilder report;
    report.add(Narration{std::move(lines)}, whole);
    return report.finish(Verdict::clean, Json::object());
}

}  // namespace graft

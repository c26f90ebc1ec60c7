#include "semantics/pi/report/pi_test.hpp"

#include <algorithm>
#include <set>

#include "report/model/builder.hpp"

namespace graft {
namespace {

constexpr std::size_t most_rounds_printed = 40;
constexpr std::size_t most_replies_listed = 12;

std::string pi_answer_ground(const pi::Answer& answer) {
    if (!answer.implied_by.empty()) {
        return "as " + answer.implied_by + (*answer.holds ? " holds" : " fails");
    }
    return phrases::counted(answer.states, "state") + (answer.took_shortcuts ? ", with components cancelled" : "");
}

std::string next_rounds(const pi::Strategy::Round& round) {
    std::vector<std::string> numbers;
    for (const std::optional<std::size_t>& next : round.next) {
        if (next && numbers.size() < most_replies_listed) {
            numbers.push_back(std::to_string(*next + 1));
        }
    }
    if (numbers.size() < round.next.size()) {
        numbers.push_back(phrases::counted(round.next.size() - numbers.size(), "unlisted pair"));
    }
    return phrases::listed(numbers, "or");
}

std::string attack_text(const pi::Strategy::Round& round) {
    if (round.mover.empty()) {
        return fmt::format("With {}{}.", round.action,
                           round.next.empty() ? ", the defender has no move" : ", this leads to " + next_rounds(round));
    }
    const char* other = round.mover == "left" ? "right" : "left";
    if (round.next.empty()) {
        return fmt::format("The {} does {}, which the {} cannot answer.", round.mover, round.action, other);
    }
    return fmt::format("The {} does {}. The {}'s answer leads to {}.", round.mover, round.action, other,
                       next_rounds(round));
}

void add_strategy(ReportBuilder& report, const std::string& name, const pi::Strategy& strategy) {
    std::vector<std::string> replacements;
    replacements.reserve(strategy.substitution.size());
    for (const auto& [replaced, by] : strategy.substitution) {
        replacements.push_back(replaced + " := " + by);
    }
    report.say("Under {}, the attacker wins{}:", name,
               replacements.empty() ? "" : " after substituting " + phrases::listed(replacements));
    const std::size_t printed = std::min(strategy.rounds.size(), most_rounds_printed);
    const std::size_t digits = std::to_string(printed).size();
    for (std::size_t index = 0; index < printed; ++index) {
        const pi::Strategy::Round& round = strategy.rounds[index];
        report.say("  {0:>{1}}  left   {2}\n  {3:{1}}  right  {4}\n  {3:{1}}  {5}", index + 1, digits, round.pair.left,
                   "", round.pair.right, attack_text(round));
    }
    if (printed < strategy.rounds.size()) {
        report.say("  ... {}, which --json includes", phrases::counted(strategy.rounds.size() - printed, "more round"));
    }
    if (strategy.is_cut) {
        report.say("  The rest of the strategy was not written out.");
    }
}

void add_relation(ReportBuilder& report, const pi::Answer& answer, const pi::Relation& relation) {
    report.say("Under {}, the defender keeps to {}, each up to renaming{}:", answer.name,
               phrases::counted(relation.pairs.size(), "pair"),
               answer.took_shortcuts ? " and parallel composition" : "");
    for (const pi::Pair& pair : relation.pairs) {
        report.say("  {}  WITH  {}", pair.left, pair.right);
    }
    if (relation.is_cut) {
        report.say("  A limit was reached before the rest was written out.");
    }
}

Json pair_json(const pi::Pair& pair) {
    return {{"left", pair.left}, {"right", pair.right}};
}

Json round_json(const pi::Strategy::Round& round) {
    Json json = pair_json(round.pair);
    json.update({{"mover", round.mover.empty() ? Json() : Json(round.mover)},
                 {"action", round.action},
                 {"next", list_of(round.next, or_null<std::size_t>)}});
    return json;
}

Json answer_json(const pi::Answer& answer) {
    if (!answer.implied_by.empty()) {
        return {{"implied_by", answer.implied_by}};
    }
    Json json{{"states", answer.states}, {"stop_reason", stop_name(answer.stop)}, {"cancelled", answer.took_shortcuts}};
    if (const std::optional<pi::Strategy>& strategy = answer.strategy) {
        json["strategy"] = {{"substitution", Json::object()},
                            {"rounds", list_of(strategy->rounds, round_json)},
                            {"complete", !strategy->is_cut}};
        for (const auto& [name, by] : strategy->substitution) {
            json["strategy"]["substitution"][name] = by;
        }
    }
    if (const std::optional<pi::Relation>& relation = answer.relation) {
        json["relation"] = {{"pairs", list_of(relation->pairs, pair_json)}, {"complete", !relation->is_cut}};
    }
    return json;
}

/// Whether no other answer says more: a finer yes, or a coarser no.
bool says_most(const pi::Answer& answer, const std::vector<pi::Answer>& all) {
    return std::ranges::none_of(all, [&](const pi::Answer& other) {
        return &other != &answer && other.holds == answer.holds &&
               (*answer.holds ? other.equivalence->implies(*answer.equivalence)
                              : answer.equivalence->implies(*other.equivalence));
    });
}

void add_verdict(ReportBuilder& report, const std::vector<pi::Answer>& answers) {
    std::size_t holding = 0;
    std::size_t failing = 0;
    std::set<StopReason> stops;
    for (const pi::Answer& answer : answers) {
        answer.holds ? void(++(*answer.holds ? holding : failing)) : void(stops.insert(answer.stop));
    }
    if (answers.size() == 1 && stops.empty()) {
        report.say("{} under {}.", holding == 1 ? "Equivalent" : "Not equivalent", answers.front().name);
    } else if (holding == answers.size() || failing == answers.size()) {
        report.say("Equivalent under {} ten.", holding != 0 ? "all" : "none of the");
    } else if (holding + failing != 0) {
        report.say("Equivalent under {} of the ten, and not under {}.", holding, failing);
    }
    const Limits& limits = report.context.limits;
    for (const StopReason stop : stops) {
        const bool is_default = stop == StopReason::max_states && !limits.max_states;
        report.say("{} The search stopped {}; a difference may lie beyond.",
                   holding + failing == 0 ? "No verdict." : "The rest is unknown.",
                   is_default ? "at the default state limit, which --max-states replaces" : why_stopped(stop, limits));
    }
}

}  // namespace

Report report_of(const PiTest& test, const ReportContext& context) {
    ReportBuilder report(context);
    const std::vector<pi::Answer>& answers = test.result.answers;
    const bool is_complete = std::ranges::all_of(answers, [](const auto& answer) { return answer.holds.has_value(); });
    Json json{{"results", Json::object()}, {"complete", is_complete}};
    Table table;
    for (const pi::Answer& answer : answers) {
        table.rows.push_back({answer.name,
                              !answer.holds   ? "unknown"
                              : *answer.holds ? "yes"
                                              : "no",
                              pi_answer_ground(answer)});
        json["results"][answer.name] = or_null(answer.holds);
        json["results"][test.alias.empty() ? answer.name : test.alias] = or_null(answer.holds);
        json["details"][answer.name] = context.audience == Audience::people ? Json() : answer_json(answer);
    }
    report.add(std::move(table));
    report.blank_line();
    if (context.costs) {
        report.say("Peak memory: {}", size_text(context.costs->peak_bytes));
        json["stats"] = {{"peak_bytes", context.costs->peak_bytes}};
    }
    for (const pi::Answer& answer : answers) {
        report.blank_line();
        if (answer.strategy && says_most(answer, answers)) {
            add_strategy(report, answer.name, *answer.strategy);
        } else if (answer.relation && says_most(answer, answers)) {
            add_relation(report, answer, *answer.relation);
        }
    }
    report.blank_line();
    add_verdict(report, answers);
    return report.finish(test.verdict(), std::move(json));
}

}  // namespace graft

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/model/phrases.hpp"
#include "report/text.hpp"
#include "report/text/table.hpp"
#include "semantics/pi/report/pi_test.hpp"

namespace graft {
namespace {

constexpr std::size_t most_rounds_printed = 40;
constexpr std::size_t most_replies_listed = 12;

std::string pi_answer_word(const pi::Answer& answer) {
    if (!answer.holds) {
        return "unknown";
    }
    return *answer.holds ? "yes" : "no";
}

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

std::string strategy_text(const std::string& name, const pi::Strategy& strategy) {
    std::vector<std::string> replacements;
    replacements.reserve(strategy.substitution.size());
    for (const auto& [replaced, by] : strategy.substitution) {
        replacements.push_back(replaced + " := " + by);
    }
    std::string text = fmt::format("Under {}, the attacker wins{}:\n", name,
                                   replacements.empty() ? "" : " after substituting " + phrases::listed(replacements));
    const std::size_t printed = std::min(strategy.rounds.size(), most_rounds_printed);
    const std::size_t digits = std::to_string(printed).size();
    for (std::size_t index = 0; index < printed; ++index) {
        const pi::Strategy::Round& round = strategy.rounds[index];
        text += fmt::format("  {0:>{1}}  left   {2}\n  {3:{1}}  right  {4}\n  {3:{1}}  {5}\n", index + 1, digits,
                            round.pair.left, "", round.pair.right, attack_text(round));
    }
    if (printed < strategy.rounds.size()) {
        text += fmt::format("  ... {}, which --json includes\n",
                            phrases::counted(strategy.rounds.size() - printed, "more round"));
    }
    return text + (strategy.is_cut ? "  The rest of the strategy was not written out.\n\n" : "\n");
}

std::string relation_text(const pi::Answer& answer) {
    std::string text = fmt::format("Under {}, the defender keeps to {}, each up to renaming{}:\n", answer.name,
                                   phrases::counted(answer.relation->pairs.size(), "pair"),
                                   answer.took_shortcuts ? " and parallel composition" : "");
    for (const pi::Pair& pair : answer.relation->pairs) {
        text += fmt::format("  {}  WITH  {}\n", pair.left, pair.right);
    }
    return text + (answer.relation->is_cut ? "  A limit was reached before the rest was written out.\n\n" : "\n");
}

/// Whether no other answer says more: a finer yes, or a coarser no.
bool says_most(const pi::Answer& answer, const std::vector<pi::Answer>& all) {
    return std::ranges::none_of(all, [&](const pi::Answer& other) {
        return &other != &answer && other.holds == answer.holds &&
               (*answer.holds ? other.equivalence->implies(*answer.equivalence)
                              : answer.equivalence->implies(*other.equivalence));
    });
}

std::string pi_verdict_text(const PiTest& test, const Limits& limits) {
    const std::vector<pi::Answer>& answers = test.result.answers;
    std::size_t holding = 0;
    std::size_t failing = 0;
    std::set<StopReason> stops;
    for (const pi::Answer& answer : answers) {
        answer.holds ? void(++(*answer.holds ? holding : failing)) : void(stops.insert(answer.stop));
    }
    std::string text;
    if (answers.size() == 1 && stops.empty()) {
        text = fmt::format("{} under {}.\n", holding == 1 ? "Equivalent" : "Not equivalent", answers.front().name);
    } else if (holding == answers.size() || failing == answers.size()) {
        text = holding != 0 ? "Equivalent under all ten.\n" : "Equivalent under none of the ten.\n";
    } else if (holding + failing != 0) {
        text = fmt::format("Equivalent under {} of the ten, and not under {}.\n", holding, failing);
    }
    for (const StopReason stop : stops) {
        const bool is_default = stop == StopReason::max_states && !limits.max_states;
        text += fmt::format(
            "{} The search stopped {}; a difference may lie beyond.\n",
            holding + failing == 0 ? "No verdict." : "The rest is unknown.",
            is_default ? "at the default state limit, which --max-states replaces" : why_stopped(stop, limits));
    }
    return text;
}

}  // namespace

std::string text_report(const PiTest& test, const ReportContext& context) {
    const std::vector<pi::Answer>& answers = test.result.answers;
    std::vector<Row> rows;
    std::string evidence;
    for (const pi::Answer& answer : answers) {
        rows.push_back({answer.name, pi_answer_word(answer), pi_answer_ground(answer)});
        if (answer.strategy && says_most(answer, answers)) {
            evidence += strategy_text(answer.name, *answer.strategy);
        } else if (answer.relation && says_most(answer, answers)) {
            evidence += relation_text(answer);
        }
    }
    const std::string costs = context.costs ? "Peak memory: " + size_text(context.costs->peak_bytes) + "\n\n" : "";
    return aligned(rows) + '\n' + costs + evidence + pi_verdict_text(test, context.limits) +
           phrases::notes("Wrote", context.written);
}

}  // namespace graft

#include <fmt/format.h>

#include <array>
#include <span>

#include "report/model/debug.hpp"
#include "report/model/phrases.hpp"

namespace graft {
namespace {

std::string offer_lines(std::span<const Offer> offers) {
    Narration listing;
    for (const Offer& offer : offers) {
        listing.lines.insert(listing.lines.end(), offer.lines.begin(), offer.lines.end());
        listing.lines.back().what += offer.can_finish ? "" : "  (cannot finish)";
    }
    return phrases::trace(listing, true);
}

std::string some_offers(std::span<const Offer> offers, std::size_t most) {
    const std::size_t shown = std::min(most, offers.size());
    return offer_lines(offers.first(shown)) +
           (shown < offers.size() ? fmt::format("  and {} more\n", offers.size() - shown) : "");
}

std::string clause_lines(const PartialMatch& match, const std::string& indent) {
    // In the order of `CheckedClause::Status`.
    constexpr std::array marks{"holds", "FAILS", "open "};
    const std::string deeper = indent + "       ";
    std::string text;
    for (const CheckedClause& clause : match.clauses) {
        text += fmt::format("{}{}  {}\n", indent, marks.at(static_cast<std::size_t>(clause.status)), clause.text);
        text += clause.reason.empty() ? "" : deeper + clause.reason + '\n';
        for (const PartialMatch& part : clause.parts) {
            const std::string heading =
                clause.parts.size() > 1 ? fmt::format("Alternative {}", &part - clause.parts.data() + 1) : "Inside";
            text += fmt::format("{}{}{}{}:\n", deeper, heading, part.bindings.empty() ? "" : ", with ",
                                to_string(part.bindings));
            text += clause_lines(part, deeper + "  ");
        }
    }
    return text;
}

std::string attempt_text(const Explanation::Attempt& attempt) {
    const Place& place = attempt.place;
    std::string text = "\n";
    if (place.file) {
        text += *place.file + (place.line > 0 ? fmt::format(":{}:{}: ", place.line, place.column) : ": ");
    }
    text += attempt.call + '\n';
    if (!attempt.after.empty()) {
        constexpr std::size_t most_named = 12;
        const std::size_t skipped = attempt.after.size() - std::min(attempt.after.size(), most_named);
        text += fmt::format("After: {}{}\n", skipped > 0 ? phrases::counted(skipped, "rule") + ", then " : "",
                            fmt::join(std::span(attempt.after).subspan(skipped), "; "));
    }
    if (!attempt.match.bindings.empty()) {
        text += fmt::format("{}: {}\n", attempt.match.is_whole() ? "Match" : "Largest partial match",
                            to_string(attempt.match.bindings));
    }
    return text + (attempt.match.is_whole() ? "" : clause_lines(attempt.match, "  "));
}

}  // namespace

std::string outlook_text(const Outlook& outlook, std::size_t steps_taken, std::size_t most) {
    std::string text;
    for (const auto& [rule, narration] : outlook.errors) {
        text += fmt::format("Error: {}\n{}", rule, phrases::trace(narration));
    }
    if (!outlook.conditions.empty()) {
        text += fmt::format("Conditions that hold: {}\n", fmt::join(outlook.conditions, ", "));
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
    return text + (offers.empty() ? fmt::format("Nothing is enabled {}.\n", when)
                                  : fmt::format("Enabled {}:\n{}", when, some_offers(offers, most)));
}

std::string text_report(const Explanation& explanation) {
    constexpr std::size_t most_offers_shown = 10;
    std::string text = explanation.verdict + '\n' + some_offers(explanation.offers, most_offers_shown);
    for (const Explanation::Attempt& attempt : explanation.attempts) {
        text += attempt_text(attempt);
    }
    return text;
}

}  // namespace graft

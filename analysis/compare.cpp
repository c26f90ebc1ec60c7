#include "analysis/compare.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace graft {
namespace {

/// A finding with this many messages may have had more.
constexpr std::size_t most_messages_kept = 1000;

std::string place_of(const std::string& message) {
    const std::string start = message.substr(0, message.find(": "));
    const std::size_t colon = start.find_last_not_of("0123456789");
    const bool ends_in_line = colon != std::string::npos && colon + 1 < start.size() && start[colon] == ':';
    return ends_in_line ? start : message;
}

ComparedError compare_error(const std::vector<Run>& runs, const std::string& rule) {
    ComparedError error;
    error.rule = rule;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (runs[i].finding(rule) != nullptr) {
            error.matched_under.push_back(i);
        } else {
            (runs[i].exploration.complete() ? error.not_under : error.unknown_under).push_back(i);
        }
    }
    const auto length = [&](std::size_t run) { return runs[run].finding(rule)->trace.steps.size(); };
    error.witness = *std::min_element(error.matched_under.begin(), error.matched_under.end(),
                                      [&](std::size_t a, std::size_t b) { return length(a) < length(b); });
    return error;
}

void add_differing_places(Comparison& comparison, const ComparedError& error) {
    std::map<std::string, DifferingPlace> places;
    for (const std::size_t run : error.matched_under) {
        for (const std::string& message : comparison.runs[run].finding(error.rule)->messages) {
            const std::string name = place_of(message);
            DifferingPlace& place =
                places.try_emplace(name, DifferingPlace{{}, error.rule, name, message}).first->second;
            if (place.matched_under.empty() || place.matched_under.back() != run) {
                place.matched_under.push_back(run);
            }
        }
    }
    for (auto& [name, place] : places) {
        for (const std::size_t index : error.matched_under) {
            if (std::binary_search(place.matched_under.begin(), place.matched_under.end(), index)) {
                continue;
            }
            const Run& run = comparison.runs[index];
            const bool saw_all =
                run.exploration.complete() && run.finding(error.rule)->messages.size() < most_messages_kept;
            (saw_all ? place.not_under : place.unknown_under).push_back(index);
        }
        if (place.differs()) {
            comparison.differing_places.push_back(std::move(place));
        }
    }
}

void add_outcomes(Comparison& comparison) {
    constexpr std::size_t most_traced = 100;
    std::set<std::string> texts;
    for (const Run& run : comparison.runs) {
        std::ranges::transform(run.exploration.outcomes, std::inserter(texts, texts.end()), &Outcome::text);
    }
    std::size_t traced = 0;
    for (const std::string& text : texts) {
        ComparedOutcome& outcome = comparison.outcomes.emplace_back(ComparedOutcome{{}, text});
        for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
            const Run& run = comparison.runs[index];
            (run.outcome(text) != nullptr ? outcome.matched_under
                                          : (run.exploration.complete() ? outcome.not_under : outcome.unknown_under))
                .push_back(index);
        }
        if (Run& witness = comparison.runs[outcome.matched_under.front()];
            outcome.differs() && traced++ < most_traced) {
            witness.trace(*witness.outcome(text));
        }
    }
}

}  // namespace

bool Comparison::has_subject() const {
    const auto defines_errors = [](const Run& run) { return !run.error_rules.empty() || run.has_outcomes; };
    return runs.size() > 1 && (behaviour || !errors.empty() || std::any_of(runs.begin(), runs.end(), defines_errors));
}

Verdict Comparison::verdict() const {
    if (std::any_of(errors.begin(), errors.end(), [](const ComparedError& error) { return error.differs(); }) ||
        std::ranges::any_of(outcomes, &ComparedOutcome::differs)) {
        return Verdict::finding;
    }
    if (behaviour) {
        return behaviour->verdict();
    }
    const bool complete =
        std::all_of(runs.begin(), runs.end(), [](const Run& run) { return run.exploration.complete(); });
    return complete && has_subject() ? Verdict::clean : Verdict::unknown;
}

Comparison compare(std::vector<Run> runs) {
    Comparison comparison;
    comparison.runs = std::move(runs);
    std::set<std::string> matched;
    for (const Run& run : comparison.runs) {
        for (const Finding& finding : run.exploration.errors) {
            matched.insert(finding.rule);
        }
    }
    for (const std::string& rule : matched) {
        comparison.errors.push_back(compare_error(comparison.runs, rule));
        add_differing_places(comparison, comparison.errors.back());
    }
    add_outcomes(comparison);
    return comparison;
}

std::size_t ComparisonMatrix::count(Verdict verdict) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(entries, [&](const Entry& entry) { return entry.comparison.verdict() == verdict; }));
}

Verdict ComparisonMatrix::verdict() const {
    if (count(Verdict::finding) > 0) {
        return Verdict::finding;
    }
    return count(Verdict::unknown) > 0 ? Verdict::unknown : Verdict::clean;
}

}  // namespace graft

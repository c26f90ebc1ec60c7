#include "analysis/run.hpp"

#include <algorithm>

namespace graft {

std::vector<std::string> texts_of(const std::vector<Assumption>& assumptions) {
    std::vector<std::string> texts;
    std::ranges::transform(assumptions, std::back_inserter(texts), &Assumption::text);
    return texts;
}

Verdict Run::verdict() const {
    if (!exploration.errors.empty()) {
        return Verdict::finding;
    }
    return exploration.complete() ? Verdict::clean : Verdict::unknown;
}

const Finding* Run::finding(std::string_view rule) const {
    const auto found = std::find_if(exploration.errors.begin(), exploration.errors.end(),
                                    [&](const Finding& error) { return error.rule == rule; });
    return found == exploration.errors.end() ? nullptr : &*found;
}

const Outcome* Run::outcome(std::string_view text) const {
    const auto found = std::ranges::lower_bound(exploration.outcomes, text, {}, &Outcome::text);
    return found == exploration.outcomes.end() || found->text != text ? nullptr : &*found;
}

void Run::trace(const Outcome& outcome) {
    Finding finding = outcome.run();
    Narration narration = narrate ? narrate(finding) : graft::narrate(finding);
    outcome_runs[outcome.text] = {std::move(finding), std::move(narration)};
}

bool Run::trace_outcomes(const std::string& text) {
    bool found = false;
    for (const Outcome& candidate : exploration.outcomes) {
        if (candidate.text == text || (outcome(text) == nullptr && candidate.text.find(text) != std::string::npos)) {
            trace(candidate);
            found = true;
        }
    }
    return found;
}

const Narration& Run::narration(const Finding& finding) const {
    if (const auto traced = outcome_runs.find(finding.match.label);
        traced != outcome_runs.end() && &traced->second.first == &finding) {
        return traced->second.second;
    }
    if (exploration.unsupported && &*exploration.unsupported == &finding) {
        return narrations.back();
    }
    return narrations[static_cast<std::size_t>(&finding - exploration.errors.data())];
}

}  // namespace graft

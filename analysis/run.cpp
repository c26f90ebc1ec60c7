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

const Narration& Run::narration(const Finding& finding) const {
    return narrations[static_cast<std::size_t>(&finding - exploration.errors.data())];
}

}  // namespace graft

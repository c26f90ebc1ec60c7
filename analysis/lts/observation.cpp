#include "analysis/lts/observation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/lts/glob.hpp"
#include "base/source.hpp"

namespace graft {
namespace {

constexpr std::size_t most_names_kept = 1000;

std::string_view name_in(std::string_view label) {
    return label.substr(0, label.find('('));
}

void observe_output(const Transition& step, std::vector<std::string>& events) {
    for (std::string_view text = step.output; !text.empty();) {
        const std::string_view line = text.substr(0, text.find('\n'));
        // The verb keeps a printed `i` or `tau` from being silent.
        events.push_back(fmt::format("print({})", line));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
}

}  // namespace

bool fits_pattern(std::string_view pattern, std::string_view text) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == text;
    }
    if (!text.starts_with(pattern.substr(0, star))) {
        return false;
    }
    for (std::size_t found = 0; star != std::string_view::npos; star = pattern.find('*')) {
        found = text.find(pattern.substr(0, star));
        if (found == std::string_view::npos) {
            return false;
        }
        text.remove_prefix(found + star);
        pattern.remove_prefix(star + 1);
    }
    return text.ends_with(pattern);
}

std::optional<Observation> general_observation(std::string_view name) {
    if (name == "rules") {
        const auto observe = [](const Transition& step, std::vector<std::string>& events) {
            events.emplace_back(step.action);
        };
        return Observation{observe, "rule names"};
    }
    if (name == "output") {
        return Observation{observe_output, "printed output"};
    }
    return name == "labels" ? std::optional(Observation{}) : std::nullopt;
}

Relabelling LabelFilter::relabelling() {
    return empty() ? Relabelling() : [this](std::string_view label) { return apply(label); };
}

std::string LabelFilter::apply(std::string_view label) {
    if (names_.size() < most_names_kept) {
        names_.emplace(name_in(label));
    }
    std::string result(label);
    for (const std::string_view old : {label, name_in(label)}) {
        if (const auto found = renamed.find(std::string(old)); found != renamed.end()) {
            used_.insert(found->first);
            result = found->second == "tau" ? "tau" : found->second + std::string(label.substr(old.size()));
            break;
        }
    }
    const bool is_shown = shown.empty() || matches(shown, label);
    return matches(hidden, label) || !is_shown ? "tau" : result;
}

bool LabelFilter::matches(const std::vector<std::string>& patterns, std::string_view label) {
    bool found = false;
    for (const std::string& pattern : patterns) {
        if (fits_pattern(pattern, label) || fits_pattern(pattern, name_in(label))) {
            used_.insert(pattern);
            found = true;
        }
    }
    return found;
}

bool LabelFilter::shows_nothing() const {
    return !shown.empty() && std::ranges::none_of(shown, [&](const std::string& name) { return used_.contains(name); });
}

std::vector<std::string> LabelFilter::warnings() const {
    std::set<std::string> patterns(hidden.begin(), hidden.end());
    patterns.insert(shown.begin(), shown.end());
    for (const auto& [old, name] : renamed) {
        patterns.insert(old);
    }
    const std::vector<std::string> names(names_.begin(), names_.end());
    std::vector<std::string> lines;
    for (const std::string& pattern : patterns) {
        if (!used_.contains(pattern)) {
            lines.push_back(fmt::format("no visible label matches '{}'{}", pattern, did_you_mean(pattern, names)));
        }
    }
    return lines;
}

}  // namespace graft

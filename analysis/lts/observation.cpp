#include "analysis/lts/observation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>

#include "analysis/lts/glob.hpp"
#include "base/source.hpp"

namespace graft {
namespace {

constexpr std::size_t most_names_kept = 1000;

/// The length of the identifier that the text starts with.
std::size_t identifier_length(std::string_view text) {
    const auto is_word = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte == '\'' || byte >= 0x80;
    };
    return std::ranges::find_if_not(text, is_word) - text.begin();
}

/// What precedes an action's arguments, or a gate's offers.
std::string_view name_in(std::string_view action) {
    const std::size_t length = identifier_length(action);
    const std::string_view rest = action.substr(std::min(action.size(), action.find_first_not_of(' ', length)));
    const bool has_offers = length > 0 && (rest.starts_with('!') || rest.starts_with('?')) && !rest.starts_with("!=");
    return action.substr(0, has_offers ? length : action.find('('));
}

/// The sorted parts of a multi-action of mCRL2. Any other label, such as `x = a|b`, is one action.
std::vector<std::string> actions_in(std::string_view label) {
    std::vector<std::string> actions(1);
    int depth = 0;
    for (const char byte : label) {
        depth += (byte == '(' ? 1 : 0) - (byte == ')' ? 1 : 0);
        if (byte == '|' && depth == 0) {
            actions.emplace_back();
        } else {
            actions.back() += byte;
        }
    }
    for (std::string& action : actions) {
        boost::trim(action);
        const std::size_t name = identifier_length(action);
        const bool is_action = name > 0 && (name == action.size() || (action[name] == '(' && action.back() == ')'));
        if (!is_action || actions.size() == 1) {
            return {std::string(label)};
        }
    }
    std::ranges::sort(actions);
    return actions;
}

std::string multi_action(const std::vector<std::string>& actions) {
    return actions.empty() ? "tau" : fmt::format("{}", fmt::join(actions, "|"));
}

void observe_output(const Transition& step, std::vector<std::string>& events) {
    for (std::string_view text = step.output; !text.empty();) {
        const std::string_view line = text.substr(0, text.find('\n'));
        // The verb keeps a printed `tau` from being silent.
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
    return [this](std::string_view label) {
        return empty() && label.find('|') == std::string_view::npos ? std::string(label) : apply(label);
    };
}

std::string LabelFilter::apply(std::string_view label) {
    std::vector<std::string> actions = actions_in(label);
    if (actions.size() == 1) {
        return apply_to_action(label, shown.empty());
    }
    const std::string whole = multi_action(actions);
    const bool is_shown = shown.empty() || matches_whole(shown, whole);
    const bool is_hidden = matches_whole(hidden, whole);
    for (const auto& [old, name] : renamed) {
        if (matches_whole({old}, whole) && is_shown && !is_hidden) {
            return name;
        }
    }
    for (std::string& action : actions) {
        action = apply_to_action(action, is_shown);
    }
    std::erase(actions, "tau");
    std::ranges::sort(actions);
    return is_hidden ? "tau" : multi_action(actions);
}

std::string LabelFilter::apply_to_action(std::string_view action, bool is_shown) {
    if (names_.size() < most_names_kept) {
        names_.emplace(name_in(action));
    }
    std::string result(action);
    for (const std::string_view old : {action, name_in(action)}) {
        if (const auto found = renamed.find(std::string(old)); found != renamed.end()) {
            used_.insert(found->first);
            result = found->second == "tau" ? "tau" : found->second + std::string(action.substr(old.size()));
            break;
        }
    }
    is_shown = matches(shown, action) || is_shown;
    return matches(hidden, action) || !is_shown ? "tau" : result;
}

bool LabelFilter::matches(const std::vector<std::string>& patterns, std::string_view action) {
    bool found = false;
    for (const std::string& pattern : patterns) {
        if (fits_pattern(pattern, action) || fits_pattern(pattern, name_in(action))) {
            used_.insert(pattern);
            found = true;
        }
    }
    return found;
}

/// Only a pattern that spells out a multi-action can stand for all of one, so `log*` never hides more than `log`.
bool LabelFilter::matches_whole(const std::vector<std::string>& patterns, const std::string& whole) {
    bool found = false;
    for (const std::string& pattern : patterns) {
        if (multi_action(actions_in(pattern)) == whole) {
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

#pragma once

#include <map>
#include <set>

#include "analysis/lts/from_machine.hpp"

namespace graft {

/// What is seen of a model's steps.
struct Observation {
    Observer observer;                    ///< Empty: each step's label.
    std::string meaning = "step labels";  ///< For reports.
    /// If it is known: the only rules and recipes whose steps can show anything.
    std::optional<std::vector<std::string>> actions;
};

/// What can be seen of any grammar: `labels`, `rules` (names without arguments) or `output` (line by line).
std::optional<Observation> general_observation(std::string_view name);

/// Hides and renames actions. A pattern is a whole action, or its name: the `put` of `put(1)` and of `put !1`. In it,
/// `*` stands for any text. The actions of a multi-action, as in `a|b(1)`, are filtered one by one, and sorted.
class LabelFilter {
public:
    std::vector<std::string> hidden;
    std::vector<std::string> shown;              ///< If there are any, all else is hidden.
    std::map<std::string, std::string> renamed;  ///< Without `*`. Renaming a name keeps the arguments.

    [[nodiscard]] bool empty() const { return hidden.empty() && shown.empty() && renamed.empty(); }
    /// The filter must outlive it.
    Relabelling relabelling();
    /// Whether there are labels to show, and none of them has occurred so far.
    [[nodiscard]] bool shows_nothing() const;
    /// One for each pattern that has matched no label so far.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    std::string apply(std::string_view label);
    std::string apply_to_action(std::string_view action, bool is_shown);
    bool matches(const std::vector<std::string>& patterns, std::string_view action);
    bool matches_whole(const std::vector<std::string>& patterns, const std::string& whole);

    std::set<std::string> used_;
    std::set<std::string> names_;  ///< Of the first labels, for suggestions.
};

}  // namespace graft

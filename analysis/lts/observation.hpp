#pragma once

#include <map>
#include <set>

#include "analysis/lts/from_machine.hpp"

namespace graft {

/// What is seen of a model's steps.
struct Observation {
    Observer observer;                    ///< Empty: each step's label.
    std::string meaning = "step labels";  ///< For reports.
};

/// What can be seen of any grammar: `labels`, `rules` (names without arguments) or `output` (line by line).
std::optional<Observation> general_observation(std::string_view name);

/// Hides and renames labels. A pattern is a whole label, or the name before a label's `(`; `*` stands for any text.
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
    bool matches(const std::vector<std::string>& patterns, std::string_view label);

    std::set<std::string> used_;
    std::set<std::string> names_;  ///< Of the first labels, for suggestions.
};

}  // namespace graft

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/trace.hpp"
#include "rules/grammar.hpp"

namespace graft {

/// Describes the processes along one run in their language's terms, where the page cannot read those off the graph.
class ProcessDescriber {
public:
    virtual ~ProcessDescriber() = default;

    /// Called for each step from the start on.
    virtual void follow(const Step& step) = 0;
    /// A JSON object for each process. It has the name of its `node`, the `name` that traces give it, and `waits`: a
    /// list of `{process, phrase}`. It may have the `place` in the source where it stands, as `file:line`. One
    /// without a `name` describes what the processes share. Any other members are for the language's own view.
    [[nodiscard]] virtual std::vector<std::string> describe(const HostGraph& graph) const = 0;
};

/// What a language adds to the page.
struct LanguagePage {
    /// Style sheets, and modules that add to the lists in `report/html/page/views.js`.
    std::vector<std::string_view> files;
    std::string_view (*text_of)(std::string_view file) = nullptr;
    /// Gives null for a grammar of another language.
    std::unique_ptr<ProcessDescriber> (*describer_for)(const Grammar& grammar) = nullptr;
};

}  // namespace graft

#include "semantics/nets/describe.hpp"

#include <fmt/core.h>

#include <utility>

namespace graft::nets {
namespace {

/// A sum of tokens.
class Bag {
public:
    void add(const NetPlace& place, std::int64_t tokens) {
        if (tokens != 0) {
            text_ += fmt::format("{}{}{}", text_.empty() ? "" : " + ", tokens == 1 ? "" : fmt::format("{}*", tokens),
                                 place.shown());
        }
    }
    [[nodiscard]] std::string text() const { return text_.empty() ? "nothing" : text_; }

private:
    std::string text_;
};

std::string firing_text(const Net& net, const NetTransition& transition) {
    Bag taken;
    Bag given;
    std::string resets;
    for (const Arc& arc : transition.arcs) {
        taken.add(net.places[arc.place], arc.takes);
        given.add(net.places[arc.place], arc.gives);
        resets += arc.resets ? ", after emptying " + net.places[arc.place].shown() : "";
    }
    return fmt::format("{}: {} -> {}{}", transition.shown(), taken.text(), given.text(), resets);
}

std::string marking_text(const Net& net) {
    Bag marking;
    for (const NetPlace& place : net.places) {
        marking.add(place, place.tokens);
    }
    return marking.text();
}

}  // namespace

std::string tokens_text(const Net& net, const std::vector<std::int64_t>& tokens) {
    Bag bag;
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        bag.add(net.places[place], tokens[place]);
    }
    return bag.text();
}

Narration describe(const Grammar& grammar, const Finding& finding) {
    Narration narration = narrate(finding);
    const Net net = net_of(grammar.start);
    const Directory transitions(net.transitions);
    std::size_t told = 0;
    for (TraceLine& line : narration.lines) {
        const Step& step = finding.trace.steps[line.step - 1];
        const NetTransition* transition = transitions.find(step.label);
        if (std::exchange(told, line.step) != line.step && step.action == "fire" && transition != nullptr) {
            line.what = firing_text(net, *transition);
        }
    }
    if (finding.rule.empty()) {
        return narration;
    }
    if (finding.rule == "deadlock" && narration.explanation.empty()) {
        narration.explanation = net.final_markings.empty() ? "No transition is enabled."
                                                           : "No transition is enabled, and the marking is not final.";
    }
    narration.explanation +=
        fmt::format("{}Marking: {}", narration.explanation.empty() ? "" : "\n", marking_text(net_of(finding.graph)));
    return narration;
}

}  // namespace graft::nets

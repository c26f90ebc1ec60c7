#include <algorithm>
#include <map>
#include <set>

#include "semantics/scoop/report/configuration.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {

bool makes_handler(const Application& application) {
    return application.rule.starts_with("create_root") || application.rule.starts_with("create_handler");
}

namespace {

/// Turns the rule applications of a trace into lines. A rule that has a label and an owner makes a line; it stands
/// at the instruction `i` of that rule, or of the last rule that had one for the same handler.
class Narrator {
public:
    Narrator(const Grammar& grammar, const Finding& finding, Configuration& state) : state_(state) {
        for (const Rule& rule : grammar.rules) {
            if (!rule.label.empty() && !rule.name.starts_with("pick_")) {
                labelled_.insert(rule.name);
            }
        }
        for (const Binding& binding : finding.match.bindings) {
            mentioned_.insert(bound_to(finding.match, binding.variable));
        }
    }

    std::vector<TraceLine> narrate(const Trace& trace) && {
        for (const Step& step : trace.steps) {
            ++step_;
            for (const Application& application : step.applications) {
                note(application);
            }
        }
        return std::move(lines_);
    }

private:
    void note(const Application& application) {
        if (makes_handler(application)) {
            state_.name_handler(bound_to(application, "s"), bound_to(application, "c"));
        }
        const std::string handler = application.owner ? application.owner->name : bound_to(application, "h");
        const std::string place = state_.get(bound_to(application, "i"), {"place"});
        if (!place.empty() && !is_in_library(place)) {
            places_[handler] = place;
        }
        if (!application.owner || !labelled_.contains(application.rule) || is_in_library(place)) {
            return;
        }
        std::string what = state_.with_names(application.label);
        if (application.rule.starts_with("write")) {
            // Assignments are many, so only those to a field that the error is about are shown.
            if (!mentioned_.contains(bound_to(application, "c"))) {
                return;
            }
            const std::string object = bound_to(application, "o");
            what += " := " + (state_.type(object) == "Basic" ? bound_to(application, "n") : state_.name(object));
        }
        add({step_, state_.name(handler), places_[handler], std::move(what)});
    }

    /// The handlers that one block reserves or releases share a line.
    void add(TraceLine line) {
        for (const std::string_view verb : {"reserves ", "releases "}) {
            TraceLine* last = lines_.empty() ? nullptr : &lines_.back();
            if (last != nullptr && last->step == line.step && last->who == line.who && last->where == line.where &&
                last->what.starts_with(verb) && line.what.starts_with(verb)) {
                last->what += ", " + line.what.substr(verb.size());
                return;
            }
        }
        lines_.push_back(std::move(line));
    }

    Configuration& state_;
    std::set<std::string> labelled_;
    std::set<std::string> mentioned_;
    std::map<std::string, std::string> places_;
    std::vector<TraceLine> lines_;
    std::size_t step_ = 0;
};

void explain(const Finding& finding, const Configuration& state, Narration& narration) {
    const std::string handler = bound_to(finding.match, "h");
    const std::string& message = finding.match.label;
    const std::string own_place = state.get(bound_to(finding.match, "i"), {"place"}) + ": ";
    if (!handler.empty() && message.starts_with(own_place)) {
        narration.place = state.place(state.get(handler, {"top"}));
        narration.explanation = explain_failure(state, handler, message.substr(own_place.size()));
    } else if (const std::string lost = bound_to(finding.match, "e"); state.type(lost) == "RaisedException") {
        narration.place = state.get(lost, {"place"});
        narration.explanation = message + ". Nobody recovers from this.";
    } else if (finding.rule == "deadlock" && !handler.empty()) {
        narration.explanation = explain_deadlock(state, handler);
    } else if (finding.rule == "stuck") {
        narration.explanation = explain_stuck(state);
    } else if (finding.rule == "divergence") {
        narration.explanation = explain_divergence(state);
    } else {
        narration.explanation = state.with_names(message);
    }
}

}  // namespace

Narration describe(const Grammar& grammar, const Finding& finding) {
    Configuration state(finding.graph);
    Narration narration{Narrator(grammar, finding, state).narrate(finding.trace), {}, {}, finding.match.bindings};
    explain(finding, state, narration);
    for (Binding& binding : narration.bindings) {
        if (auto* node = std::get_if<NodeName>(&binding.value)) {
            node->name = state.name(node->name);
        }
    }
    return narration;
}

}  // namespace graft::scoop

#include "workbench/output/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/front_end/front_end.hpp"

namespace graft {
namespace {

bool is_numbered(const std::filesystem::path& pattern) {
    return instantiate(pattern, "") != pattern;
}

}  // namespace

Recorder::Recorder(const std::vector<std::filesystem::path>& files, const std::string& name, Outputs& outputs)
    : outputs_(outputs) {
    const MarkLabels groove_labels{.initial = "$start", .open = open_mark, .final = "$final", .error = "$error-"};
    // A tool that reads .aut takes marks for behaviour, but without this one it would take open states for dead.
    const MarkLabels aut_labels{.open = open_mark};
    for (const std::filesystem::path& file : files) {
        const std::string extension = extension_of(file);
        if (extension == ".gst") {
            graph_patterns_.push_back(file);
        } else if (extension != ".json" && extension != ".txt") {
            spaces_.emplace_back(outputs, file, name, extension == ".aut" ? aut_labels : groove_labels,
                                 AutQuotes::always);
        }
    }
}

void Recorder::watch(ExploreOptions& options, const std::optional<Observation>& observation) {
    observer_ = observation.value_or(Observation{}).observer;
    if (spaces_.empty() && graph_patterns_.empty()) {
        return;
    }
    options.on_state = [this](const StateView& state) {
        record(state, false);
        return true;
    };
    options.on_open_state = [this](const StateView& state) { record(state, true); };
}

void Recorder::finish(Run& run) {
    outputs_.end_series();
    for (StateSpaceFile& space : spaces_) {
        space.publish();
    }
    if (!graph_patterns_.empty() && results_ == 0) {
        run.warnings.emplace_back("no final or error state was found, so no .gst file was written");
    }
    if (results_ > 1 && !std::ranges::all_of(graph_patterns_, is_numbered)) {
        run.warnings.push_back(fmt::format(
            "only the first of {} final or error states was written; put # in the name to get all", results_));
    }
}

void Recorder::record(const StateView& state, bool is_open) {
    for (StateSpaceFile& space : spaces_) {
        StateSpaceWriter& writer = space.writer();
        writer.state(state.number, {state.depth == 0, is_open, state.is_final, false, state.errors});
        for (const Transition& transition : state.transitions) {
            events_.clear();
            if (observer_) {
                observer_(transition, events_);
            }
            writer.transition(state.number, events_.size() == 1 ? events_.front() : transition.label,
                              transition.target);
        }
    }
    if (!state.is_final && state.errors.empty()) {
        return;
    }
    ++results_;
    for (const std::filesystem::path& pattern : graph_patterns_) {
        if (results_ == 1 || is_numbered(pattern)) {
            const std::filesystem::path file = instantiate(pattern, std::to_string(state.number));
            outputs_.write_in_series(pattern, file, graph_file_text(outputs_, file, state.graph()));
        }
    }
}

}  // namespace graft

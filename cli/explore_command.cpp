#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "graft/cli/formats.hpp"
#include "graft/cli/gallery.hpp"
#include "graft/cli/publish.hpp"
#include "graft/cli/search.hpp"
#include "graft/semantics/interaction/stuck.hpp"

namespace graft::cli {
namespace {

/// Writes what `--out` asks for while the search runs.
class Recorder {
public:
    Recorder(const std::vector<std::filesystem::path>& files, const std::string& name, Outputs& outputs)
        : outputs_(outputs) {
        const MarkLabels groove_labels{.initial = "$start", .open = "$open", .final = "$final", .error = "$error-"};
        for (const std::filesystem::path& file : files) {
            require_format(file, fmt::format("{} .gst .json .txt", state_space_formats));
            const std::string extension = extension_of(outputs.check(file));
            if (extension == ".gst") {
                graph_patterns_.push_back(file);
            } else if (extension != ".json" && extension != ".txt") {
                // A tool that reads .aut would take marks for behaviour.
                spaces_.emplace_back(outputs, file, name, extension == ".aut" ? MarkLabels{} : groove_labels,
                                     AutQuotes::always);
                has_unmarked_space_ |= extension == ".aut";
            }
        }
    }

    void watch(ExploreOptions& options) {
        if (spaces_.empty() && graph_patterns_.empty()) {
            return;
        }
        options.on_state = [this](const StateView& state) {
            record(state, false);
            return true;
        };
        options.on_open_state = [this](const StateView& state) { record(state, true); };
    }

    void finish(Run& run) {
        for (StateSpaceFile& space : spaces_) {
            space.publish();
        }
        if (has_unmarked_space_ && !run.exploration.complete()) {
            run.warnings.emplace_back("in the .aut file, the unexplored states look like dead ones");
        }
        if (!graph_patterns_.empty() && results_ == 0) {
            run.warnings.emplace_back("no final or error state was found, so no .gst file was written");
        }
        if (results_ > 1 && !std::all_of(graph_patterns_.begin(), graph_patterns_.end(), is_numbered)) {
            run.warnings.push_back(fmt::format(
                "only the first of {} final or error states was written; put # in the name to get all", results_));
        }
    }

private:
    static bool is_numbered(const std::filesystem::path& pattern) { return instantiate(pattern, "") != pattern; }

    void record(const StateView& state, bool is_open) {
        for (StateSpaceFile& space : spaces_) {
            space.writer().state(state.number, {state.depth == 0, is_open, state.is_final, false, state.errors});
            for (const Transition& transition : state.transitions) {
                space.writer().transition(state.number, transition.label, transition.target);
            }
        }
        if (!state.is_final && state.errors.empty()) {
            return;
        }
        ++results_;
        for (const std::filesystem::path& pattern : graph_patterns_) {
            if (results_ == 1 || is_numbered(pattern)) {
                write_graph(outputs_, instantiate(pattern, std::to_string(state.number)), state.graph());
            }
        }
    }

    Outputs& outputs_;
    std::list<StateSpaceFile> spaces_;
    std::vector<std::filesystem::path> graph_patterns_;
    std::uint64_t results_ = 0;
    bool has_unmarked_space_ = false;
};

Run search_for_stuck(const Subject& subject, const Options& options, ExploreOptions how) {
    const SystemOptions& system = options.model.system;
    if (!subject.model.heeds_system_options) {
        refuse_file(options.model.input, "--stuck is for interaction systems (X.is)");
    }
    if (system.symmetry || !system.ports.empty() || !system.view.empty()) {
        refuse_file(options.model.input,
                    "--stuck follows components by name, so it does not go with --symmetry, --ports or --view");
    }
    interaction::StuckWatch watch(subject.machine, how);
    Exploration exploration = search(subject, how);
    watch.conclude(exploration);
    Run run = subject.conclude(std::move(exploration));
    run.error_rules.emplace(interaction::stuck_error);
    return run;
}

}  // namespace

ExitStatus explore_command(const Options& options) {
    const Stopwatch loading;
    Outputs outputs;
    const Subject subject = Subject::load(options, options.only_semantics(), outputs);
    const double load_seconds = loading.seconds();

    ExploreOptions how = search_options(options);
    Gallery gallery(options, outputs);
    Recorder recorder(options.out, subject.machine.grammar().name, outputs);
    recorder.watch(how);
    Run run = options.stuck ? search_for_stuck(subject, options, how) : subject.conclude(search(subject, how));
    recorder.finish(run);
    gallery.add(subject, run);
    return publish(run, options, how.limits, load_seconds, outputs, gallery.exhibits);
}

}  // namespace graft::cli

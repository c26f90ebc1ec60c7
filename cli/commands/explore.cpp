#include "cli/commands/invocation.hpp"
#include "workbench/output/recorder.hpp"

namespace graft::cli {

ExitStatus explore_command(const Options& options) {
    Invocation call(options);
    Model model = call.load(options.request());
    if (model.search) {
        call.require_plain_search(model.search_option);
    }
    for (const std::filesystem::path& file : options.out) {
        if (const std::string extension = extension_of(file); extension != ".json" && extension != ".txt") {
            call.require_plain_search("--out " + file.string());
        }
    }
    call.prepare_outputs(std::string(state_space_formats) + " .gst .json .txt");
    SearchSeries series = call.series({&model});
    Recorder recorder(options.out, model.grammar().name, call.outputs);
    Run run = [&] {
        ProgressLine search = call.search(model.semantics);
        recorder.watch(search.options, model.observation);
        return series.explore_next(model, search.options);
    }();
    if (!series.is_leader()) {
        return ExitStatus::clean;
    }
    recorder.finish(run);
    for (const std::string& text : options.outcomes) {
        if (!run.trace_outcomes(text)) {
            run.warnings.push_back("--outcome: no outcome that was found contains '" + text + "'");
        }
    }
    call.add_to_page(model, run);
    return call.publish(run);
}

}  // namespace graft::cli

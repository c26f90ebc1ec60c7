#include "workbench/output/page.hpp"
#include "cli/commands/invocation.hpp"
#include "workbench/output/recorder.hpp"
#include "workbench/explore.hpp"
#include "semantics/interaction/stuck.hpp"

namespace graft::cli {
namespace {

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
    Subject subject = Subject::load(options, options.only_semantics(), outputs);
    const double load_seconds = loading.seconds();

    ExploreOptions how = search_options(options);
    if (options.stuck) {
        require_plain_search(options, "--stuck");
    }
    for (const std::filesystem::path& file : options.out) {
        if (const std::string extension = extension_of(file); extension != ".json" && extension != ".txt") {
            require_plain_search(options, "--out " + file.string());
        }
    }
    Series series(options, {&subject}, outputs);
    if (!series.reports()) {
        series.run_next(subject, how);
        return ExitStatus::clean;
    }
    Gallery gallery(options, outputs);
    Recorder recorder(options.out, subject.machine.grammar().name, outputs);
    recorder.watch(how, subject.model.observation);
    Run run = options.stuck ? search_for_stuck(subject, options, how) : series.run_next(subject, how);
    recorder.finish(run);
    gallery.add(subject, run);
    return publish(run, options, how.limits, load_seconds, outputs, gallery.exhibits);
}

}  // namespace graft::cli

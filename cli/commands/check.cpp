#include <algorithm>

#include "workbench/check.hpp"
#include "workbench/output/formats.hpp"
#include "workbench/output/page.hpp"
#include "cli/process/limits.hpp"
#include "workbench/load/load.hpp"
#include "cli/commands/invocation.hpp"

namespace graft::cli {
namespace {

void write_last_graph(const temporal::Check& check, const Options& options, Outputs& outputs) {
    const auto shown = std::ranges::find_if(
        check.outcomes, [](const temporal::Outcome& outcome) { return outcome.evidence.has_value(); });
    for (const std::filesystem::path& file : options.out) {
        if (extension_of(file) == ".gst" && shown != check.outcomes.end()) {
            write_graph(outputs, file, shown->evidence.value().path.graph);
        }
    }
}

void require_check_formats(const Options& options, Outputs& outputs) {
    for (const std::filesystem::path& file : options.out) {
        require_format(file, ".gst .json .txt");
        outputs.check(file);
    }
}

}  // namespace

ExitStatus check_command(const Options& options, const CheckOptions& asked) {
    const Stopwatch loading;
    Outputs outputs;
    const CheckedSubject checked = CheckedSubject::load(options, asked, outputs);
    const double load_seconds = loading.seconds();
    require_check_formats(options, outputs);

    Gallery gallery(options, outputs);
    ExploreOptions how = search_options(options);
    how.hunting = asked.hunting;
    const temporal::Check check = checked.check(how);
    write_last_graph(check, options, outputs);
    gallery.add(checked.subject, check);
    return publish(check, options, how.limits, load_seconds, outputs, gallery.exhibits);
}

std::optional<ExitStatus> replay_check(Options options, const std::filesystem::path& report) {
    std::optional<temporal::Check> saved = [&] {
        const Unwatched reading;
        return read_check(report);
    }();
    const auto has_path = [](const temporal::Outcome& outcome) { return outcome.evidence.has_value(); };
    if (!saved || std::ranges::none_of(saved->outcomes, has_path)) {
        return {};
    }
    // The same question gives the same machine, in which the choices mean the same.
    CheckOptions asked{.fairness = saved->fairness};
    for (const temporal::Outcome& outcome : saved->outcomes) {
        outcome.name.empty() ? asked.formulas.push_back({outcome.logic, outcome.text})
                             : asked.claims.push_back(outcome.name);
    }
    std::erase_if(saved->outcomes, std::not_fn(has_path));
    if (options.semantics.empty()) {
        options.semantics = {saved->run.semantics};
    }
    options.model.fine_steps = saved->has_fine_steps;
    Outputs outputs;
    outputs.protect({report});
    const CheckedSubject checked = CheckedSubject::load(options, asked, outputs);
    require_check_formats(options, outputs);
    for (temporal::Outcome& outcome : saved->outcomes) {
        try {
            temporal::replay(checked.subject.machine, outcome.evidence.value(), options.limits);
        } catch (const InputError& error) {
            throw with_file(error, report);
        }
        checked.narrate(outcome.evidence.value());
    }
    saved->is_replay = true;
    write_last_graph(*saved, options, outputs);
    return publish(*saved, options, {}, 0, outputs);
}

}  // namespace graft::cli

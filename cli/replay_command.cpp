#include <fmt/core.h>

#include "graft/analysis/replay.hpp"
#include "graft/cli/check.hpp"
#include "graft/cli/formats.hpp"
#include "graft/cli/load.hpp"
#include "graft/cli/option_values.hpp"
#include "graft/cli/process.hpp"
#include "graft/cli/search.hpp"
#include "graft/report/json.hpp"
#include "graft/report/text.hpp"
#include "graft/semantics/interaction/stuck.hpp"

namespace graft::cli {
namespace {

/// The traces that are asked for, all under one semantics.
std::vector<ReportedTrace> chosen_traces(const Options& options, const ReplayOptions& replay) {
    std::vector<ReportedTrace> traces = read_traces(replay.report);
    std::erase_if(traces,
                  [&](const ReportedTrace& trace) { return !replay.rule.empty() && trace.rule != replay.rule; });
    if (traces.empty()) {
        refuse_file(replay.report,
                    fmt::format("the report has no trace to {}", replay.rule.empty() ? "an error" : replay.rule));
    }
    // A semantics that the report does not know is tried on the report's first.
    std::string semantics = traces.front().semantics;
    for (const ReportedTrace& trace : traces) {
        if (trace.semantics == options.only_semantics()) {
            semantics = trace.semantics;
        }
    }
    std::erase_if(traces, [&](const ReportedTrace& trace) { return trace.semantics != semantics; });
    return traces;
}

}  // namespace

ExitStatus replay_command(const Options& options, const ReplayOptions& replay) {
    if (replay.report.empty()) {
        refuse_usage(
            "stepping by hand or at random is not available in this version of graft; simulate needs --replay");
    }
    if (const std::optional<ExitStatus> status = replay_check(options, replay.report)) {
        return *status;
    }
    const std::vector<ReportedTrace> traces = chosen_traces(options, replay);
    if (traces.size() > 1 && !options.out.empty()) {
        refuse_usage("--out writes the last graph of one trace; choose that with --error");
    }
    Outputs outputs;
    const Subject subject = Subject::load(
        options, options.semantics.empty() ? traces.front().semantics : options.only_semantics(), outputs);
    Exploration replayed;
    for (const ReportedTrace& reported : traces) {
        try {
            const bool is_stuck = subject.model.heeds_system_options && reported.rule == interaction::stuck_error;
            const bool is_pump = subject.model.gauge.find_pump && reported.rule == unbounded_error;
            replayed.errors.push_back(
                graft::replay(subject.machine, reported.rule, reported.trace, {}, !is_stuck && !is_pump));
        } catch (const InputError& error) {
            throw with_file(error, replay.report);
        }
    }
    for (const std::filesystem::path& file : options.out) {
        require_format(file, graph_formats);
        write_graph(outputs, file, replayed.errors.front().graph);
    }
    const Run run = subject.conclude(std::move(replayed));
    const ReportContext context{.input = options.model.input.string(), .written = outputs.written()};
    print(options.json ? json_report_of_replay(run, context) : text_report_of_replay(run, context));
    return ExitStatus::finding;
}

}  // namespace graft::cli

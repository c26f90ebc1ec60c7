#include <fmt/core.h>

#include <algorithm>

#include "analysis/replay.hpp"
#include "cli/commands/console.hpp"
#include "cli/commands/invocation.hpp"
#include "engine/unwatched.hpp"
#include "engine/watchdog.hpp"
#include "report/model/critical_pair.hpp"
#include "report/model/phrases.hpp"
#include "workbench/output/formats.hpp"
#include "workbench/saved_traces.hpp"

namespace graft::cli {
namespace {

/// Under the semantics of the traces, unless the user names one.
Model load_for(const std::vector<ReportedTrace>& traces, const Options& options, const std::filesystem::path& report,
               Outputs& outputs) {
    outputs.protect({report});
    ModelRequest request = options.request();
    request.semantics = options.semantics.empty() && !traces.empty() ? traces.front().semantics : request.semantics;
    Model model = load_model(request, options.optimisations);
    outputs.protect(model.files);
    return model;
}

/// Empty if no file is named.
std::vector<ReportedTrace> traces_asked_for(const Options& options, const DebugOptions& debug) {
    if (debug.traces.empty() && (!debug.error.empty() || debug.length)) {
        refuse_usage("--error and --at choose from a saved trace; name its file with --after");
    }
    const Unwatched reading;
    return debug.traces.empty() ? std::vector<ReportedTrace>()
                                : chosen_traces(debug.traces, debug.error, options.request().semantics);
}

void go_to_end(Session& session, const std::vector<ReportedTrace>& traces, const DebugOptions& debug) {
    if (traces.empty()) {
        return;
    }
    if (traces.size() > 1) {
        std::vector<std::string> errors;
        std::ranges::transform(traces, std::back_inserter(errors), &ReportedTrace::rule);
        refuse_file(debug.traces, fmt::format("choose a trace with --error: {}", phrases::listed(errors, "or")));
    }
    ReportedTrace saved = traces.front();
    std::vector<Step>& steps = saved.trace.steps;
    if (debug.length > steps.size()) {
        refuse_file(debug.traces, fmt::format("the trace has only {}", phrases::counted(steps.size(), "step")));
    }
    steps.resize(debug.length.value_or(steps.size()));
    follow_saved(session, debug.traces, saved);
}

ExitStatus replay_errors(const Options& options, const std::filesystem::path& report,
                         const std::vector<ReportedTrace>& traces) {
    if (traces.size() > 1 && !options.out.empty()) {
        refuse_usage("--out writes the last graph of one trace; choose that with --error");
    }
    Outputs outputs;
    const Model model = load_for(traces, options, report, outputs);
    Exploration replayed;
    for (const ReportedTrace& reported : traces) {
        try {
            const bool needs_search = model.search_errors.contains(reported.rule);
            const bool is_pump = model.gauge.find_pump && reported.rule == unbounded_error;
            replayed.errors.push_back(
                graft::replay(model.machine, reported.rule, reported.trace, options.limits, !needs_search && !is_pump));
        } catch (const InputError& error) {
            throw with_file(error, report);
        }
    }
    for (const std::filesystem::path& file : options.out) {
        require_format(file, graph_formats);
        write_graph(outputs, file, replayed.errors.front().graph);
    }
    const Run run = model.conclude(std::move(replayed));
    const ReportContext context{.input = options.model.input.string(), .written = outputs.written()};
    print(options.json ? json_report(Replay{run}, context) : text_report(Replay{run}, context));
    return ExitStatus::finding;
}

ExitStatus explain_interference(const Options& options, const DebugOptions& debug) {
    if (!debug.assignments.empty()) {
        refuse_usage("--against looks at all matches, so it takes no VARIABLE=VALUE");
    }
    Invocation call(options);
    const Model model = call.load(options.request());
    call.prepare_outputs(graph_formats);
    const Interference found = find_interference(model.machine, debug.subject, debug.against, options.limits);
    for (const std::filesystem::path& file : found.pair ? options.out : std::vector<std::filesystem::path>()) {
        write_graph(call.outputs, file, found.pair->graph);
    }
    return call.publish(found);
}

}  // namespace

ExitStatus simulate_command(const Options& options, const DebugOptions& debug) {
    if (debug.port) {
        refuse_usage("--port needs --browser");
    }
    if (const std::optional<ExitStatus> status =
            debug.only_replays ? replay_check(options, debug.traces) : std::nullopt) {
        return *status;
    }
    const std::vector<ReportedTrace> traces = traces_asked_for(options, debug);
    if (debug.only_replays && !debug.length && !traces.front().rule.empty()) {
        return replay_errors(options, debug.traces, traces);
    }
    Outputs outputs;
    const Model model = load_for(traces, options, debug.traces, outputs);
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.reserve(file), saved_formats());
    }
    warn(model.machine.grammar().warnings);
    Console console(model, options, outputs, debug.seed);
    if (!debug.only_replays && !debug.random_steps) {
        console.session().keep_history();
    }
    std::optional<Outlook> outlook;
    const std::optional<StopReason> stop = engine::until_stopped([&] {
        go_to_end(console.session(), traces, debug);
        if (debug.only_replays) {
            console.recount();
        } else if (debug.random_steps) {
            console.run_at_random(*debug.random_steps);
        } else {
            console.converse();
        }
        outlook = console.session().outlook();
    });
    if (stop && !options.json) {
        print(fmt::format("The run stopped {}.\n", why_stopped(*stop, options.limits)));
    }
    const Simulation simulation{model.semantics, console.session(), std::move(outlook),
                                stop.value_or(StopReason::complete), console.seed_used()};
    for (const std::filesystem::path& file : options.out) {
        console.save(file, simulation);
    }
    print(options.json ? json_report(simulation, {.input = options.model.input.string(), .written = outputs.written()})
                       : "");
    if (!simulation.outlook) {
        return ExitStatus::no_verdict;
    }
    return exit_status(simulation.outlook->verdict());
}

ExitStatus explain_command(const Options& options, const DebugOptions& debug) {
    const std::vector<ReportedTrace> traces = traces_asked_for(options, debug);
    if (!debug.against.empty()) {
        return explain_interference(options, debug);
    }
    if (!options.out.empty()) {
        refuse_usage("--out writes a critical pair, so it needs --against");
    }
    Outputs outputs;
    const Model model = load_for(traces, options, debug.traces, outputs);
    warn(model.machine.grammar().warnings);
    Session session(model.machine, options.limits, model.narrate);
    go_to_end(session, traces, debug);
    const Explanation explanation = explain(session, debug.subject, debug.assignments);
    print(options.json ? json_report(explanation, {options.model.input.string()}) : text_report(explanation, {}));
    return explanation.cause == Explanation::Cause::none ? ExitStatus::clean : ExitStatus::finding;
}

}  // namespace graft::cli

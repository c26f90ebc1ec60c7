#include <algorithm>

#include "cli/commands/invocation.hpp"
#include "engine/unwatched.hpp"
#include "workbench/output/formats.hpp"

namespace graft::cli {
namespace {

void write_last_graph(const temporal::Check& check, const Options& options, Outputs& outputs) {
    const auto shown = std::ranges::find_if(
        check.outcomes, [](const temporal::Outcome& outcome) { return outcome.evidence.has_value(); });
    const std::vector<Finding>& errors = check.run.exploration.errors;
    for (const std::filesystem::path& file : options.out) {
        if (extension_of(file) == ".gst" && (shown != check.outcomes.end() || !errors.empty())) {
            write_graph(outputs, file,
                        shown != check.outcomes.end() ? shown->evidence.value().path.graph : errors.front().graph);
        }
    }
}

CheckedModel load_checked(Invocation& call, const CheckOptions& asked) {
    CheckedModel checked = CheckedModel::load(call.options.request(), asked, call.options.optimisations);
    call.outputs.protect(checked.model.files);
    call.prepare_outputs(".gst .json .txt");
    return checked;
}

}  // namespace

ExitStatus check_command(const Options& options, const CheckOptions& asked) {
    Invocation call(options);
    CheckedModel checked = load_checked(call, asked);
    if (!checked.plan.properties.empty()) {
        call.require_plain_search(checked.plan.decides_errors ? "a claim (see --no-claims)" : "a formula");
    } else if (asked.hunting.is_alone || asked.hunting.traces > 1) {
        call.require_plain_search(asked.hunting.is_alone ? "--strategy" : "--traces");
    }
    if (asked.hunting.is_alone && !checked.plan.decides_errors) {
        refuse_usage("--strategy hunts for errors, so it does not go with a formula or --claim");
    }
    if (asked.hunting.traces > 1 && !checked.plan.decides_errors) {
        refuse_usage("--traces shows traces to errors, so it does not go with a formula or --claim");
    }
    SearchSeries series = call.series({&checked.model});
    temporal::Check check;
    check.run = series.run_next(call.search(checked.model.semantics).options, [&](const ExploreOptions& how) {
        check = checked.check(how);
        return std::move(check.run);
    });
    if (!series.is_leader()) {
        return ExitStatus::clean;
    }
    write_last_graph(check, options, call.outputs);
    call.add_to_page(checked.model, check);
    return call.publish(check);
}

std::optional<ExitStatus> replay_check(Options options, const std::filesystem::path& report) {
    std::optional<temporal::Check> saved = [&] {
        const Unwatched reading;
        return read_check(report);
    }();
    if (!saved) {
        return {};
    }
    // The same question gives the same machine, in which the choices mean the same.
    CheckOptions asked{.fairness = saved->fairness};
    for (const temporal::Outcome& outcome : saved->outcomes) {
        outcome.name.empty() ? asked.formulas.push_back({outcome.logic, outcome.text})
                             : asked.claims.push_back(outcome.name);
    }
    std::erase_if(saved->outcomes, [](const temporal::Outcome& outcome) { return !outcome.evidence; });
    if (options.semantics.empty()) {
        options.semantics = {saved->run.semantics};
    }
    options.model.fine_steps = saved->has_fine_steps;
    Invocation call(options);
    call.outputs.protect({report});
    const CheckedModel checked = load_checked(call, asked);
    for (temporal::Outcome& outcome : saved->outcomes) {
        try {
            temporal::replay(checked.model.machine, outcome.evidence.value(), options.limits);
        } catch (const InputError& error) {
            throw with_file(error, report);
        }
        checked.narrate(outcome.evidence.value());
    }
    saved->is_replay = true;
    write_last_graph(*saved, options, call.outputs);
    return call.publish(*saved);
}

}  // namespace graft::cli

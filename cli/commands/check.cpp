#include <algorithm>

#include "cli/commands/invocation.hpp"
#include "engine/unwatched.hpp"
#include "workbench/output/formats.hpp"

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

CheckedModel load_checked(Invocation& call, const CheckOptions& asked) {
    CheckedModel checked = CheckedModel::load(call.options.request(), asked, call.options.optimisations);
    call.outputs.protect(checked.model.files);
    call.prepare_outputs(".gst .json .txt");
    return checked;
}

}  // namespace

ExitStatus check_command(const Options& options, const CheckOptions& asked) {
    Invocation call(options);
    const CheckedModel checked = load_checked(call, asked);
    const temporal::Check check = [&] {
        ProgressLine search = call.search(checked.model.semantics);
        search.options.hunting = asked.hunting;
        return checked.check(search.options);
    }();
    write_last_graph(check, options, call.outputs);
    call.add_to_page(checked.model, check);
    return call.publish(check);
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

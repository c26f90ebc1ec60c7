#include "cli/commands/invocation.hpp"

#include <fmt/core.h>

#include "cli/process/peers.hpp"
#include "workbench/output/formats.hpp"

namespace graft::cli {

ExitStatus exit_status(Verdict verdict) {
    if (verdict == Verdict::unknown) {
        return ExitStatus::no_verdict;
    }
    return verdict == Verdict::finding ? ExitStatus::finding : ExitStatus::clean;
}

Model Invocation::load(const ModelRequest& request) {
    Model model = load_model(request, options.optimisations);
    outputs.protect(model.files);
    return model;
}

void Invocation::prepare_outputs(const std::string& formats) {
    load_seconds_ = clock_.seconds();
    if (options.peers != nullptr && options.peers->rank() != 0) {
        return;
    }
    for (const std::filesystem::path& file : options.out) {
        require_format(file, formats);
        outputs.reserve(file);
    }
    if (!options.html.empty()) {
        outputs.reserve(options.html);
        page.emplace(options.limits).exhibits.command_line = options.command_line;
    }
}

void Invocation::require_plain_search(std::string_view what) const {
    if (options.checkpoint.is_wanted() || options.peers != nullptr) {
        refuse_usage(fmt::format("{} works in one run of one process, so it does not go with {}", what,
                                 options.peers != nullptr ? "--distributed" : "--checkpoint or --resume"));
    }
}

SearchSeries Invocation::series(const std::vector<Model*>& models) {
    CheckpointOptions checkpoint = options.checkpoint;
    checkpoint.warn = [](const std::string& warning) { warn({warning}); };
    return {models, checkpoint, options.peers, outputs};
}

ExploreOptions Invocation::search_options() const {
    return {.threads = options.threads,
            .limits = options.limits,
            .stop_at_first_error = options.first,
            .measure_phases = options.stats};
}

ExitStatus Invocation::publish_report(const std::function<Report(const ReportContext&)>& report) {
    ReportContext context{options.model.input.string(), options.limits};
    if (options.stats) {
        context.costs = {load_seconds_, peak_memory()};
    }
    Verdict verdict = Verdict::unknown;
    const auto text = [&](bool is_json) {
        context.audience = is_json ? Audience::programs : Audience::people;
        const Report made = report(context);
        verdict = made.verdict;
        return is_json ? json_report(made) : text_report(made);
    };
    try {
        for (const std::filesystem::path& file : options.out) {
            if (const std::string extension = extension_of(file); extension == ".json" || extension == ".txt") {
                outputs.write(file, text(extension == ".json"));
            }
        }
        if (page) {
            context.audience = Audience::both;
            outputs.write(options.html, html_report(report(context), options.command, page->exhibits, options.limits));
        }
    } catch (const InputError&) {
        print(options.json ? "" : text(false));  // A full disk must not cost the result.
        throw;
    }
    context.written = outputs.written();
    print(text(options.json));
    return exit_status(verdict);
}

}  // namespace graft::cli

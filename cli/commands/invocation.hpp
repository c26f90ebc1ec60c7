#pragma once

#include "cli/commands/commands.hpp"
#include "workbench/output/outputs.hpp"
#include "cli/process/terminal.hpp"
#include "report/html/page.hpp"
#include "report/json.hpp"
#include "report/model/check.hpp"
#include "report/text.hpp"

namespace graft::cli {

/// Writes the report of a run or a comparison to the `.json` and `.txt` outputs and to the page, and prints it.
template <class Result>
ExitStatus publish(const Result& result, const Options& options, const Limits& limits, double load_seconds,
                   Outputs& outputs, const Exhibits& exhibits = {}) {
    ReportContext context{options.model.input.string(), limits};
    if (options.stats) {
        context.costs = {load_seconds, peak_memory()};
    }
    const auto report = [&](bool json) { return json ? json_report(result, context) : text_report(result, context); };
    try {
        for (const std::filesystem::path& file : options.out) {
            const std::string extension = extension_of(file);
            if (extension == ".json" || extension == ".txt") {
                outputs.write(file, report(extension == ".json"));
            }
        }
        if (!options.html.empty()) {
            outputs.write(options.html, html_report(report_of(result, context), options.command, exhibits, limits));
        }
    } catch (const InputError&) {
        print(options.json ? "" : report(false));  // A full disk must not cost the result.
        throw;
    }
    context.written = outputs.written();
    print(report(options.json));
    return exit_status(result.verdict());
}

}  // namespace graft::cli

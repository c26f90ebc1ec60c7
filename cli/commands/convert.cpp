#include "cli/commands/invocation.hpp"

namespace graft::cli {

ExitStatus convert_command(const Options& options, const DrawingOptions& drawing) {
    Outputs outputs;
    const std::vector<std::string> warnings = convert(options.request(), options.out, outputs, drawing, options.limits);
    if (options.json) {
        print(
            json_report_of_conversion(warnings, {.input = options.model.input.string(), .written = outputs.written()}));
    } else {
        warn(warnings);
    }
    return ExitStatus::clean;
}

}  // namespace graft::cli

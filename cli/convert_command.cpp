#include <fmt/core.h>

#include <utility>

#include "graft/cli/commands.hpp"
#include "graft/cli/formats.hpp"
#include "graft/cli/load.hpp"
#include "graft/cli/process.hpp"
#include "graft/engine/simulator.hpp"
#include "graft/gxl/write/write.hpp"
#include "graft/report/json.hpp"
#include "graft/rules/default_control.hpp"
#include "graft/rules/printer.hpp"

namespace graft::cli {
namespace {

/// GROOVE has no initial recipe, and would count one more state for it. With only one result it is not needed.
Grammar from_its_initial_state(Grammar grammar) {
    if (!grammar.initial_recipe) {
        return grammar;
    }
    const Machine machine(grammar);
    Simulator simulator(machine);
    if (simulator.initial_count() == 1) {
        // The default control leaves the initial recipe out only while it is one.
        grammar.main = grammar.main ? grammar.main : default_main(grammar);
        grammar.start = simulator.graph();
        grammar.initial_recipe.reset();
    }
    return grammar;
}

/// Returns the warnings.
std::vector<std::string> write_as(const std::filesystem::path& file, const Grammar& grammar, Outputs& outputs) {
    const std::string extension = extension_of(file);
    if (extension == ".gps") {
        GpsFolder folder = write_gps(from_its_initial_state(grammar));
        outputs.write_grammar_folder(file, folder.files);
        return std::move(folder.warnings);
    }
    if (extension == ".graft") {
        outputs.write(file, print_grammar(grammar));
    } else {
        write_graph(outputs, file, grammar.start);
    }
    return {};
}

}  // namespace

ExitStatus convert_command(const Options& options) {
    for (const std::filesystem::path& file : options.out) {
        require_format(file, fmt::format(".graft .gps {}", graph_formats));
    }
    Outputs outputs;
    const LoadedModel model = load_model(options.model, options.only_semantics(), outputs);
    std::vector<std::string> warnings = model.grammar.warnings;
    for (const std::filesystem::path& file : options.out) {
        try {
            const std::vector<std::string> more = write_as(file, model.grammar, outputs);
            warnings.insert(warnings.end(), more.begin(), more.end());
        } catch (const InputError& error) {
            throw with_file(error, options.model.input);
        }
    }
    if (options.json) {
        print(
            json_report_of_conversion(warnings, {.input = options.model.input.string(), .written = outputs.written()}));
    } else {
        warn(warnings);
    }
    return ExitStatus::clean;
}

}  // namespace graft::cli

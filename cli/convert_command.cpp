#include <fmt/core.h>

#include <utility>

#include "graft/analysis/lts/aut.hpp"
#include "graft/cli/commands.hpp"
#include "graft/cli/formats.hpp"
#include "graft/cli/load.hpp"
#include "graft/cli/observatory.hpp"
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

std::vector<std::string> write_model(const std::vector<std::filesystem::path>& files, const Options& options,
                                     Outputs& outputs) {
    const LoadedModel model = load_model(options.model, options.only_semantics(), outputs);
    std::vector<std::string> warnings = model.grammar.warnings;
    for (const std::filesystem::path& file : files) {
        try {
            const std::vector<std::string> more = write_as(file, model.grammar, outputs);
            warnings.insert(warnings.end(), more.begin(), more.end());
        } catch (const InputError& error) {
            throw with_file(error, options.model.input);
        }
    }
    return warnings;
}

}  // namespace

ExitStatus convert_command(const Options& options) {
    const std::filesystem::path& input = options.model.input;
    std::vector<std::filesystem::path> model_files;
    std::vector<std::filesystem::path> system_files;
    for (const std::filesystem::path& file : options.out) {
        if (is_aut_file(file) && !is_aut_file(input)) {
            refuse_file(file, "a model's state space is written by graft explore --out, or graft reduce --out");
        }
        require_format(file, fmt::format(".graft .gps {}{}", graph_formats, is_aut_file(input) ? " .aut" : ""));
        const std::string extension = extension_of(file);
        const bool is_system =
            is_aut_file(input) && extension != ".graft" && extension != ".gps" && extension != ".gst";
        (is_system ? system_files : model_files).push_back(file);
    }
    Outputs outputs;
    const std::vector<std::string> warnings =
        model_files.empty() ? std::vector<std::string>() : write_model(model_files, options, outputs);
    if (!system_files.empty()) {
        outputs.protect({input});
        const Lts lts = read_aut(input);
        for (const std::filesystem::path& file : system_files) {
            write_lts(outputs, file, lts);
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

#include "workbench/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/source.hpp"
#include "engine/explore.hpp"
#include "engine/simulator.hpp"
#include "engine/unwatched.hpp"
#include "engine/watchdog.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"
#include "report/dot/dot.hpp"
#include "rules/model/default_control.hpp"
#include "rules/printer.hpp"
#include "semantics/aut/reader.hpp"
#include "workbench/load/load.hpp"
#include "workbench/output/formats.hpp"

namespace graft {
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

/// GROOVE flags no error inside an atomic block, and has none for arithmetic or divergence. Whether a model has such
/// an error shows only in a search, so this refuses a written grammar that lacks an error which a short search finds.
void require_errors_kept(const Grammar& grammar, GpsFolder& folder, Limits limits) {
    constexpr std::uint64_t states_searched = 20'000;
    if (!grammar.settings.strict) {  // It already has GROOVE's meaning.
        return;
    }
    const auto search = [&](const Grammar& searched, std::uint64_t states) {
        limits.max_states = states;
        return explore(Machine(searched), {.threads = 1, .limits = limits, .stop_at_first_error = true});
    };
    const Exploration original = search(grammar, states_searched);
    if (original.errors.empty() && !original.complete()) {
        folder.warnings.push_back(
            fmt::format("GROOVE flags no arithmetic error, no divergence and no error inside an "
                        "atomic block; the first {} states have none",
                        original.states));
    }
    if (!original.errors.empty() &&
        search(read_gps("converted.gps", {.files = &folder.files}).grammar, 10 * states_searched).errors.empty()) {
        throw InputError({}, fmt::format("this model has the error '{}', which GROOVE would not flag in the converted "
                                         "grammar; graft explore shows it",
                                         original.errors.front().rule));
    }
}

std::vector<const Rule*> chosen_rules(const Grammar& grammar, const DrawingOptions& drawing) {
    std::vector<std::string> names;
    std::vector<const Rule*> rules;
    for (const Rule& rule : grammar.rules) {
        names.push_back(rule.name);
        if (drawing.all_rules || std::ranges::count(drawing.rules, rule.name) > 0) {
            rules.push_back(&rule);
        }
    }
    for (const std::string& name : drawing.rules) {
        if (std::ranges::count(names, name) == 0) {
            refuse_usage(fmt::format("--rule: there is no rule '{}'{}", name, did_you_mean(name, names)));
        }
    }
    if (rules.empty()) {
        throw InputError({}, "there is no rule to draw");
    }
    return rules;
}

void draw_rules(const std::filesystem::path& pattern, const std::vector<const Rule*>& rules, const Limits& limits,
                Outputs& outputs) {
    engine::Watchdog watchdog(limits);
    if (rules.size() > 1 && instantiate(pattern, "") == pattern) {
        refuse_file(pattern, fmt::format("{} rules need a file each; put # in the name", rules.size()));
    }
    std::set<std::filesystem::path> files;
    for (const Rule* rule : rules) {
        std::filesystem::path file = instantiate(pattern, rule->name);
        for (int serial = 2; !files.insert(file).second; ++serial) {  // Error rules may share a name.
            file = instantiate(pattern, fmt::format("{}-{}", rule->name, serial));
        }
        watchdog.check();
        outputs.write_in_series(pattern, file, picture_text(outputs, file, write_dot(*rule)));
    }
    outputs.end_series();
}

/// Returns the warnings.
std::vector<std::string> write_as(const std::filesystem::path& file, const Grammar& grammar,
                                  const DrawingOptions& drawing, const Limits& limits, Outputs& outputs) {
    const std::string extension = extension_of(file);
    if (extension == ".gps") {
        GpsFolder folder = write_gps(from_its_initial_state(grammar));
        require_errors_kept(grammar, folder, limits);
        outputs.write_grammar_folder(file, folder.files);
        return std::move(folder.warnings);
    }
    if (extension == ".graft") {
        outputs.write(file, print_grammar(grammar));
    } else if (drawing.has_rules()) {
        draw_rules(file, chosen_rules(grammar, drawing), limits, outputs);
    } else if (drawing.types) {
        if (grammar.types.nodes.empty()) {
            throw InputError({}, "this grammar is untyped, so it has no type graph to draw");
        }
        write_picture(outputs, file, write_dot(grammar.types, file.stem().string()));
    } else {
        write_graph(outputs, file, grammar.start);
    }
    return {};
}

std::vector<std::string> write_model(const std::vector<std::filesystem::path>& files, const ModelRequest& request,
                                     const DrawingOptions& drawing, const Limits& limits, Outputs& outputs) {
    const LoadedModel model = load_input(request);
    const FrontEnd* language = kind_of_input(request).front_end;
    outputs.protect(model.files);
    std::vector<std::string> warnings = model.grammar.warnings;
    for (const std::filesystem::path& file : files) {
        try {
            if (is_picture_file(file) && !drawing.types && !drawing.has_rules() && language != nullptr &&
                language->draw) {
                write_picture(outputs, file, language->draw(request));
                continue;
            }
            const std::vector<std::string> more = write_as(file, model.grammar, drawing, limits, outputs);
            warnings.insert(warnings.end(), more.begin(), more.end());
        } catch (const InputError& error) {
            throw with_file(error, request.input);
        }
    }
    return warnings;
}

}  // namespace

std::vector<std::string> convert(const ModelRequest& request, const std::vector<std::filesystem::path>& files,
                                 Outputs& outputs, const DrawingOptions& drawing, const Limits& limits) {
    if (drawing.types && drawing.has_rules()) {
        refuse_usage("a picture shows the type graph or a rule; give --types without --rule and --rules");
    }
    const bool draws_grammar = drawing.types || drawing.has_rules();
    const std::filesystem::path& input = request.input;
    const bool is_aut = kind_of_input(request).is_transition_system();
    std::vector<std::filesystem::path> model_files;
    std::vector<std::filesystem::path> system_files;
    for (const std::filesystem::path& file : files) {
        if (extension_of(file) == ".aut" && !is_aut) {
            refuse_file(file, "a model's state space is written by graft explore --out, or graft reduce --out");
        }
        require_format(
            file, draws_grammar ? ".dot .svg" : fmt::format(".graft .gps {}{}", graph_formats, is_aut ? " .aut" : ""));
        const std::string extension = extension_of(outputs.reserve(file));
        const bool is_system =
            is_aut && !draws_grammar && extension != ".graft" && extension != ".gps" && extension != ".gst";
        if (is_system && extension == ".svg") {
            refuse_file(file, "a transition system is drawn as .dot, which Graphviz turns into SVG");
        }
        (is_system ? system_files : model_files).push_back(file);
    }
    const Unwatched converting;
    std::vector<std::string> warnings =
        model_files.empty() ? std::vector<std::string>() : write_model(model_files, request, drawing, limits, outputs);
    if (!system_files.empty()) {
        outputs.protect({input});
        const Lts lts = read_aut(input);
        for (const std::filesystem::path& file : system_files) {
            write_lts(outputs, file, lts, limits);
        }
    }
    return warnings;
}

}  // namespace graft

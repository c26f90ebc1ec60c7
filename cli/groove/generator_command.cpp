#include <fmt/core.h>

#include <array>
#include <ctime>
#include <random>

#include "cli/commands/invocation.hpp"
#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"
#include "report/text.hpp"

namespace graft::cli {
namespace {

std::filesystem::path existing_or_extended(const std::filesystem::path& path, const char* extension) {
    const std::filesystem::path extended = path.string() + extension;
    const bool is_complete = extension_of(path) == extension || !std::filesystem::exists(extended);
    return is_complete ? path : extended;
}

std::string timestamp(const char* format) {
    const std::time_t now = std::time(nullptr);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, std::localtime(&now))};
}

std::string opening_lines(const Model& model, const GeneratorPlan& plan, const GeneratorOptions& flags) {
    std::string command_line;
    for (const std::string& argument : flags.command_line) {
        const char* quote = argument.find(' ') == std::string::npos ? "" : "\"";
        command_line += fmt::format("{}{}{}{}", command_line.empty() ? "" : " ", quote, argument, quote);
    }
    return fmt::format(
        "Grammar:\t{}\nStart graph:\t{}\nExploration:\t{} / {} / {}\nTimestamp:\t{}\nCommand line:\t{}\n",
        model.machine.grammar().name, model.start_name, plan.strategy.description, plan.acceptor.description,
        plan.result_count == 0 ? "infinite" : std::to_string(plan.result_count), timestamp("%a %b %d %H:%M:%S %Z %Y"),
        command_line);
}

std::string closing_lines(const Generated& generated, double seconds, bool in_detail) {
    const Exploration& counts = generated.exploration;
    std::string text =
        fmt::format("\n\n\nExploration finished\n\n\n{:<20}{:.0f}\n{:<20}{}\n\n{:<14}{}\n",
                    "Time (ms):", 1000 * seconds, "Space (kB):", peak_memory() / 1024, "States:", counts.states);
    const auto detail = [&](const char* name, std::uint64_t count) {
        text += in_detail && count > 0 ? fmt::format("    {:<14}{}\n", name, count) : "";
    };
    detail("Closed:", counts.open_states > 0 ? counts.states - counts.open_states : 0);
    detail("Result:", generated.results);
    detail("Errors:", counts.error_states);
    detail("Final:", counts.final_states);
    return text + fmt::format("{:<14}{}\n\n{}\n", "Transitions:", counts.transitions,
                              generated.conclusion.empty() ? results_line(generated.results) : generated.conclusion);
}

/// Whether something other than the strategy and the acceptor ended the run.
bool was_cut_short(StopReason reason) {
    return reason != StopReason::complete && reason != StopReason::max_depth && reason != StopReason::observer;
}

}  // namespace

void complete_groove_paths(ModelRequest& request) {
    request.input = existing_or_extended(request.input, ".gps");
    if (request.properties_file) {
        request.properties_file = existing_or_extended(*request.properties_file, ".properties");
    }
}

ExitStatus generator_command(Options options, const GeneratorOptions& flags) {
    complete_groove_paths(options.model);
    Outputs outputs;
    LoadedModel loaded = load_input(options.model);
    outputs.protect(loaded.files);
    const GeneratorPlan plan = make_plan(flags, loaded.exploration_strategy, loaded.grammar);
    const bool by_formula = plan.strategy.kind == Strategy::Kind::ltl;
    const bool by_hunt = plan.strategy.kind == Strategy::Kind::hunt;
    if (by_hunt) {
        options.model.error_rules.push_back(plan.acceptor.formula.atom);
        loaded = load_input(options.model);
    }
    const CheckOptions asked{.formulas = {{temporal::Logic::ltl, plan.strategy.formula}},
                             .syntax = temporal::Syntax::groove};
    const CheckedModel checked =
        by_formula ? CheckedModel::load(options.model, asked)
                   : CheckedModel{compile_model(std::move(loaded), {},
                                                by_hunt ? std::vector<std::string>() : plan.watched_rules())};
    const Model& model = checked.model;
    const Grammar& grammar = model.machine.grammar();
    const std::string id = grammar.name + '@' + model.start_name;
    SavedFiles files(flags, id, outputs);
    const std::filesystem::path log = instantiate(flags.log_folder / timestamp("#-%a_%b_%d_%H-%M-%S_%Z_%Y.log"), id);
    if (!flags.log_folder.empty()) {
        outputs.reserve(log);
    }
    warn(grammar.warnings);

    const bool at_random = plan.strategy.kind == Strategy::Kind::random;
    const std::optional<std::uint64_t> seed = flags.seed || !at_random ? flags.seed : std::random_device()();
    const std::string opening =
        opening_lines(model, plan, flags) + (at_random ? fmt::format("Seed:\t\t{}\n", *seed) : "");
    if (flags.verbosity > 0) {
        print(opening);
    }
    const Stopwatch clock;
    const ExploreOptions how = Invocation(options).search_options();
    const Generated generated = by_formula ? generate_by_formula(checked, how, files)
                                : by_hunt  ? generate_by_hunt(model, plan, how, seed, files)
                                           : generate_by_search(model, plan, how, seed, files);
    const double seconds = clock.seconds();

    const std::string saved = files.finish();
    if (flags.verbosity > 0) {
        print(closing_lines(generated, seconds, flags.verbosity > 1) + (saved.empty() ? "" : '\n' + saved + '\n'));
    }
    if (!flags.log_folder.empty()) {
        outputs.write(log, opening + closing_lines(generated, seconds, true));
    }
    warn(generated.exploration.warnings);
    if (was_cut_short(generated.exploration.stop)) {
        warn({"the counts are incomplete: the search stopped " + why_stopped(generated.exploration.stop, how.limits)});
        return ExitStatus::no_verdict;
    }
    return ExitStatus::clean;
}

}  // namespace graft::cli

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/invocation.hpp"
#include "cli/groove/strategies.hpp"
#include "cli/options/values.hpp"
#include "cli/process/terminal.hpp"
#include "report/text.hpp"

namespace graft::cli {
namespace {

bool explores_everything(std::string_view strategy) {
    return strategy.empty() || strategy == "bfs" || strategy == "dfs";
}

std::string outcome_lines(const temporal::Check& check) {
    std::size_t width = 0;
    for (const temporal::Outcome& outcome : check.outcomes) {
        width = std::max(width, outcome.text.size());
    }
    std::string text = "Model checking outcome (for the initial state of the model):\n";
    for (const temporal::Outcome& outcome : check.outcomes) {
        const char* const verdict = !outcome.holds ? "unknown" : *outcome.holds ? "satisfied" : "violated";
        text += fmt::format("    {:<{}} : {}\n", outcome.text, width, verdict);
    }
    return text;
}

}  // namespace

ExitStatus modelchecker_command(Options options, CheckOptions asked, const GeneratorOptions& flags) {
    const Stopwatch total;
    if (asked.formulas.empty()) {
        refuse_usage("give a formula with -ctl or -ltl");
    }
    if (!explores_everything(flags.strategy.value_or(""))) {
        refuse_usage(fmt::format("modelchecker explores what the formulas need; -s takes bfs or dfs, not '{}'",
                                 *flags.strategy));
    }
    complete_groove_paths(options.model);
    if (extension_of(options.model.input) == ".gxl") {
        refuse_file(options.model.input, "checking a saved state space is not supported; give the grammar");
    }
    asked.syntax = temporal::Syntax::groove;
    const CheckedModel checked = CheckedModel::load(options.model, asked);
    const std::string& strategy = checked.model.exploration_strategy;
    if (!flags.strategy && !explores_everything(strategy.substr(0, strategy.find(' ')))) {
        warn({fmt::format("the formulas are checked on all states, not on those of the explorationStrategy '{}'",
                          strategy)});
    }

    const Stopwatch checking;
    const temporal::Check check = checked.check(Invocation(options).search("").options);
    if (flags.verbosity > 0) {
        print(fmt::format("Rule system:\t{}\n\n{:<14}{}\n{:<14}{}\n\n", options.model.input.string(),
                          "States:", check.run.exploration.states, "Transitions:", check.run.exploration.transitions));
    }
    print(outcome_lines(check));
    if (flags.verbosity > 0) {
        print(fmt::format("\n** Model Checking Time (ms):\t{:.0f}\n** Total Running Time (ms):\t{:.0f}\n",
                          1000 * checking.seconds(), 1000 * total.seconds()));
    }
    warn(check.run.warnings);
    if (std::ranges::count(check.outcomes, std::optional<bool>(), &temporal::Outcome::holds) != 0) {
        warn({"the search stopped " + why_stopped(check.run.exploration.stop, options.limits)});
    }
    return exit_status(check.verdict());
}

}  // namespace graft::cli

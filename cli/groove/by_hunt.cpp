#include <fmt/core.h>

#include "cli/groove/strategies.hpp"
#include "cli/process/terminal.hpp"

namespace graft::cli {

Generated generate_by_hunt(const Model& model, const GeneratorPlan& plan, ExploreOptions options,
                           std::optional<std::uint64_t> seed, SavedFiles& files) {
    options.stop_at_first_error = true;
    options.hunting = default_hunting();
    options.hunting.seed = seed;
    options.hunting.traces = static_cast<std::uint32_t>(plan.result_count);
    Generated generated{explore(model, ProgressLine(options, model.semantics).options).exploration};
    Exploration& exploration = generated.exploration;
    std::string paths;
    bool has_other_error = false;
    for (const Finding& finding : exploration.errors) {
        if (finding.rule != plan.acceptor.formula.atom) {
            exploration.warnings.push_back(fmt::format("the hunt has met the error '{}'", finding.rule));
            has_other_error = true;
            continue;
        }
        files.add_result(static_cast<StateNumber>(generated.results), [&] { return finding.graph; });
        paths += fmt::format("\nPath {}:", generated.results++);
        for (const Step& step : finding.trace.steps) {
            paths += ' ' + step.label;
        }
    }
    if (exploration.stop == StopReason::first_error && !has_other_error) {
        exploration.stop = StopReason::observer;
    }
    generated.conclusion = results_line(generated.results) + paths;
    return generated;
}

}  // namespace graft::cli

#include "workbench/model.hpp"

#include <algorithm>
#include <utility>

#include "analysis/error_rules.hpp"
#include "workbench/load/grammar_files.hpp"
#include "cli/process/limits.hpp"
#include "workbench/load/load.hpp"
#include "cli/process/terminal.hpp"

namespace graft::cli {

ExitStatus exit_status(Verdict verdict) {
    if (verdict == Verdict::unknown) {
        return ExitStatus::no_verdict;
    }
    return verdict == Verdict::finding ? ExitStatus::finding : ExitStatus::clean;
}

Subject Subject::compile(LoadedModel model, const Options& options, const std::vector<std::string>& watched_rules,
                         const std::vector<std::string>& numbered_types) {
    if (model.semantics.empty() && is_graph_file(options.model.input)) {
        refuse_file(options.model.input,
                    "a start graph needs --semantics: a shipped name, a .graft file or a .gps grammar");
    }
    try {
        const Unwatched compiling;
        Machine machine(std::move(model.grammar), options.optimisations, watched_rules, numbered_types);
        return {std::move(model), std::move(machine)};
    } catch (const InputError& error) {
        throw with_file(error, options.model.input);
    }
}

Subject Subject::load(const Options& options, const std::string& semantics, Outputs& outputs) {
    return compile(load_model(options.model, semantics, outputs), options);
}

Narration Subject::narration_of(const Finding& finding) const {
    return model.narrate != nullptr ? model.narrate(machine.grammar(), finding) : narrate(finding);
}

Run Subject::conclude(Exploration exploration) const {
    const Grammar& grammar = machine.grammar();
    Run run{model.semantics, std::move(exploration), {}, error_rules(grammar), model.assumptions, grammar.warnings};
    run.warnings.insert(run.warnings.end(), model.warnings.begin(), model.warnings.end());
    for (const Finding& finding : run.exploration.errors) {
        run.narrations.push_back(narration_of(finding));
    }
    for (const std::string& warning : run.exploration.warnings) {
        if (std::find(run.warnings.begin(), run.warnings.end(), warning) == run.warnings.end()) {
            run.warnings.push_back(warning);
        }
    }
    for (const temporal::Claim& claim : model.vocabulary.claims) {
        run.unchecked_claims.push_back(claim.name);
    }
    const StopReason stop = run.exploration.stop;
    if (stop == StopReason::recipe_steps) {
        run.warnings.emplace_back("one step did not come to an end; a loop or a recursion may be endless");
    }
    if (!model.how_to_shrink.empty() && !run.exploration.complete() && stop != StopReason::first_error &&
        stop != StopReason::observer) {
        run.warnings.push_back(model.how_to_shrink);
    }
    if (grammar.start.nodes.empty() && run.exploration.complete() && run.exploration.transitions == 0) {
        run.warnings.emplace_back("the start graph is empty; write one with 'start { ... }', or give one to --start");
    }
    return run;
}

ExploreOptions search_options(const Options& options) {
    return {.threads = options.threads,
            .limits = options.limits,
            .stop_at_first_error = options.first,
            .measure_phases = options.stats};
}

Exploration search(const Subject& subject, ExploreOptions options) {
    const ProgressLine progress(options, subject.model.semantics);
    options.gauge = subject.model.gauge;
    return explore(subject.machine, options);
}

}  // namespace graft::cli

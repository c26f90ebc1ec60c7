#include "workbench/model.hpp"

#include <algorithm>
#include <utility>

#include "analysis/error_rules.hpp"
#include "engine/simulator.hpp"
#include "engine/unwatched.hpp"
#include "engine/watchdog.hpp"
#include "workbench/load/load.hpp"

namespace graft {
namespace {

/// A search of nothing would end in "no error".
void require_something_to_explore(const Machine& machine, InputKind::Notation notation) {
    const Grammar& grammar = machine.grammar();
    const bool may_remove_start =
        !grammar.initial_recipe && (grammar.settings.type_policy == Policy::remove ||
                                    std::ranges::count(grammar.rules, Policy::remove, &Rule::policy) != 0);
    if (may_remove_start && Simulator(machine).initial_count() == 0) {
        throw InputError({}, "there is no initial state: the start graph breaks a constraint whose policy is remove");
    }
    // GROOVE counts one state for an empty start graph, and some of its grammars have one on purpose.
    if (!grammar.start.nodes.empty() || notation == InputKind::Notation::groove_grammar) {
        return;
    }
    if (Simulator start(machine); start.graph().nodes.empty() && !start.take_first()) {
        const char* const advice = notation == InputKind::Notation::rules
                                       ? "; write one with 'start { ... }', or give one to --start; or give a program "
                                         "as the input, and this module to --semantics"
                                       : "";
        throw InputError(
            {},
            std::string("there is nothing to explore: the start graph is empty, and no rule applies to it") + advice);
    }
}

}  // namespace

Model compile_model(LoadedModel model, const Optimisations& optimisations,
                    const std::vector<std::string>& watched_rules, const std::vector<std::string>& numbered_types) {
    const std::filesystem::path input = model.request.input;
    const InputKind::Notation notation =
        input.empty() ? InputKind::Notation::unknown : kind_of_input(model.request).notation;
    if (model.semantics.empty() && notation == InputKind::Notation::graph) {
        refuse_file(input, "a start graph needs --semantics: a shipped name, a .graft file or a .gps grammar");
    }
    try {
        const Unwatched compiling;
        Machine machine(std::move(model.grammar), optimisations, watched_rules, numbered_types);
        engine::until_stopped(
            [&] { require_something_to_explore(machine, notation); });  // The search will meet that limit too.
        return {std::move(model), std::move(machine)};
    } catch (const InputError& error) {
        throw with_file(error, input);
    }
}

Model load_model(const ModelRequest& request, const Optimisations& optimisations) {
    return compile_model(load_input(request), optimisations);
}

Narration Model::narration_of(const Finding& finding) const {
    return narrate ? narrate(grammar(), finding) : graft::narrate(finding);
}

Run Model::conclude(Exploration exploration) const {
    const Grammar& grammar = machine.grammar();
    Run run{semantics, std::move(exploration), {}, error_rules(grammar), assumptions, grammar.warnings};
    run.warnings.insert(run.warnings.end(), warnings.begin(), warnings.end());
    if (search) {
        run.error_rules.insert(search_errors.begin(), search_errors.end());
    }
    for (const Finding& finding : run.exploration.errors) {
        run.narrations.push_back(narration_of(finding));
    }
    if (run.exploration.unsupported) {
        run.narrations.push_back(narration_of(*run.exploration.unsupported));
    }
    run.unsupported = unsupported;
    run.has_outcomes = std::ranges::any_of(grammar.rules, &Rule::gives_outcome);
    if (run.has_outcomes && narrate) {
        run.narrate = [in_language = narrate, own = machine](const Finding& finding) {
            return in_language(own.grammar(), finding);
        };
    }
    for (const std::string& warning : run.exploration.warnings) {
        if (std::find(run.warnings.begin(), run.warnings.end(), warning) == run.warnings.end()) {
            run.warnings.push_back(warning);
        }
    }
    for (const temporal::Claim& claim : vocabulary.claims) {
        run.unchecked_claims.push_back(claim.name);
    }
    const StopReason stop = run.exploration.stop;
    if (stop == StopReason::recipe_steps || stop == StopReason::call_depth) {
        run.warnings.emplace_back("one step did not come to an end; a loop or a recursion may be endless");
    }
    if (!how_to_shrink.empty() && !run.exploration.complete() && stop != StopReason::first_error &&
        stop != StopReason::observer && stop != StopReason::unsupported) {
        run.warnings.push_back(how_to_shrink);
    }
    return run;
}

}  // namespace graft

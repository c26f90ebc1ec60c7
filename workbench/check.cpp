#include "workbench/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/temporal/parser.hpp"
#include "engine/unwatched.hpp"
#include "report/model/phrases.hpp"
#include "workbench/load/load.hpp"
#include "workbench/merge_check.hpp"
#include "workbench/resources.hpp"

namespace graft {
namespace {

/// Messages call a formula by its option, and number those after the first.
std::vector<SourceFile> formula_sources(const CheckOptions& asked) {
    std::vector<SourceFile> sources;
    std::map<temporal::Logic, int> counts;
    for (const auto& [logic, text] : asked.formulas) {
        const int count = ++counts[logic];
        sources.emplace_back(
            fmt::format("{}{}{}", asked.syntax == temporal::Syntax::groove ? "-" : "--",
                        logic == temporal::Logic::ltl ? "ltl" : "ctl", count == 1 ? "" : fmt::format(" #{}", count)),
            text);
    }
    return sources;
}

std::vector<temporal::Property> parse_properties(const CheckOptions& asked, const std::vector<SourceFile>& sources) {
    std::vector<temporal::Property> properties;
    for (const auto& [logic, text] : asked.formulas) {
        temporal::Formula formula = temporal::parse_formula(sources[properties.size()], logic, asked.syntax);
        if (asked.syntax == temporal::Syntax::groove) {
            formula = temporal::with_groove_paths(std::move(formula), logic);
        }
        properties.push_back({"", text, logic, std::move(formula)});
    }
    return properties;
}

void add_claims(std::vector<temporal::Claim>& claims, const ModelRequest& request,
                std::vector<temporal::Property>& properties) {
    std::vector<std::string> names;
    std::ranges::transform(claims, std::back_inserter(names), &temporal::Claim::name);
    const temporal::Question& question = request.check.value();
    for (const std::string& name : question.claims) {
        if (std::ranges::count(names, name) == 0) {
            refuse_file(request.input, fmt::format("there is no claim '{}'; the input has {}", name,
                                                   names.empty() ? "none" : phrases::listed(names)));
        }
    }
    std::erase_if(claims, [&](const temporal::Claim& claim) {
        const bool is_asked = question.all_claims || std::ranges::count(question.claims, claim.name) != 0;
        if (is_asked) {
            properties.push_back({claim.name, claim.text, temporal::Logic::ltl, claim.body});
        }
        return is_asked;
    });
}

bool merges_steps(const LoadedModel& model) {
    return std::ranges::count(model.assumptions, Assumption::Kind::merged_steps, &Assumption::kind) != 0;
}

CheckedModel load_with(ModelRequest request, const CheckOptions& asked, const std::vector<temporal::Property>& formulas,
                       const Optimisations& optimisations) {
    LoadedModel model = load_input(request);
    if (model.search) {
        refuse_usage(model.search_option + " is for explore and compare");
    }
    std::vector<temporal::Property> properties = formulas;
    add_claims(model.vocabulary.claims, request, properties);
    const bool is_blind = asked.fairness.empty() && std::ranges::all_of(properties, temporal::is_blind_to_merging);
    temporal::Plan plan = temporal::make_plan(model.grammar, model.vocabulary, std::move(properties), asked.fairness,
                                              asked.syntax == temporal::Syntax::groove);
    if (!asked.hunting.distance.empty()) {
        temporal::watch_distance(plan, model.grammar, asked.hunting.distance);
    }
    plan.decides_errors = formulas.empty() && asked.claims.empty();
    if (!request.fine_steps && merges_steps(model) && !(is_blind && plan.has_only_conditions)) {
        request.fine_steps = true;
        return load_with(std::move(request), asked, formulas, optimisations);
    }
    const temporal::Needs& needs = plan.needs;
    Model compiled =
        compile_model(std::move(model), optimisations, {needs.watched_rules.begin(), needs.watched_rules.end()},
                      {needs.numbered_types.begin(), needs.numbered_types.end()});
    return {std::move(compiled), std::move(plan), request.fine_steps, asked.hunting};
}

}  // namespace

CheckedModel CheckedModel::load(const ModelRequest& given, const CheckOptions& asked,
                                const Optimisations& optimisations) {
    const Unwatched reading;
    const std::vector<SourceFile> sources = formula_sources(asked);
    try {
        const std::vector<temporal::Property> formulas = parse_properties(asked, sources);
        ModelRequest request = given;
        request.check = {temporal::atoms_of(formulas), asked.claims,
                         formulas.empty() && asked.claims.empty() && !asked.skips_claims, !asked.fairness.empty()};
        // In GROOVE's syntax, each match of a condition is a transition, whether or not an atom names it.
        request.check->is_reduced = optimisations.reduction && asked.syntax != temporal::Syntax::groove;
        std::erase_if(request.check->atoms, [](const temporal::Atom& atom) {
            return std::ranges::count(temporal::mark_names, atom.text) != 0;
        });
        request.symmetry &= asked.fairness.empty();
        return load_with(std::move(request), asked, formulas, optimisations);
    } catch (const InputError& error) {
        std::vector<Diagnostic> diagnostics = with_file(error, given.input).diagnostics();
        for (Diagnostic& diagnostic : diagnostics) {
            if (const auto source = std::ranges::find(sources, diagnostic.file, &SourceFile::name);
                source != sources.end()) {
                diagnostic.source_line = source->line(diagnostic.line);
            }
        }
        throw InputError(std::move(diagnostics));
    }
}

temporal::Check CheckedModel::check(ExploreOptions how) const {
    how.gauge = model.gauge;
    how.hunting = hunting;
    how.threads = how.threads != 0 ? how.threads : usable_threads();
    temporal::Check result = temporal::check(model.machine, plan, how);
    result.run.exploration.bounds = {};
    const std::vector<std::string> warnings = std::move(result.run.warnings);
    result.run = model.conclude(std::move(result.run.exploration));
    result.run.warnings.insert(result.run.warnings.end(), warnings.begin(), warnings.end());
    result.has_fine_steps = has_fine_steps;
    if (plan.properties.empty() && result.verdict() == Verdict::clean) {
        check_merge(model, how, result.run);
        result.decisive_errors.resize(result.run.exploration.errors.size(), std::string(merge_error));
    }
    for (temporal::Outcome& outcome : result.outcomes) {
        if (outcome.evidence) {
            narrate(*outcome.evidence);
        }
    }
    return result;
}

void CheckedModel::narrate(temporal::Evidence& evidence) const {
    evidence.narration = model.narration_of(evidence.path);
}

}  // namespace graft

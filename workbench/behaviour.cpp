#include "workbench/behaviour.hpp"

#include <algorithm>

#include "engine/unwatched.hpp"
#include "engine/watchdog.hpp"
#include "report/model/phrases.hpp"
#include "rules/model/epilogue.hpp"
#include "semantics/aut/reader.hpp"
#include "workbench/load/load.hpp"
#include "workbench/output/formats.hpp"

namespace graft {
namespace {

template <class Note>
void add_new_notes(std::vector<Note>& notes, const std::vector<Note>& more) {
    for (const Note& note : more) {
        if (std::ranges::find(notes, note) == notes.end()) {
            notes.push_back(note);
        }
    }
}

Observation observe_marked_rules(Grammar& grammar) {
    const std::set<std::string> labelled = expose_observable_labels(grammar);
    const auto observer = [labelled](const Transition& step, std::vector<std::string>& events) {
        if (!step.label.empty() && labelled.contains(std::string(step.action))) {
            events = split(std::string(step.label.substr(0, step.label.size() - 1)), '\n');
        }
    };
    return {observer, "the labels of observable rules", std::vector(labelled.begin(), labelled.end())};
}

bool texts_show_nodes(const Grammar& grammar) {
    const auto has_node_parameter = [&](const auto& action) {
        return grammar.settings.label_arguments &&
               std::ranges::any_of(action.parameters, [&](const Parameter& parameter) {
                   return action.variables[parameter.variable].kind == Variable::Kind::node;
               });
    };
    const auto shows_node = [](const Rule& rule, const Template& text) {
        return std::ranges::any_of(text, [&](const Expression& part) {
            return part.kind == Expression::Kind::variable &&
                   rule.variables[part.variable].kind == Variable::Kind::node;
        });
    };
    return std::ranges::any_of(
               grammar.rules,
               [&](const Rule& rule) {
                   return rule.role != Role::error &&
                          (shows_node(rule, rule.output) ||
                           (rule.label.empty() ? has_node_parameter(rule) : shows_node(rule, rule.label)));
               }) ||
           std::ranges::any_of(grammar.procedures, [&](const Procedure& procedure) {
               return procedure.kind == Procedure::Kind::recipe && has_node_parameter(procedure);
           });
}

}  // namespace

Model load_observed_model(const ModelRequest& request, const Optimisations& optimisations) {
    if (request.symmetry && request.observe != std::vector<std::string>{"rules"}) {
        refuse_usage("--symmetry forgets the names that labels show, so here it needs --observe rules");
    }
    LoadedModel model = load_input(request);
    if ((!request.observe || request.observe->empty()) &&
        std::ranges::any_of(model.grammar.rules, &Rule::is_observable)) {
        ModelRequest fine = request;
        fine.fine_steps = true;  // Merging would hide orders of observed steps.
        model = load_input(fine);
        model.observation = observe_marked_rules(model.grammar);
        return compile_model(std::move(model), optimisations);
    }
    // Folded states would pass one node's steps off as another's. A language chooses its labels with that in mind.
    if (model.narrate == nullptr && request.observe != std::vector<std::string>{"rules"} &&
        texts_show_nodes(model.grammar)) {
        model.grammar.settings.symmetry = false;
    }
    return compile_model(std::move(model), optimisations);
}

BehaviourInput load_behaviour(const ModelRequest& request, const Optimisations& optimisations) {
    if (kind_of_input(request).is_transition_system()) {
        return {request.input.string()};
    }
    return {request.input.string(), load_observed_model(request, optimisations)};
}

Behaviours::Behaviours(Equivalence under, LabelFilter filter, const ExploreOptions& how)
    : effort_{how.threads, how.limits}, filter_(std::move(filter)) {
    inquiry_.under = under;
    inquiry_.observed = Observation{}.meaning;
}

Run Behaviours::add(const Model& model, const std::string& name, ExploreOptions how) {
    how.reduce.reset();
    // Other equivalences see the choices and the silent steps that a reduction leaves out.
    if (model.observation && model.observation->actions && inquiry_.under == Equivalence::weak_trace && !how.on_state) {
        how.reduce = {.errors = Preserved::Errors::each,
                      .runs = Preserved::Runs::up_to_stuttering,
                      .observed_actions = *model.observation->actions};
    }
    return add_as_searched(model, name, std::move(how));
}

Run Behaviours::add_as_searched(const Model& model, const std::string& name, ExploreOptions how) {
    const double start = cpu_seconds();
    how.gauge = model.gauge;
    const Observation observation = model.observation.value_or(Observation{});
    ExploredLts explored = explore_lts(model.machine, how, filter_.relabelling(), observation.observer);
    Run run = model.conclude(std::move(explored.exploration));
    const Exploration& found = run.exploration;
    inquiry_.inputs.push_back({name, found.states, found.transitions, explored.ended_by_error, found.stop});
    inquiry_.observed = observation.meaning;
    add_new_notes(inquiry_.assumptions, run.assumptions);
    add_new_notes(inquiry_.warnings, run.warnings);
    systems.push_back(std::move(explored.lts));
    inquiry_.read_cpu_seconds += cpu_seconds() - start;
    return run;
}

void Behaviours::add(const BehaviourInput& input, const ExploreOptions& how) {
    if (input.model) {
        add_as_searched(*input.model, input.name, how);
        return;
    }
    const std::filesystem::path aut = input.name;
    const double start = cpu_seconds();
    const Unwatched reading;
    Lts lts = read_aut(aut, filter_.relabelling(), filter_.renamed.contains("i"));
    require_whole_state_space(aut, lts.labels);
    inquiry_.inputs.push_back({aut.string(), lts.states(), lts.moves.size()});
    systems.emplace_back(std::move(lts));
    inquiry_.read_cpu_seconds += cpu_seconds() - start;
}

Inquiry Behaviours::inquiry() const {
    Inquiry inquiry = inquiry_;
    if (inquiry.explored_all()) {
        add_new_notes(inquiry.warnings, filter_.warnings());
    }
    return inquiry;
}

Reduction Behaviours::reduce(Lts& quotient) const {
    Reduction result{inquiry()};
    if (const std::optional<Lts>& lts = systems.at(0)) {
        attempt(result, [&] { quotient = graft::reduce(*lts, result.under, effort_); });
    }
    result.states = quotient.states();
    result.transitions = quotient.moves.size();
    return result;
}

EquivalenceCheck Behaviours::check_equivalence(bool is_inclusion) const {
    if (inquiry_.explored_all() && filter_.shows_nothing()) {
        refuse_usage("--show leaves nothing to compare: " + phrases::listed(filter_.warnings()));
    }
    EquivalenceCheck result{inquiry(), is_inclusion};
    const std::optional<Lts>& left = systems.at(0);
    const std::optional<Lts>& right = systems.at(1);
    if (left && right) {
        attempt(result,
                [&] { result.witness = (is_inclusion ? excess : difference)(*left, *right, result.under, effort_); });
    }
    return result;
}

Comparison Behaviours::compare(std::vector<Run> runs) {
    Comparison comparison = graft::compare(std::move(runs));
    Inquiry question = inquiry();
    for (const Run& run : comparison.runs) {  // The comparison reports these itself.
        std::erase_if(question.warnings, [&](const auto& text) { return std::ranges::count(run.warnings, text) > 0; });
    }
    comparison.behaviour = compare_behaviour(question, std::move(systems), effort_);
    return comparison;
}

}  // namespace graft

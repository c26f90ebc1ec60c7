#include "workbench/behaviour.hpp"

#include <algorithm>

#include "analysis/lts/aut.hpp"
#include "workbench/output/formats.hpp"
#include "cli/process/limits.hpp"
#include "workbench/load/load.hpp"
#include "cli/options/values.hpp"
#include "cli/process/terminal.hpp"
#include "engine/watchdog.hpp"
#include "report/model/phrases.hpp"

namespace graft::cli {
namespace {

void add_new_notes(std::vector<std::string>& notes, const std::vector<std::string>& more) {
    for (const std::string& note : more) {
        if (std::ranges::find(notes, note) == notes.end()) {
            notes.push_back(note);
        }
    }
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

Subject load_for_observing(const Options& options, const std::string& semantics, Outputs& outputs) {
    if (options.model.system.symmetry && options.model.observe != std::vector<std::string>{"rules"}) {
        refuse_usage("--symmetry forgets the names that labels show, so here it needs --observe rules");
    }
    LoadedModel model = load_model(options.model, semantics, outputs);
    // Folded states would pass one node's steps off as another's. A language chooses its labels with that in mind.
    if (model.narrate == nullptr && options.model.observe != std::vector<std::string>{"rules"} &&
        texts_show_nodes(model.grammar)) {
        model.grammar.settings.symmetry = false;
    }
    return Subject::compile(std::move(model), options);
}

bool is_aut_file(const std::filesystem::path& path) {
    return extension_of(path) == ".aut";
}

Observatory::Observatory(const Options& options, const ExploreOptions& how)
    : how_(how), filter_(options.behaviour.filter) {
    inquiry_.under = options.behaviour.under.value_or(Equivalence::weak_trace);
    inquiry_.observed = Observation{}.meaning;
}

Run Observatory::explore(const Subject& subject, const std::string& name) {
    const double start = cpu_seconds();
    ExploreOptions how = how_;
    how.gauge = subject.model.gauge;
    const ProgressLine progress(how, name);
    const Observation observation = subject.model.observation.value_or(Observation{});
    ExploredLts explored = explore_lts(subject.machine, how, filter_.relabelling(), observation.observer);
    Run run = subject.conclude(std::move(explored.exploration));
    const Exploration& found = run.exploration;
    inquiry_.inputs.push_back({name, found.states, found.transitions, explored.ended_by_error, found.stop});
    inquiry_.observed = observation.meaning;
    add_new_notes(inquiry_.assumptions, run.assumptions);
    add_new_notes(inquiry_.warnings, run.warnings);
    systems.push_back(std::move(explored.lts));
    inquiry_.read_cpu_seconds += cpu_seconds() - start;
    return run;
}

void Observatory::read(const std::filesystem::path& aut) {
    const double start = cpu_seconds();
    const Unwatched reading;
    Lts lts = read_aut(aut, filter_.relabelling(), filter_.renamed.contains("i"));
    require_whole_state_space(aut, lts.labels);
    inquiry_.inputs.push_back({aut.string(), lts.states(), lts.moves.size()});
    systems.emplace_back(std::move(lts));
    inquiry_.read_cpu_seconds += cpu_seconds() - start;
}

Inquiry Observatory::inquiry() const {
    Inquiry inquiry = inquiry_;
    if (inquiry.explored_all()) {
        add_new_notes(inquiry.warnings, filter_.warnings());
    }
    return inquiry;
}

void Observatory::require_something_shown() const {
    if (inquiry_.explored_all() && filter_.shows_nothing()) {
        refuse_usage("--show leaves nothing to compare: " + phrases::listed(filter_.warnings()));
    }
}

void write_lts(Outputs& outputs, const std::filesystem::path& file, const Lts& lts, const Limits& limits) {
    engine::Watchdog watchdog(limits);
    const Lts ordered = relabel(lts, {});
    const MarkLabels marks{.initial = is_aut_file(file) ? "" : "$start", .silent = lts.spells_tau_as_i ? "i" : "tau"};
    StateSpaceFile space(outputs, file, file.stem().string(), marks, AutQuotes::always);
    for (StateNumber state = 0; state < ordered.states(); ++state) {
        watchdog.tick();
        space.writer().state(state, {.is_initial = state < ordered.initial.size()});
        for (const Move& move : ordered.from(state)) {
            space.writer().transition(state, ordered.labels[move.label], move.target);
        }
    }
    space.publish();
}

}  // namespace graft::cli

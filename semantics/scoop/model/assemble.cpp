#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <set>
#include <utility>

#include "analysis/temporal/narrowing.hpp"
#include "rules/merging.hpp"
#include "rules/printer.hpp"
#include "semantics/scoop/model/adaptations.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

/// A module that is added for a program whose graph has a node of one of these types, or an edge with such a label.
struct Extension {
    const char* module;
    std::set<std::string_view> markers;
};

const std::vector<Extension>& extensions() {
    static const std::vector<Extension> all{{"scoop.exceptions", {"Rescue"}},
                                            {"scoop.passive", {"MakePassive"}},
                                            {"scoop.once", {"IfFirstKeyedCall"}},
                                            {"scoop.expanded", {"expanded", "Detach"}},
                                            {"scoop.runtime", {"Exit", "RegionId", "Choose"}},
                                            {"scoop.unsupported", {"Unsupported"}}};
    return all;
}

std::vector<const char*> extensions_for(const HostGraph& program) {
    std::vector<const char*> modules;
    for (const Extension& extension : extensions()) {
        const auto is_marker = [&](const std::string& name) { return extension.markers.contains(name); };
        if (std::ranges::any_of(program.nodes, is_marker, &HostNode::type) ||
            std::ranges::any_of(program.edges, is_marker, &HostEdge::label)) {
            modules.push_back(extension.module);
        }
    }
    const auto names_outcome = [&](const HostEdge& edge) {
        return edge.label == "name" && program.node(edge.source).type == "Attribute" &&
               to_text(std::get<Value>(edge.target)).starts_with("graft_");
    };
    if (std::ranges::any_of(program.edges, names_outcome)) {
        modules.push_back("scoop.outcomes");
    }
    return modules;
}

/// The errors that merged steps are known to keep.
bool is_shipped_error(const Rule& rule) {
    return rule.place.file && (*rule.place.file == "<scoop.core>" || *rule.place.file == "<scoop.exceptions>" ||
                               *rule.place.file == "<scoop.unsupported>");
}

/// Under the shipped steps, only a handler itself assigns to the attributes of its objects.
std::vector<LabelPath> private_paths() {
    return {{"top", "current", "cell", "number"}, {"top", "current", "cell", "object"}};
}

Parameters parameters_of(const ModelOptions& options) {
    Parameters parameters = options.parameters;
    if (options.observation) {
        parameters["observed_calls"] = options.observation->calls ? "true" : "false";
        for (const std::string& feature : options.observation->features) {
            parameters["observed_features"] += feature + ",";
        }
    }
    return parameters;
}

std::optional<SourceFile> shipped_module(const std::string& name) {
    return module_source(library().modules(), name);
}

/// The resolver is a plain function, so that a `ReadingMemo` can answer.
Reading read_with_library(const std::vector<SourceFile>& roots, const Parameters& overrides) {
    return read_modules(roots, {.resolver = shipped_module, .overrides = overrides});
}

/// The text of all that makes steps, without what only observes them.
std::string behaviour_of(Grammar grammar) {
    std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role != Role::step; });
    grammar.mergeable.clear();
    return print_grammar(grammar);
}

/// The values of an attribute that only the `Root` node has, each once.
std::set<std::string> root_notes(const HostGraph& start, std::string_view attribute) {
    std::set<std::string> notes;
    for (const HostEdge& edge : start.edges) {
        if (edge.label == attribute) {
            notes.insert(to_text(std::get<Value>(edge.target)));
        }
    }
    return notes;
}

std::string how_to_shrink(const HostGraph& start) {
    const std::string sizes = boost::join(root_notes(start, "size"), ", ");
    return sizes.empty() ? "to make the program smaller, --set FILE.e:LINE=VALUE can change an integer in it"
                         : "to make the program smaller, --set can change its constants: " + sizes;
}

}  // namespace

const ModuleLibrary& library() {
    static const ModuleLibrary modules(
        embedded,
        {
            {"scoop.rq", "SCOOP with one locked request queue per handler", "rq"},
            {"scoop.qoq", "SCOOP with a queue of private subqueues per handler", "qoq"},
            {"scoop.dscoop", "SCOOP across nodes: qoq, with prelocks taken in a fixed order", "dscoop"},
            {"scoop.exclusion", "for --with: features or blocks that must exclude each other"},
            {"scoop.queue_bound", "for --with: a bound on the requests that wait for one handler"},
            {"scoop.order", "for --with: one client's requests must be served in the order of logging"},
            {"scoop.events", "what compare --behaviour observes"},
            {"scoop.fairness", "the names of steps, for check with fairness"},
            {"scoop.generator", "the small programs that compare --search tries"},
            {"scoop.core", "blocks, wait conditions, separate calls, errors, and the points that a model fills"},
            {"scoop.extensions", "where the next six modules join scoop.core, if a program needs them"},
            {"scoop.exceptions", "rescue and retry, and exceptions between handlers"},
            {"scoop.passive", "passive regions"},
            {"scoop.once", "once routines per object and per process"},
            {"scoop.expanded", "the copying of expanded objects"},
            {"scoop.runtime", "ending the program, the ids of regions, and the choices of stubs"},
            {"scoop.unsupported", "what happens at a construct that graft does not support"},
            {"scoop.outcomes", "the outcome of a program that has attributes named graft_..."},
            {"scoop.scheduler", "how the steps of handlers make up transitions, and how far a loop runs in one"},
            {"scoop.sequential", "what a handler does with its own frames and objects"},
            {"scoop.library", "the primitives of the library: elements, strings, reals and output"},
            {"scoop.configuration", "the types of handlers, frames and objects, and garbage collection"},
            {"scoop.program", "the types of an Eiffel program's graph"},
            {"scoop.merged", "the declaration that only reservations need to branch"},
        });
    return modules;
}

bool is_scoop(const Grammar& grammar) {
    return std::ranges::all_of(std::array{"Root", "Handler", "Frame", "Reservation"}, [&](const char* type) {
        return std::ranges::count(grammar.types.nodes, type, &NodeType::name) == 1;
    });
}

Reading read_model(const ModelOptions& options, const HostGraph& program) {
    const std::map<std::string, std::string> overrides = spelt_for_rules(parameters_of(options));
    std::vector roots{library().semantics(options.semantics, "execution model for SCOOP")};
    library().add_sources(options.with, roots);
    for (const char* extension : extensions_for(program)) {
        roots.push_back(library().source(extension));
    }
    if (options.observation) {
        roots.push_back(library().source("scoop.events"));
    }
    if (roots.front().is_on_disk()) {
        return read_with_library(roots, overrides);
    }
    // A shipped model brings its `merge` declaration, unless a module of the user's changes how it moves.
    roots.push_back(library().source("scoop.merged"));
    Reading reading = read_with_library(roots, overrides);
    std::vector<SourceFile> vouched = roots;
    if (std::erase_if(vouched, [](const SourceFile& source) { return source.is_on_disk(); }) == 0 ||
        behaviour_of(reading.grammar) == behaviour_of(read_with_library(vouched, overrides).grammar)) {
        return reading;
    }
    roots.pop_back();
    return read_with_library(roots, overrides);
}

Model assemble(HostGraph start, const ModelOptions& options) {
    return assemble(std::move(start), options, read_model(options));
}

Model assemble(HostGraph start, const ModelOptions& options, Reading modules) {
    if (!is_scoop(modules.grammar)) {
        throw InputError(Place{std::make_shared<const std::string>(options.semantics)},
                         "an execution model for SCOOP must import scoop.core; 'graft semantics show rq' prints one");
    }
    if (std::ranges::count(start.nodes, "Root", &HostNode::type) != 1) {
        throw InputError(Place{}, "the start graph is not that of a SCOOP program: it must have one node of type Root");
    }
    if (!extensions_for(start).empty()) {
        modules = read_model(options, start);
    }
    if (!options.fine_steps) {
        skip_dead_updates(start);
    }
    Grammar grammar = std::move(modules.grammar);
    set_start_graph(grammar, std::move(start));
    check_names(parameters_of(options), modules, grammar.start);
    if (options.observation) {
        leave_events(grammar, *options.observation);
    }

    // A module that changes how a shipped model moves, if only through an open pattern, has cost it this declaration.
    const bool has_merged_module = std::ranges::count(grammar.mergeable, "local_step") != 0;
    // What `scoop.core` itself declares is merged at every granularity.
    const auto is_action = [](const std::string& name) {
        return name != "private_step" && name != "wind_down" && name != "commuting_step";
    };
    if (options.fine_steps) {
        std::erase_if(grammar.mergeable, is_action);
    }
    Model model{{}, std::ranges::any_of(grammar.mergeable, is_action), {}, how_to_shrink(grammar.start)};
    if (model.merges_steps) {
        model.assumptions.emplace_back("merged steps", Assumption::Kind::merged_steps);
    }
    for (const std::string& note : root_notes(grammar.start, "assumes")) {
        model.assumptions.emplace_back(note, Assumption::Kind::environment);
    }
    // The scheduler is confluent with the shipped steps. With steps of the user's, that is only a promise.
    const auto is_own = [](const Place& place) { return place.file && !place.file->starts_with('<'); };
    const auto is_own_step = [&](const Rule& rule) { return rule.role == Role::step && is_own(rule.place); };
    const bool has_own_steps = std::ranges::any_of(grammar.procedures, is_own, &Procedure::place) ||
                               std::ranges::any_of(grammar.rules, is_own_step);
    if (has_own_steps) {
        if (options.fine_steps) {
            drop_confluence(grammar);
        }
        for (const std::string& promise : confluence_assumptions(grammar)) {
            model.assumptions.emplace_back(promise, Assumption::Kind::trusted);
        }
    }
    std::ranges::copy(root_notes(grammar.start, "lacks"), std::back_inserter(model.unsupported));
    for (const Rule& rule : grammar.rules) {
        if (rule.role == Role::error && rule.place.file && *rule.place.file == "<scoop.exceptions>") {
            model.lasting_errors.insert(rule.name);
        }
    }
    temporal::narrow_conditions(grammar, options.atoms);
    spare_observed_garbage(grammar, is_shipped_error);
    Vouched vouched{is_shipped_error};
    if (!options.atoms.empty() && has_merged_module && !has_own_steps) {
        vouched.private_paths = private_paths();
    }
    model.grammar = resolve_steps(std::move(grammar), false, vouched);
    std::erase_if(model.grammar.rules,
                  [&](const Rule& rule) { return options.observation && rule.name == "no_event"; });
    return model;
}

}  // namespace graft::scoop

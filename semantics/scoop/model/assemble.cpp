#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <set>
#include <utility>

#include "rules/check.hpp"
#include "rules/merging.hpp"
#include "rules/printer.hpp"
#include "rules/reader.hpp"
#include "semantics/scoop/embedded.hpp"
#include "semantics/scoop/model/adaptations.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

RuleModule shipped(std::string_view name, std::string_view alias, std::string_view summary) {
    return {name, alias, summary, embedded(std::string(name) + ".graft")};
}

std::optional<SourceFile> shipped_source(const std::string& name) {
    return module_source(shipped_modules(), name);
}

SourceFile model_source(const std::string& semantics) {
    const RuleModule* module = find_module(shipped_modules(), semantics);
    if (module != nullptr && !module->alias.empty()) {
        return shipped_source(semantics).value();
    }
    if (!std::filesystem::exists(semantics) && std::filesystem::path(semantics).extension() != ".graft") {
        std::string names;
        for (const RuleModule& model : shipped_modules()) {
            names += model.alias.empty() ? "" : std::string(model.alias) + ", ";
        }
        throw InputError(Place{},
                         "'" + semantics + "' is no execution model for SCOOP; use " + names + "or a .graft file");
    }
    return SourceFile::read(semantics);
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

/// The text of all that makes steps, without what only observes them.
std::string behaviour_of(Grammar grammar) {
    std::erase_if(grammar.rules, [](const Rule& rule) { return rule.role != Role::step; });
    grammar.mergeable.clear();
    return print_grammar(grammar);
}

void check_start(const HostGraph& start, const Grammar& grammar) {
    if (std::ranges::count(start.nodes, "Root", &HostNode::type) != 1) {
        throw InputError(Place{}, "the start graph is not that of a SCOOP program: it must have one node of type Root");
    }
    if (std::vector<Diagnostic> errors = check_graph(start, grammar.types); !errors.empty()) {
        throw InputError(std::move(errors));
    }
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
    return sizes.empty() ? "the program uses no integer constant that --set could shrink"
                         : "to make the program smaller, --set can change its constants: " + sizes;
}

}  // namespace

std::span<const RuleModule> shipped_modules() {
    static const std::array modules{
        shipped("scoop.rq", "rq", "SCOOP with one locked request queue per handler"),
        shipped("scoop.qoq", "qoq", "SCOOP with a queue of private subqueues per handler"),
        shipped("scoop.dscoop", "dscoop", "SCOOP across nodes: qoq, with prelocks taken in a fixed order"),
        shipped("scoop.exclusion", "", "for --with: features or blocks that must exclude each other"),
        shipped("scoop.queue_bound", "", "for --with: a bound on the requests that wait for one handler"),
        shipped("scoop.order", "", "for --with: one client's requests must be served in the order of logging"),
        shipped("scoop.events", "", "what compare --behaviour observes"),
        shipped("scoop.fairness", "", "the names of steps, for check with fairness"),
        shipped("scoop.generator", "", "the small programs that compare --search tries"),
        shipped("scoop.core", "", "blocks, wait conditions, separate calls, errors, and the points that a model fills"),
        shipped("scoop.scheduler", "", "how the steps of handlers make up transitions, and how far a loop runs in one"),
        shipped("scoop.sequential", "", "what a handler does with its own frames and objects"),
        shipped("scoop.library", "", "the primitives of the library: elements, strings, reals and output"),
        shipped("scoop.configuration", "", "the types of handlers, frames and objects, and garbage collection"),
        shipped("scoop.program", "", "the types of an Eiffel program's graph"),
        shipped("scoop.merged", "", "the declaration that only reservations need to branch"),
    };
    return modules;
}

bool is_scoop(const Grammar& grammar) {
    return std::ranges::all_of(std::array{"Root", "Handler", "Frame", "Reservation"}, [&](const char* type) {
        return std::ranges::count(grammar.types.nodes, type, &NodeType::name) == 1;
    });
}

Reading read_model(const ModelOptions& options) {
    const ReadOptions how{.resolver = shipped_source, .overrides = spelt_for_rules(parameters_of(options))};
    std::vector<SourceFile> roots{model_source(options.semantics)};
    for (const std::filesystem::path& module : options.with) {
        std::optional<SourceFile> source = shipped_source(module.string());
        roots.push_back(source ? std::move(*source) : SourceFile::read(module));
    }
    if (options.observation) {
        roots.push_back(shipped_source("scoop.events").value());
    }
    if (roots.front().is_on_disk()) {
        return read_modules(roots, how);
    }
    // A shipped model brings its `merge` declaration, unless a module of the user's changes how it moves.
    roots.push_back(shipped_source("scoop.merged").value());
    Reading reading = read_modules(roots, how);
    std::vector<SourceFile> vouched = roots;
    if (std::erase_if(vouched, [](const SourceFile& source) { return source.is_on_disk(); }) == 0 ||
        behaviour_of(reading.grammar) == behaviour_of(read_modules(vouched, how).grammar)) {
        return reading;
    }
    roots.pop_back();
    return read_modules(roots, how);
}

Model assemble(HostGraph start, const ModelOptions& options) {
    return assemble(std::move(start), options, read_model(options));
}

Model assemble(HostGraph start, const ModelOptions& options, Reading modules) {
    Grammar grammar = std::move(modules.grammar);
    if (!is_scoop(grammar)) {
        throw InputError(Place{std::make_shared<const std::string>(options.semantics)},
                         "an execution model for SCOOP must import scoop.core; 'graft semantics show rq' prints one");
    }
    check_start(start, grammar);
    check_names(parameters_of(options), modules, start);
    grammar.start = std::move(start);
    if (options.observation) {
        leave_events(grammar, *options.observation);
    }

    // What `scoop.core` itself declares is merged at every granularity.
    const auto is_action = [](const std::string& name) { return name != "private_step"; };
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
    if (std::ranges::any_of(grammar.procedures, is_own, &Procedure::place) ||
        std::ranges::any_of(grammar.rules,
                            [&](const Rule& rule) { return rule.role == Role::step && is_own(rule.place); })) {
        if (options.fine_steps) {
            drop_confluence(grammar);
        }
        for (const std::string& promise : confluence_assumptions(grammar)) {
            model.assumptions.emplace_back(promise, Assumption::Kind::trusted);
        }
    }
    const auto is_shipped = [](const Rule& rule) { return rule.place.file && *rule.place.file == "<scoop.core>"; };
    spare_observed_garbage(grammar, is_shipped);
    model.grammar = resolve_steps(std::move(grammar), false, is_shipped);
    std::erase_if(model.grammar.rules,
                  [&](const Rule& rule) { return options.observation && rule.name == "no_event"; });
    return model;
}

}  // namespace graft::scoop

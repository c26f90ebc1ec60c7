#include "semantics/interaction/front_end.hpp"

#include <algorithm>
#include <utility>

#include "semantics/interaction/atoms.hpp"
#include "semantics/interaction/describe.hpp"
#include "semantics/interaction/selection.hpp"
#include "semantics/interaction/start_graph.hpp"
#include "semantics/interaction/stuck.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::interaction {
namespace {

Grammar requested_rules(const ModelRequest& request, const std::string& module, bool with_pointers,
                        const std::optional<Words>& words = {}) {
    const std::string semantics = request.semantics.empty() ? "interaction" : request.semantics;
    std::vector roots{library().semantics(semantics, "semantics for interaction systems")};
    if (!roots.front().is_on_disk()) {
        roots.clear();
    } else if (!is_interaction_grammar(read_rules(roots, false))) {
        refuse_file(semantics,
                    "a semantics for interaction systems must import interaction.system; "
                    "'graft semantics show interaction' prints one");
    }
    if (roots.empty() || module != "interaction.global") {
        roots.push_back(library().source(module));
    }
    library().add_sources(request.with, roots);
    if (words) {
        roots.push_back(words->module());
    }
    return read_rules(std::move(roots), with_pointers);
}

SystemOptions selected_by(const ModelRequest& request) {
    const auto names = [&](const std::string& option) {
        std::vector<std::string> all;
        for (const std::string& list :
             request.options.contains(option) ? request.options.at(option) : std::vector<std::string>()) {
            std::ranges::move(split(list, ','), std::back_inserter(all));
        }
        return all;
    };
    const std::vector<std::string> views = names("--view");
    if (views.size() > 1) {
        refuse_usage("--view takes one port");
    }
    return {names("--partial"), names("--ports"), views.empty() ? "" : views.front()};
}

LoadedModel loaded(Grammar grammar, const ModelRequest& request) {
    LoadedModel model{std::move(grammar), request.semantics.empty() ? "interaction" : request.semantics};
    model.narrate = describe;
    model.heeds_symmetry = true;
    model.search_errors = {stuck_error};
    if (request.symmetry) {
        model.assumptions.emplace_back("states that differ by a symmetry of the system count as one",
                                       Assumption::Kind::symmetry);
    }
    if (request.options.contains("--stuck")) {
        if (request.symmetry || request.options.contains("--ports") || request.options.contains("--view")) {
            refuse_file(request.input,
                        "--stuck follows components by name, so it does not go with --symmetry, --ports or --view");
        }
        model.search_option = "--stuck";
        model.search = [](const Machine& machine, ExploreOptions options) {
            StuckWatch watch(machine, options);
            Exploration exploration = explore(machine, options);
            watch.conclude(exploration);
            return exploration;
        };
    }
    return model;
}

LoadedModel model_of_graph(const HostGraph& start, const ModelRequest& request) {
    if (!request.assignments.empty() || selected_by(request).selects_part()) {
        refuse_file(request.input, "--set, --partial, --ports and --view need the .is file, not its start graph");
    }
    const bool with_pointers = std::ranges::count(start.edges, "at", &HostEdge::label) != 0;
    Grammar rules = requested_rules(request, "interaction.global", with_pointers);
    set_start_graph(rules, start);
    return loaded(with_graph(std::move(rules), start, request.symmetry), request);
}

LoadedModel load(const ModelRequest& request) {
    if (!request.start.empty()) {
        refuse_file(request.input, "an interaction system is its own start graph, so --start cannot name another");
    }
    if (request.start_graph) {
        return model_of_graph(*request.start_graph, request);
    }
    return model_of(read_system(SourceFile::read(request.input), request.assignments), request);
}

}  // namespace

LoadedModel model_of(const System& system, const ModelRequest& request) {
    const Selection selection = select_behaviour(system, selected_by(request));
    const System& explored = selection.cut ? *selection.cut : system;
    const std::optional<Words> words = request.check ? std::optional(Words(explored, *request.check)) : std::nullopt;
    if (request.symmetry && words && words->names_interaction()) {
        ModelRequest unfolded = request;
        unfolded.symmetry = false;
        return model_of(system, unfolded);
    }
    Grammar rules = requested_rules(request, selection.module, prefers_pointers(explored), words);
    rules.name = request.input.stem().string();
    LoadedModel model = loaded(with_system(std::move(rules), explored, request.symmetry), request);
    if (words) {
        words->mark(model.grammar.start);
        model.vocabulary = words->vocabulary;
    }
    if (!selection.assumption.empty()) {
        model.assumptions.emplace_back(selection.assumption, Assumption::Kind::selection);
    }
    return model;
}

const ModuleLibrary& library() {
    static const ModuleLibrary modules(
        embedded,
        {
            {"interaction.global", "interaction systems: one rule fires an interaction of any arity", "interaction"},
            {"interaction.ports", "the product of port protocols, which also have silent steps"},
            {"interaction.view", "one component, seen through a port"},
            {"interaction.system", "the types of an interaction system's graph, its initial states, and deadlock"},
            {"interaction.pointers", "a smaller mark on the current states of large components"},
        });
    return modules;
}

Grammar read_rules(std::vector<SourceFile> roots, bool with_pointers) {
    if (with_pointers) {
        roots.push_back(library().source("interaction.pointers"));
    }
    return library().read(roots).grammar;
}

bool is_interaction_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Component", "initially") && declares_field(grammar, "State", "silently") &&
           declares_field(grammar, "Interaction", "joins");
}

FrontEnd front_end() {
    return {.formats = {"interaction", "is"},
            .inputs = "an interaction system (X.is)",
            .reads = has_extension({".is"}),
            .owns = is_interaction_grammar,
            .load = load,
            .narrate = describe,
            .modules = library().modules(),
            .page = {{"components_view.js", "ports.js", "interaction.css"}, embedded},
            .options = {{"--partial", "A,B,...", "The partial behaviour of these components"},
                        {"--ports", "A:P,B:Q,...", "The port behaviour of these ports"},
                        {"--view", "A:P", "The view of a component through its port"},
                        {"--stuck", "", "Also find the components that can stop for ever while others run", "explore"}},
            .commands = {ports_command()},
            .help = {ports_help()}};
}

}  // namespace graft::interaction

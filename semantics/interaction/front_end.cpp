#include "semantics/interaction/front_end.hpp"

#include <algorithm>
#include <utility>

#include "rules/check.hpp"
#include "semantics/interaction/atoms.hpp"
#include "semantics/interaction/describe.hpp"
#include "semantics/interaction/embedded.hpp"
#include "semantics/interaction/modules.hpp"
#include "semantics/interaction/selection.hpp"
#include "semantics/interaction/start_graph.hpp"
#include "semantics/interaction/text/text.hpp"

namespace graft::interaction {
namespace {

Grammar requested_rules(const ModelRequest& request, const std::string& module, bool with_pointers,
                        const std::optional<Words>& words = {}) {
    std::vector<SourceFile> roots{shipped_source(module).value()};
    const std::optional<SourceFile> shipped = shipped_source(request.semantics);
    if (!request.semantics.empty() && !shipped) {
        if (!std::filesystem::exists(request.semantics)) {
            refuse_file(request.input,
                        "'" + request.semantics +
                            "' is no semantics for interaction systems; use interaction or a .graft file");
        }
        roots = {SourceFile::read(request.semantics)};
        if (!is_interaction_grammar(read_rules(roots, false))) {
            refuse_file(request.semantics,
                        "a semantics for interaction systems must import interaction.system; "
                        "'graft semantics show interaction' prints one");
        }
        if (module != "interaction.global") {
            roots.push_back(shipped_source(module).value());
        }
    } else if (shipped && shipped->name() != "<interaction.global>") {
        refuse_file(request.input, "'" + request.semantics + "' is a module and no semantics by itself");
    }
    for (const std::filesystem::path& file : request.with) {
        roots.push_back(SourceFile::read(file));
    }
    if (words) {
        roots.push_back(words->module());
    }
    return read_rules(std::move(roots), with_pointers);
}

LoadedModel loaded(Grammar grammar, const ModelRequest& request) {
    LoadedModel model{std::move(grammar), request.semantics.empty() ? "interaction" : request.semantics};
    model.narrate = describe;
    model.heeds_system_options = true;
    if (request.system.symmetry) {
        model.assumptions.emplace_back("states that differ by a symmetry of the system count as one");
    }
    return model;
}

LoadedModel model_of_graph(const HostGraph& start, const ModelRequest& request) {
    if (!request.assignments.empty() || request.system.selects_part()) {
        refuse_file(request.input, "--set, --partial, --ports and --view need the .is file, not its start graph");
    }
    const bool with_pointers = std::ranges::count(start.edges, "at", &HostEdge::label) != 0;
    Grammar rules = requested_rules(request, "interaction.global", with_pointers);
    if (std::vector<Diagnostic> errors = check_graph(start, rules.types); !errors.empty()) {
        throw InputError(std::move(errors));
    }
    return loaded(with_graph(std::move(rules), start, request.system.symmetry), request);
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
    const Selection selection = select_behaviour(system, request.system);
    const System& explored = selection.cut ? *selection.cut : system;
    const std::optional<Words> words = request.check ? std::optional(Words(explored, *request.check)) : std::nullopt;
    if (request.system.symmetry && words && words->names_interaction()) {
        ModelRequest unfolded = request;
        unfolded.system.symmetry = false;
        return model_of(system, unfolded);
    }
    Grammar rules = requested_rules(request, selection.module, prefers_pointers(explored), words);
    rules.name = request.input.stem().string();
    LoadedModel model = loaded(with_system(std::move(rules), explored, request.system.symmetry), request);
    if (words) {
        words->mark(model.grammar.start);
        model.vocabulary = words->vocabulary;
    }
    if (!selection.assumption.empty()) {
        model.assumptions.push_back(selection.assumption);
    }
    return model;
}

FrontEnd front_end() {
    const auto reads = [](const std::filesystem::path& input) { return extension_of(input) == ".is"; };
    return {"an interaction system (X.is)",
            reads,
            is_interaction_grammar,
            load,
            describe,
            shipped_modules(),
            nullptr,
            {{"components_view.js", "ports.js", "interaction.css"}, embedded}};
}

}  // namespace graft::interaction

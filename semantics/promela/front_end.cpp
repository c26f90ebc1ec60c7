#include "semantics/promela/front_end.hpp"

#include <algorithm>

#include "semantics/promela/page/page.hpp"
#include "semantics/promela/text/reader.hpp"

namespace graft::promela {
namespace {

const ModuleLibrary& library() {
    static const ModuleLibrary modules(
        embedded, {{"promela.core", "what all Promela models share: the types of a state, and the errors"}});
    return modules;
}

/// Reads the model and hands it to `use`. An error then shows its source line.
template <typename Use>
auto with_program(const ModelRequest& request, Use use) {
    Sources sources;
    try {
        const Program program = read_program(request, sources);
        return use(program, sources);
    } catch (const InputError& error) {
        Diagnostics diagnostics;
        diagnostics.add(error.diagnostics());
        for (const auto& [name, source] : sources) {
            diagnostics.add_source(source);
        }
        diagnostics.throw_if_any();
        throw;
    }
}

WrittenRules write_rules(const Program& program, const temporal::Question& question, temporal::Vocabulary& vocabulary) {
    Schema schema(program);
    RuleWriter writer(schema);
    vocabulary = vocabulary_of(program, question, writer);
    return std::move(writer).finish();
}

LoadedModel load(const ModelRequest& request) {
    if (request.start_graph || !request.start.empty()) {
        refuse_file(request.input, "a Promela model has rules of its own, so its start graph cannot be replaced");
    }
    if (!request.semantics.empty()) {
        refuse_file(request.input, "Promela has one semantics; --with adds rules to it");
    }
    return with_program(request, [&](const Program& program, const Sources& sources) {
        LoadedModel model = model_of(program, request);
        for (const auto& [name, source] : sources) {
            model.sources.emplace_back(name);
        }
        return model;
    });
}

bool is_promela_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Globals", "_nr_qs");
}

}  // namespace

LoadedModel model_of(const Program& program, const ModelRequest& request) {
    LoadedModel model{.narrate = describe};
    WrittenRules rules = write_rules(program, request.check.value_or(temporal::Question()), model.vocabulary);
    std::vector roots{
        SourceFile("<rules of " + request.input.filename().string() + ">", std::exchange(rules.text, {}))};
    library().add_sources(request.with, roots);
    try {
        model.grammar = library().read(roots).grammar;
    } catch (const InputError& error) {
        // A rule can be past a limit of the rule language although its statement is within Promela's.
        const Diagnostic& first = error.diagnostics().front();
        if (const auto origin = rules.origin_of(first.line);
            origin && first.file == roots.front().name() && request.with.empty()) {
            throw InputError(*origin, "split this into simpler steps; in its rule, " + first.message);
        }
        throw;
    }
    model.grammar.name = request.input.stem().string();
    return model;
}

FrontEnd front_end() {
    const auto draw = [](const ModelRequest& request) {
        return with_program(request, [&](const Program& program, const Sources&) {
            return drawing_of(program, request.input.stem().string());
        });
    };
    return {.formats = {"promela", "pml"},
            .inputs = "a Promela model (X.pml)",
            .reads = has_extension({".pml", ".prom", ".promela", ".pr", ".prm", ".pm", ".spin"}),
            .owns = is_promela_grammar,
            .load = load,
            .narrate = describe,
            .modules = library().modules(),
            .page = page(),
            .draw = draw};
}

}  // namespace graft::promela

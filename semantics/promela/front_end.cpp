#include "graft/semantics/promela/front_end.hpp"

#include <algorithm>

#include "graft/rules/reader.hpp"
#include "graft/semantics/promela/claims.hpp"
#include "graft/semantics/promela/describe.hpp"
#include "graft/semantics/promela/drawing.hpp"
#include "graft/semantics/promela/embedded.hpp"
#include "graft/semantics/promela/text/reader.hpp"

namespace graft::promela {
namespace {

constexpr std::string_view core_module = "promela.core";

std::optional<SourceFile> shipped_source(const std::string& name) {
    return name == core_module ? std::optional(SourceFile("<promela.core>", embedded("promela.core.graft")))
                               : std::nullopt;
}

/// Reads the model and hands it to `use`. An error then shows its source line.
template <typename Use>
auto with_program(const ModelRequest& request, Use use) {
    Sources sources;
    try {
        std::vector<std::string> warnings;
        const Program program = read_program(request, sources, warnings);
        return use(program, sources, warnings);
    } catch (const InputError& error) {
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        for (Diagnostic& diagnostic : diagnostics) {
            if (sources.contains(diagnostic.file) && diagnostic.line > 0) {
                diagnostic.source_line = sources.at(diagnostic.file).line(diagnostic.line);
            }
        }
        throw InputError(std::move(diagnostics));
    }
}

LoadedModel load(const ModelRequest& request) {
    if (request.start_graph || !request.start.empty()) {
        refuse_file(request.input, "a Promela model has rules of its own, so its start graph cannot be replaced");
    }
    if (!request.semantics.empty()) {
        refuse_file(request.input, "Promela has one semantics; --with adds rules to it");
    }
    return with_program(
        request, [&](const Program& program, const Sources& sources, std::vector<std::string>& warnings) {
            Schema schema(program);
            RuleWriter writer(schema);
            LoadedModel model;
            model.vocabulary = vocabulary_of(program, request.check.value_or(temporal::Question()), writer);
            std::vector<SourceFile> roots{
                {"<rules of " + request.input.filename().string() + ">", std::move(writer).finish()}};
            for (const std::filesystem::path& file : request.with) {
                roots.push_back(SourceFile::read(file));
            }
            model.grammar = read_modules(roots, {.resolver = shipped_source}).grammar;
            model.grammar.name = request.input.stem().string();
            std::ranges::move(warnings, std::back_inserter(model.grammar.warnings));
            model.narrate = describe;
            for (const auto& [name, source] : sources) {
                model.sources.emplace_back(name);
            }
            return model;
        });
}

bool is_promela_grammar(const Grammar& grammar) {
    return std::ranges::any_of(grammar.types.edges,
                               [](const EdgeType& edge) { return edge.source == "Globals" && edge.label == "_nr_qs"; });
}

}  // namespace

std::string draw_state_machines(const ModelRequest& request, DotQuoter dot_text) {
    return with_program(request, [&](const Program& program, const Sources&, const std::vector<std::string>&) {
        return drawing_of(program, request.input.stem().string(), dot_text);
    });
}

FrontEnd front_end() {
    const auto reads = [](const std::filesystem::path& input) { return extension_of(input) == ".pml"; };
    const RuleModule core{core_module, "", "what all Promela models share: the types of a state, and the errors",
                          embedded("promela.core.graft")};
    return {"a Promela model (X.pml)", reads, is_promela_grammar, load, describe, {core}};
}

}  // namespace graft::promela

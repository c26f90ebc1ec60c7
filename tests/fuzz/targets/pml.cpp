#include <algorithm>
#include <stdexcept>

#include "../target.hpp"
#include "semantics/promela/front_end.hpp"
#include "semantics/promela/text/parser.hpp"

namespace graft::fuzz {

// The input stands for the preprocessor's output, without line markers, which could name any file.
const Target pml_target("pml", [](std::string_view bytes) {
    std::string text(SourceFile("input.pml", bytes).text());
    std::ranges::replace(text, '#', ' ');
    text.insert(0, "# 1 \"input.pml\"\n");
    promela::Sources sources;
    const promela::Program program = promela::Parser({promela::tokenise(text, sources), {}}).finish();
    try {
        promela::model_of(program, {.input = "input.pml", .check = temporal::Question{.all_claims = true}});
    } catch (const InputError& error) {
        const Diagnostic& first = error.diagnostics().front();
        const auto says = [&](std::string_view phrase) { return first.message.find(phrase) != std::string::npos; };
        if (first.file != "input.pml" || (says("in its rule") && !says("nested"))) {  // graft wrote a faulty rule.
            throw std::logic_error(error.what());
        }
        throw;
    }
});

}  // namespace graft::fuzz

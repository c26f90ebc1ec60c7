#include "../target.hpp"
#include "analysis/temporal/parser.hpp"

namespace graft::fuzz {

// An input is accepted if it is a formula of either logic in either syntax.
const Target formula_target("formula", [](std::string_view bytes) {
    const SourceFile source("formula", bytes);
    Diagnostics errors;
    bool is_formula = false;
    for (const temporal::Logic logic : {temporal::Logic::ltl, temporal::Logic::ctl}) {
        for (const temporal::Syntax syntax : {temporal::Syntax::graft, temporal::Syntax::groove}) {
            is_formula |= errors.attempt([&] { temporal::parse_formula(source, logic, syntax); });
        }
    }
    if (!is_formula) {
        errors.throw_if_any();
    }
});

}  // namespace graft::fuzz

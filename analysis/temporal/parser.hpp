#pragma once

#include "analysis/temporal/formula.hpp"
#include "base/source.hpp"

namespace graft::temporal {

enum class Syntax : std::uint8_t {
    graft,
    /// With GROOVE's precedences, `<-` and `M`, and without past operators or comparisons.
    groove,
};

bool is_future(Formula::Kind kind);
bool is_past(Formula::Kind kind);

/// Throws `InputError`, also for an operator that the logic lacks.
Formula parse_formula(const SourceFile& source, Logic logic, Syntax syntax = Syntax::graft);

/// The formula that says here what the given one says in GROOVE. There, a dead state has no next state in CTL. In LTL
/// it repeats only if it is final, and a path to any other dead state does not count.
Formula with_groove_paths(Formula formula, Logic logic);

}  // namespace graft::temporal

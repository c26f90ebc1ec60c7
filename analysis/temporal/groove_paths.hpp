#pragma once

#include "analysis/temporal/formula.hpp"

namespace graft::temporal {

/// The formula that says here what the given one says in GROOVE. There, a dead state has no next state in CTL. In LTL
/// it repeats only if it is final, and a path to any other dead state does not count.
Formula with_groove_paths(Formula formula, Logic logic);

}  // namespace graft::temporal

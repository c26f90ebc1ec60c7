#pragma once

#include "analysis/temporal/check.hpp"
#include "analysis/temporal/product/lasso.hpp"

namespace graft::temporal {

/// Takes the steps of a tidied lasso on the machine itself, with no reduction.
Evidence evidence_of(const Lasso& lasso, const KripkeStructure& system, const Machine& machine, const Plan& plan,
                     const PathKeys& keys_of, const Limits& limits);

}  // namespace graft::temporal

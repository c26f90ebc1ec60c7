#pragma once

#include "analysis/lts/quotient.hpp"

namespace graft::lts {

/// A formula that tells the sides apart, given that no two states of `minimal` are bisimilar. `modality` is `step`
/// for strong bisimilarity, `weak_step` for that of a saturation, and `until` for branching in a descending system.
Witness distinguishing_formula(const Lts& minimal, const Sides& sides, ModalFormula::Kind modality, Budget& budget);

}  // namespace graft::lts

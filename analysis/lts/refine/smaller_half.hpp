#pragma once

#include "analysis/lts/refine/signature_rounds.hpp"

namespace graft::lts {

/// Finishes what `rounds`, after one round at least, has begun, in near-linear time whatever the system. Returns the
/// block of each state.
std::vector<BlockNumber> refine_by_smaller_halves(const Lts& lts, LabelNumber silent, SignatureRounds& rounds,
                                                  Budget& budget);

}  // namespace graft::lts

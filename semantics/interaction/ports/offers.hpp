#pragma once

#include <optional>

#include "semantics/interaction/behaviours.hpp"
#include "semantics/interaction/ports/proof.hpp"

namespace graft::interaction {

/// Premise 6 for one component: the nearest state that enables no solo action and makes its whole offer on no
/// connected port. Throws `Stopped` when the time of `clock` is up.
std::optional<Evidence> partial_offer(const System& system, const Communication& communication, Index component,
                                      const Behaviours& clock);

}  // namespace graft::interaction

// Fuses commands that can be made to run one right after the other (Berthelot, 1986). A counter that only passes a
// token from the one to the other then drops out. The system gets smaller, and its state equation has fewer solutions
// that no run has.

#pragma once

#include "analysis/structure/counter_system.hpp"

namespace graft::structure {

/// Returns how many counters have dropped out. If the system could reach a deadlock, then it still can. Its domains
/// must be set, and stay valid.
std::size_t agglomerate(CounterSystem& system, const Tick& tick);

}  // namespace graft::structure

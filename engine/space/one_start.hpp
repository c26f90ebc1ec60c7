#pragma once

#include "engine/explore.hpp"

namespace graft {

/// Visits what is reachable from one of the initial states, as `Simulator` numbers them. It goes breadth first on one
/// thread, and neither reduces nor hunts.
Exploration explore_from(const Machine& machine, std::size_t initial, const Limits& limits);

}  // namespace graft

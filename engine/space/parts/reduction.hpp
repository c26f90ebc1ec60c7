#pragma once

#include "engine/space/machine_space.hpp"

namespace graft::engine {

/// Explores the parts of a graph that can never meet again one after the other; see locality.hpp. Null if the grammar
/// has no such parts, or if the reduction might fail and `may_fail` is not set.
std::unique_ptr<StateSpace> reduced_by_parts(const MachineSpace& full, const Preserved& preserved, bool may_fail);

}  // namespace graft::engine

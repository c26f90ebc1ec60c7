#pragma once

#include "engine/space/machine_space.hpp"

namespace graft::engine {

/// A wrapper around the full space that leaves out states and keeps what is to be preserved. Null if no reduction
/// applies to this grammar. The full space must outlive it. With `may_restart`, it is cheap to begin again after
/// `ReductionFailed`.
std::unique_ptr<StateSpace> reduced_space(const MachineSpace& full, const Preserved& preserved, bool may_restart);

}  // namespace graft::engine

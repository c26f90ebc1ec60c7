#pragma once

#include "engine/space/machine_space.hpp"

namespace graft::engine {

/// A reduction has met something that it had assumed away, so the search so far proves nothing. `explore` starts again
/// without reduction, unless an observer, an archive or a cluster has already seen part of the search.
class ReductionFailed : public InputError {
public:
    explicit ReductionFailed(const std::string& cause) : InputError({}, cause + "; use --without reduction") {}
};

/// A wrapper around the full space that leaves out states and keeps what is to be preserved. Null if no reduction
/// applies to this grammar. The full space must outlive it. With `may_restart`, it is cheap to begin again after
/// `ReductionFailed`.
std::unique_ptr<StateSpace> reduced_space(const MachineSpace& full, const Preserved& preserved, bool may_restart);

}  // namespace graft::engine

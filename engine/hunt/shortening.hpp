#pragma once

#include "engine/search/conclusion.hpp"

namespace graft::engine {

/// Makes a path to an error as short and as plain as it can for a bounded effort. The path may then end in another
/// state with that error, unless `keeps_end` is set. Returns whether no shorter one exists.
bool shorten(ErrorPath& path, const Machine& machine, bool keeps_end, const Limits& limits);

}  // namespace graft::engine

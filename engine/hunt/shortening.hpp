#pragma once

#include "engine/search/conclusion.hpp"

namespace graft::engine {

/// Makes a path to an error as short and as plain as it can for a bounded effort. The path may then end in another
/// state with that error, unless several traces are wanted. Returns whether no shorter one exists.
bool shorten(ErrorPath& path, const Machine& machine, const Hunting& hunting, const Limits& limits);

}  // namespace graft::engine

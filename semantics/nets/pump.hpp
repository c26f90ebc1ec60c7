#pragma once

#include "engine/explore.hpp"
#include "semantics/nets/net.hpp"

namespace graft::nets {

/// Looks along a trace for a marking that strictly covers an earlier one. More tokens never disable a transition, so
/// the firings between the two can be repeated for ever (Karp and Miller, 1969). In a search that never ends, the
/// traces grow, and by Dickson's lemma each that is long enough has such a pair near its start.
///
/// That argument fails for a place with a capacity, or one that these firings reset or test by an inhibitor arc. Such a
/// place must have the same tokens in both markings. The net must have no priorities.
std::optional<Pump> find_pump(const Net& net, const Trace& trace);

/// False only if the net is bounded from every marking.
bool may_grow(const Net& net);

}  // namespace graft::nets

// Says how much of a rule is matched, as a distance for best-first search.
//
// The rule's pattern is built up node by node. Each *stage* has the edges that find the nodes so far, and all that is
// said of those nodes in the static part. The other demands on them may be violated, at a penalty: 1 for a missing edge
// or flag, the number of matches of a `not`, and for a comparison of integers how far they are off.

#pragma once

#include "engine/program.hpp"

namespace graft::engine {

/// A rule for each stage, of which the last has all nodes. Their one parameter is the sum of the penalties. They are
/// error rules with the policy `ignore`, so that they change no state space. Empty if they would tell no states apart.
std::vector<Rule> relaxed_rules(const Rule& rule, const Program& program);

}  // namespace graft::engine

#pragma once

#include <set>

#include "gxl/read/graphs/typing.hpp"

namespace graft::groove {

/// The types and sorts that a node may have.
using Ends = std::set<EdgeEnd>;

/// A type with its subtypes, or a sort.
Ends ends_below(const Typing& typing, const EdgeEnd& end);
/// Those that pass a test of kind `type`.
Ends passing(const Typing& typing, Ends ends, const LabelPattern& test);
bool ends_meet(const Ends& one, const Ends& other);

/// False only if the types rule out every such path.
bool may_connect(const Typing& typing, const Ends& sources, const Path& path, const Ends& targets);

}  // namespace graft::groove

#pragma once

#include <functional>

#include "rules/grammar.hpp"

namespace graft::debug {

/// Calls `visit` on graphs that are glued together from the patterns of two rules, until it returns true. The smallest
/// come first. None has more edges of a kind than the type graph allows, though required ones may be missing.
///
/// Inner levels take part once or not at all. A negative one lacks one node or edge, which the other rule might create.
/// Attributes get values near the constants of the rules. Many graphs will match only one rule, or neither.
bool any_overlap(const Grammar& grammar, const Rule& left, const Rule& right,
                 const std::function<bool(const HostGraph&)>& visit);

}  // namespace graft::debug

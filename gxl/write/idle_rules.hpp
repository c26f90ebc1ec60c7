#pragma once

#include "rules/grammar.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::gps_writer {

/// If the rule needs a node of a type that no reachable graph has: a rule that can be called like it and only asks
/// for that node.
std::optional<Rule> idle_stand_in(const Rule& rule, const Grammar& grammar, const TypeHierarchy& types);

}  // namespace graft::gps_writer

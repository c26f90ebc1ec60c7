#pragma once

// Without a type graph, GROOVE's `type:` labels are mere marks: a node may have several, and rules may change them.
// Most grammars still use them as types. In the others, every type becomes a flag.

#include <string>
#include <string_view>

#include "gxl/read/rules/rule_graph.hpp"
#include "rules/model/host_graph.hpp"

namespace graft::groove {

/// The flag that stands for a type.
inline std::string type_flag(std::string_view type) {
    return "type:" + std::string(type);
}

bool needs_type_flags(const HostGraph& graph);
bool needs_type_flags(const RuleGraph& rule, bool check_dangling);

/// Turns the types in a start graph and its rules into flags.
void use_type_flags(HostGraph& start, const std::vector<RuleGraph*>& rules);

}  // namespace graft::groove

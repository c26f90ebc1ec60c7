#pragma once

#include <vector>

#include "gxl/read/rules/rule_graph.hpp"

namespace graft::groove {

/// Gives each label its use and level, and adds it to a graph whose nodes and levels are known.
void add_rule_edges(RuleGraph& graph, const std::vector<DataLabel>& labels, const Typing& typing,
                    Diagnostics& problems);

}  // namespace graft::groove

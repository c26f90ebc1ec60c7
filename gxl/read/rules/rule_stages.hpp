#pragma once

#include <vector>

#include "gxl/read/rules/rule_graph.hpp"
#include "gxl/read/storage/properties.hpp"

namespace graft::groove {

/// Translates `node_values` and `data_edges` into edges, constraints and folds.
void add_rule_data(RuleGraph& graph, const Typing& typing, Diagnostics& problems);

/// Checks a rule of a typed grammar against its types.
void check_rule_types(const RuleGraph& graph, const Typing& typing, Diagnostics& problems);

/// Fills `negations`: each connected part of what must be absent is a condition of its own.
void find_negations(RuleGraph& graph, const Properties& properties);

/// Replaces constants, and unnamed values that are used once, by their expressions.
void inline_values(RuleGraph& graph);

/// Fills the variables, levels, parameters and anchors of `rule`. Throws `InputError`.
void build_rule(const RuleGraph& graph, Rule& rule);

/// Gives each label its use and level, and adds it to a graph whose nodes and levels are known.
void add_rule_edges(RuleGraph& graph, const std::vector<DataLabel>& labels, const Typing& typing,
                    Diagnostics& problems);

}  // namespace graft::groove

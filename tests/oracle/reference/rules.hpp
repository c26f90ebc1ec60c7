#pragma once

#include "random.hpp"
#include "rules/model/rule.hpp"

namespace graft::oracle {

/// What all rules of one grammar have in common.
struct RuleStyle {
    bool is_typed = false;
    bool has_static_part = false;  ///< The type S and the edge s never change.
    bool changes_nodes = false;    ///< Nodes are created, deleted and merged.
    bool is_strict = false;        ///< As `Settings::strict`. Without it, no created attribute is undefined.
    std::size_t richness = 0;      ///< From 0 to 2: how likely each construct beyond plain edges is.
};

/// A nameless rule over `vocabulary()`. Its variable 0 is a node of the top level.
Rule random_rule(Random& random, const RuleStyle& style, Role role);

}  // namespace graft::oracle

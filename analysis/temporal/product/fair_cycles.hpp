#pragma once

#include "analysis/temporal/product/product.hpp"

namespace graft::temporal {

/// The strongly connected sets of nodes, within a region, that hold an accepting and fair cycle through all their
/// nodes. Every such cycle lies in one of them. The region's states are expanded, and its edges lead to nodes that
/// exist.
std::vector<std::vector<Node>> fair_components(Product& product, std::span<const Node> region);

}  // namespace graft::temporal

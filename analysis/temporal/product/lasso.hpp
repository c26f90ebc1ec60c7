#pragma once

#include "analysis/temporal/product/product.hpp"

namespace graft::temporal {

/// The strongly connected sets of nodes, within a region, that hold an accepting and fair cycle through all their
/// nodes. Every such cycle lies in one of them. The region's states are expanded, and its edges lead to nodes that
/// exist.
std::vector<std::vector<Node>> fair_components(Product& product, std::span<const Node> region);

/// A path of the system. Without a cycle it is finite.
struct Lasso {
    struct Hop {
        StateNumber source = 0;
        std::uint32_t arc = 0;

        bool operator==(const Hop&) const = default;
    };

    StateNumber start = 0;
    std::vector<Hop> prefix;
    std::vector<Hop> cycle;
    // Only after `tidy`.
    StateNumber end = 0;
    bool ends_dead = false;
};

std::vector<Lasso::Hop> hops_of(const Product& product, std::span<const ProductEdge> edges);

/// A short walk over allowed nodes to one of the fair components, and a short fair cycle there.
Lasso lasso_into(Product& product, std::span<const Node> sources, const Product::Predicate& is_allowed,
                 const std::vector<std::vector<Node>>& components);

/// Writes the same path in as few steps as possible, and without the repetitions of a dead state.
void tidy(Lasso& lasso, const KripkeStructure& system);

}  // namespace graft::temporal

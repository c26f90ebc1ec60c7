#pragma once

#include "matching.hpp"

namespace graft::oracle {

struct Rewriting {
    HostGraph graph;
    /// What has become of each node, the created ones last; nothing for a deleted node.
    std::vector<Item> images;
    /// The top level's match with the nodes that it created, as positions in `images`.
    Valuation valuation;

    [[nodiscard]] Item image_of(const Item& item) const {
        const auto* node = std::get_if<NodeIndex>(&item);
        return node != nullptr ? images[static_cast<std::size_t>(*node)] : item;
    }
};

Rewriting rewrite(const Grammar& grammar, const Rule& rule, const HostGraph& graph, const Proof& proof);

}  // namespace graft::oracle

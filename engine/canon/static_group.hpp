#pragma once

#include <vector>

#include "engine/canon/labeller.hpp"
#include "engine/graph/layout.hpp"

namespace graft::engine {

/// All products of the generators, the identity first; nothing if there are more than `limit`.
std::vector<Permutation> generated_group(const Generators& generators, NodeId nodes, std::size_t limit);

/// The symmetries of the static part: all of them if they are few, else only the nodes that they move.
struct StaticSymmetry {
    std::vector<Permutation> group;
    std::vector<NodeId> moved;
    /// False if `moved` has only some of them, so that what is left has symmetries of its own.
    bool releases_all = true;
};

StaticSymmetry static_symmetry(const Layout& layout, bool has_mobile_nodes, const Optimisations& optimisations);

}  // namespace graft::engine

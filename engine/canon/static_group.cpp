#include "engine/canon/static_group.hpp"

#include <algorithm>
#include <set>

namespace graft::engine {
namespace {

/// Every key costs time in the group's size. With mobile nodes, so does each labelling on which elements tie.
std::size_t largest_useful_group(std::size_t nodes, bool has_mobile_nodes) {
    constexpr std::size_t largest_table = 1U << 18U;
    return std::min(std::max<std::size_t>(has_mobile_nodes ? 24 : 128, nodes), largest_table / nodes);
}

/// The nodes that the generators move; or, if `keeps_large_orbits`, only those of the small orbits where they are few.
/// Five equal robots on a torus have 120 times the torus's symmetries, and without the robots the rest can be listed.
std::vector<NodeId> nodes_to_release(const Generators& generators, NodeId nodes, bool keeps_large_orbits) {
    constexpr std::size_t least_gain = 4;
    DisjointSets orbits;
    orbits.reset(nodes);
    for (std::size_t index = 0; index < generators.size(); ++index) {
        for (const auto [from, to] : generators[index]) {
            orbits.join(from, to);
        }
    }
    std::vector<std::size_t> sizes(nodes);
    for (NodeId node = 0; node < nodes; ++node) {
        ++sizes[orbits.find(node)];
    }
    const std::size_t largest = nodes == 0 ? 0 : std::ranges::max(sizes);
    std::vector<NodeId> moved;
    std::vector<NodeId> in_small_orbits;
    for (NodeId node = 0; node < nodes; ++node) {
        if (const std::size_t size = sizes[orbits.find(node)]; size > 1) {
            moved.push_back(node);
            if (size * least_gain <= largest) {
                in_small_orbits.push_back(node);
            }
        }
    }
    return keeps_large_orbits && !in_small_orbits.empty() && in_small_orbits.size() * least_gain <= moved.size()
               ? in_small_orbits
               : moved;
}

}  // namespace

std::vector<Permutation> generated_group(const Generators& generators, NodeId nodes, std::size_t limit) {
    Permutation identity(nodes);
    std::iota(identity.begin(), identity.end(), 0U);
    std::vector<Permutation> group{identity};
    std::set<Permutation> known{identity};
    for (std::size_t next = 0; next < group.size(); ++next) {
        for (std::size_t index = 0; index < generators.size(); ++index) {
            Permutation product = group[next];
            for (const auto [from, to] : generators[index]) {
                product[from] = group[next][to];
            }
            if (known.insert(product).second) {
                group.push_back(std::move(product));
            }
            if (group.size() > limit) {
                return {};
            }
        }
    }
    return group;
}

StaticSymmetry static_symmetry(const Layout& layout, bool has_mobile_nodes, const Optimisations& optimisations) {
    Watchdog unlimited({});
    Labeller labeller(layout.labels.size(), optimisations.components, unlimited);
    labeller.reset(layout.permanent);
    for (NodeId node = 0; node < layout.permanent; ++node) {
        labeller.add_colour(node, scatter(scatter(layout.start_types[node]) + layout.permanent_flags[node]));
        for (const Word edge : layout.static_out.of(node)) {
            if (end_of(edge) == node) {
                labeller.add_colour(node, scatter(edge_word(label_of(edge), nothing)));
            } else if (is_node(end_of(edge))) {
                labeller.add_edge(node, label_of(edge), node_of(edge));
            } else {
                labeller.add_colour(node, scatter(edge));
            }
        }
    }
    labeller.label(true);
    const Generators& generators = labeller.generators();

    StaticSymmetry symmetry;
    if (generators.size() != 0 && optimisations.static_group) {
        symmetry.group =
            generated_group(generators, layout.permanent, largest_useful_group(layout.permanent, has_mobile_nodes));
    }
    if (symmetry.group.empty()) {
        symmetry.moved = nodes_to_release(generators, layout.permanent, optimisations.static_group);
        symmetry.releases_all = symmetry.moved.size() == nodes_to_release(generators, layout.permanent, false).size();
    }
    return symmetry;
}

}  // namespace graft::engine

#pragma once

// Picks the symmetries of the static part under which a state can have its least image, without making the images.
// Each image gets a 16-bit hash that is linear in per-node numbers, so all of them are computed side by side. The
// elements with the least hash are the same for isomorphic states, and they are usually one.

#include "engine/control/control_state.hpp"

namespace graft::engine {

using Lanes [[gnu::vector_size(16)]] = std::uint16_t;

class GroupTable {
public:
    explicit GroupTable(const Layout& layout);

    [[nodiscard]] const Permutation& inverse(std::size_t element) const { return inverses_[element]; }

    struct Scratch {
        std::vector<std::uint16_t> factors;
        std::vector<Lanes> sums;
        std::vector<std::uint32_t> elements;
    };
    std::span<const std::uint32_t> least_elements(const WorkGraph& graph, const ControlState& control,
                                                  Scratch& scratch) const;

private:
    [[nodiscard]] const Lanes* row(const std::vector<Lanes>& table, NodeId node) const {
        return &table[node * blocks_];
    }
    void add_edges(const WorkGraph& graph, NodeId node, Scratch& scratch) const;
    void add_row(Word node, std::uint64_t hash, Scratch& scratch) const;

    const Layout& layout_;
    std::size_t blocks_;
    std::vector<Permutation> inverses_;
    /// Per node and element, a random number for the node's image; one table for each end of an edge.
    std::vector<Lanes> sources_;
    std::vector<Lanes> targets_;
};

}  // namespace graft::engine

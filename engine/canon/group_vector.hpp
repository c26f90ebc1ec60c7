#pragma once

// The key of a graph whose nodes are all permanent and have symmetries, and which changes only in a few flags and edges
// between nodes.
//
// Each such flag or edge is a *fact*, with a bit in a vector. A symmetry permutes the bits, and the key is the least
// image. The images of the last state read are kept, so those of a successor cost one exclusive-or for each fact that
// has changed and each symmetry.

#include <array>
#include <optional>
#include <string_view>

#include "engine/control/automaton.hpp"
#include "engine/graph/work_graph.hpp"

namespace graft::engine {

struct GroupVectorFormat {
    static constexpr std::size_t most_words = 4;
    using Bits = std::array<std::uint64_t, most_words>;

    /// Nothing if the grammar's states are not of that kind. `flags` has, per changing node, the bits that it needs.
    static std::optional<GroupVectorFormat> make(const Layout& layout, const Footprint& footprint,
                                                 const Automaton& automaton, std::span<const std::uint64_t> flags);

    /// Per word and element, the fact's bit in that image. One past the last fact, they are all zero.
    [[nodiscard]] const std::uint64_t* images_of(std::size_t fact) const { return &images[fact * words * elements]; }
    [[nodiscard]] std::size_t edge_fact(NodeId source, Word edge) const {
        const std::size_t row = std::size_t{label_of(edge)} * nodes;
        return first_edge_facts[row + source] + target_ranks[row + node_of(edge)];
    }

    struct Fact {
        NodeId node = 0;
        bool is_flag = false;
        Word detail = 0;  ///< The bit or the edge.
    };
    /// A node's flags are neighbours within one word.
    struct Flags {
        std::uint64_t mask = 0;
        std::uint32_t first_fact = 0;
        std::uint32_t shift = 0;
    };

    std::size_t nodes = 0;
    std::size_t elements = 0;  ///< Of the group.
    std::size_t words = 0;
    std::size_t bytes = 0;
    std::size_t position_place = 0;  ///< The control position follows the facts.
    std::vector<Fact> facts;
    std::vector<Flags> flags;  ///< Per node.
    // Per label and node.
    std::vector<std::uint16_t> first_edge_facts;
    std::vector<std::uint16_t> target_ranks;
    std::vector<std::uint64_t> images;
};

class GroupVector {
public:
    GroupVector(const GroupVectorFormat& format, WorkGraph& graph);

    std::string_view write(PositionId position);
    /// The symmetry under which the last key was written.
    [[nodiscard]] std::uint32_t last_element() const;
    PositionId read(std::string_view key);

private:
    using Bits = GroupVectorFormat::Bits;

    /// The facts in which the graph differs from the last state read.
    [[nodiscard]] Bits changes() const;
    /// The first words of `base_images_` with these facts flipped. Returns the least of them.
    std::uint64_t flip(const Bits& facts, std::span<std::uint64_t> result);
    // Of the last key.
    [[nodiscard]] Bits image(std::size_t element) const;
    [[nodiscard]] std::uint32_t least_element(std::uint64_t least_first_word) const;

    const GroupVectorFormat& format_;
    WorkGraph& graph_;
    /// The last state read. While the graph has this epoch, its log holds all that has changed since.
    std::optional<std::uint64_t> epoch_;
    Bits base_{};
    std::vector<std::uint64_t> base_images_;  ///< Per word and element.

    // Of the last key.
    std::array<const std::uint64_t*, 64 * GroupVectorFormat::most_words + 4>
        changed_{};  ///< The images of those facts.
    std::size_t changed_count_ = 0;
    std::vector<std::uint64_t> first_words_;  ///< Per element.
    Bits key_{};
};

}  // namespace graft::engine

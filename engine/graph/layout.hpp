#pragma once

// How a grammar's graphs lie in memory, and the part that they all share.
//
// A node is *permanent* if no rule creates, deletes or merges nodes of its type. An edge is *static* if its ends are
// permanent and no rule changes edges of its label on its source's type. Every isomorphism between two states maps
// this part onto itself, so it is stored once and its symmetries are found once. If they are too many to list, only
// the nodes that all of them fix stay permanent.
//
// A start node is *pinned* if rules may delete it but can never make another like it. Every isomorphism fixes it too,
// so it keeps its number. Permanent and pinned nodes are *fixed*; the others are *free* and need canonical labelling.
// If the fixed nodes are many, the layout is *sparse*: a key then lists only those that differ from the *base graph*,
// which is the start graph without its free nodes.

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "engine/flat/cells.hpp"
#include "engine/options.hpp"

namespace graft::engine {

struct LabelLayout {
    /// Non-zero for a flag, or an edge that is always a loop, that is kept as this bit of its node.
    std::uint64_t bit = 0;
    bool is_loop = false;
    bool has_cells = false;
    /// Someone follows these edges from their target, so targets must list them.
    bool followed_backwards = false;
    TypeSet static_sources;
    TypeSet dynamic_sources;
    TypeSet targets;
};

/// Sorted edge lists, one after the other.
class StaticEdges {
public:
    StaticEdges() = default;
    StaticEdges(std::vector<SourcedEdge> edges, NodeId nodes);

    [[nodiscard, gnu::always_inline]] std::span<const Word> of(NodeId node) const {
        if (node >= nodes_) {
            return {};
        }
        return {edges_.data() + first_[node], edges_.data() + first_[node + 1]};
    }

private:
    NodeId nodes_ = 0;
    std::vector<std::uint32_t> first_;
    std::vector<Word> edges_;
};

/// Maps each permanent node to its image.
using Permutation = std::vector<NodeId>;

struct Layout {
    Layout(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start, const Footprint& footprint,
           const Optimisations& optimisations);

    /// For a graph that has no shape which the first one lacks. What is known of labels and types stays.
    void replace_start(const StartGraph& start, const Footprint& footprint, bool has_symmetry);

    /// Whether all of a permanent node's edges with the label are static.
    [[nodiscard]] bool is_static(NodeId node, LabelId label) const {
        return !labels[label].dynamic_sources.test(start_types[node]);
    }

    /// Whether a free node of the type has all its incoming edges in its list.
    [[nodiscard]] bool lists_all_edges_into(TypeId type) const;

    std::vector<LabelLayout> labels;
    std::vector<LabelId> bit_labels;
    std::size_t type_count = 0;
    bool removes_nodes = false;

    /// The permanent nodes come first.
    NodeId permanent = 0;
    /// The pinned ones follow, up to this number. Only a sparse layout has any.
    NodeId fixed = 0;
    std::vector<TypeId> start_types;
    std::vector<NodeIndex> start_index;
    std::vector<std::uint64_t> permanent_flags;
    StaticEdges static_out;
    StaticEdges static_in;
    std::vector<SourcedEdge> dynamic_edges;

    /// Per type, the bits that rules can change and those that can be set at all.
    std::vector<std::uint64_t> changing_bits;
    std::vector<std::uint64_t> possible_bits;
    /// The permanent nodes that can have edges or bits outside the static part.
    std::vector<NodeId> changing_nodes;
    /// All symmetries of the static part, the identity first; empty if that is the only one.
    std::vector<Permutation> group;
    bool is_sparse = false;
    /// Of a sparse layout: the bits and the dynamic edges of the base graph.
    std::vector<std::uint64_t> base_bits;
    StaticEdges base_edges;

    /// All nodes are permanent and none is like another, so a state is a vector and needs no canonical labelling.
    bool is_flat = false;
    Cells cells;
    /// A scan of so many nodes of one type uses the `ScanIndex`.
    std::size_t least_indexed_scan = std::numeric_limits<std::size_t>::max();

    /// Whether rules change flags on so many nodes of the type that one guarded command for each would be slower
    /// than the index.
    [[nodiscard]] bool is_better_indexed(TypeId type, const Footprint& footprint) const;

private:
    void assign_bits(const Vocabulary& vocabulary, const Footprint& footprint);
    void split(const StartGraph& start, const Footprint& footprint, const std::vector<bool>& is_permanent,
               const std::vector<bool>& is_pinned = {});
    /// Numbers the nodes, and tells the static edges from the dynamic ones.
    void place_graph(const StartGraph& start, const Footprint& footprint, const std::vector<bool>& is_permanent,
                     const std::vector<bool>& is_pinned);
    void add_identities();
    // Per node of the start graph.
    [[nodiscard]] std::vector<bool> nodes_of_permanent_types(const StartGraph& start) const;
    [[nodiscard]] std::vector<bool> find_pinned_nodes(const StartGraph& start, const Footprint& footprint,
                                                      bool has_symmetry) const;
    void describe_base_graph();
    void find_changing_nodes();
    void assign_cells(const Grammar& grammar, const Vocabulary& vocabulary, const Footprint& footprint);

    TypeSet permanent_types_;
    TypeSet changed_types_;
};

}  // namespace graft::engine

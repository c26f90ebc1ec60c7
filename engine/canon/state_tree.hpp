#pragma once

// A large state as a tree of interned parts, so that storing it and going to the next cost what has changed.
//
// A leaf spells out eight nodes under their present numbers, an inner part lists eight children, and the root adds the
// control state. That is LTSmin's tree compression (Laarman, van de Pol and Weber, Parallel recursive state compression
// for free). Equal roots are equal states, but isomorphic states that are numbered differently have different roots.
// So the tree also keeps up an *invariant*: a sum of hashes that does not depend on the numbers. A state whose
// invariant is new is new, and needs no canonical form. `Workspace::key` settles the other cases.

#include <array>
#include <string>

#include "engine/canon/bit_stream.hpp"
#include "engine/canon/part_table.hpp"
#include "engine/control/control_state.hpp"

namespace graft::engine {

class StateTree {
public:
    StateTree(PartTable& parts, WorkGraph& graph, std::size_t large_graph, unsigned constant_bits);

    /// Whether a key would have to spell out many nodes. That is the same for isomorphic graphs. At most
    /// `changed_fixed_nodes` fixed nodes may differ from the base graph of a sparse layout.
    bool is_large(std::size_t changed_fixed_nodes) {
        return most_weight(changed_fixed_nodes) >= large_graph_ && measure() >= large_graph_;
    }
    PartId root(const ControlState& control);
    /// Equal for isomorphic states, and seldom for others. It is the same in every run.
    std::uint64_t invariant(const ControlState& control);
    PartId invariant_part(const ControlState& control);
    /// A part that stands for a key of the canoniser.
    PartId canonical_form(std::string_view key);

    /// Edits the graph into the root's, and starts a new log. With `logs_nodes`, that names each node that has changed.
    /// False if some node number has passed to a node of another type.
    bool load(PartId root, ControlState& control, bool logs_nodes);

    /// The key of the state with this root. Those of the canoniser start with a clear bit.
    std::string_view key_of(PartId root);
    static bool is_tree_key(std::string_view key) { return key.front() % 2 != 0; }
    static PartId root_in(std::string_view key);

private:
    static constexpr std::uint32_t fan_out = 8;
    using Children = std::array<PartId, fan_out>;

    /// What the nodes of a leaf add to the graph's.
    struct Measure {
        std::uint64_t invariant = 0;
        std::size_t weight = 0;  ///< The nodes that a key would spell out.
    };

    [[nodiscard]] std::size_t most_weight(std::size_t changed_fixed_nodes) const {
        if (const IndexSet* const changes = graph_.changes(WorkGraph::Reader::state_tree)) {
            return total_.weight + changes->members().size() + fan_out * unmeasured_.members().size();
        }
        const Layout& layout = graph_.layout();
        return layout.is_sparse ? changed_fixed_nodes + graph_.node_bound() - layout.fixed : graph_.mobile_node_count();
    }
    /// Returns the weight.
    std::size_t measure();
    [[nodiscard]] Measure measure_node(NodeId node) const;
    void collect_changes();
    [[nodiscard]] bool exists(NodeId node) const { return node < graph_.node_bound() && graph_.is_alive(node); }

    PartId& slot(std::size_t level, std::uint32_t index);
    void grow_to(std::size_t levels);
    PartId intern_leaf(std::uint32_t leaf);
    PartId intern_inner(std::size_t level, std::uint32_t index);
    [[nodiscard]] Children children(std::size_t level, PartId part) const;
    void write_word(BitWriter& out, Word word, NodeId source) const;
    Word read_word(BitReader& in, NodeId source);

    void load_part(std::size_t level, std::uint32_t index, PartId part);
    void load_leaf(std::uint32_t leaf, PartId part);

    PartTable& parts_;
    WorkGraph& graph_;
    std::size_t large_graph_;
    unsigned constant_bits_;
    /// The parts of the graph, leaves first. The last level has one.
    std::vector<std::vector<PartId>> levels_{{no_part}};
    std::vector<Measure> measures_;  ///< Per leaf.
    Measure total_;
    // The leaves for which those are out of date.
    IndexSet uninterned_;
    IndexSet unmeasured_;

    bool logs_nodes_ = false;
    bool has_kept_types_ = true;
    std::array<IndexSet, 2> pending_;
    std::vector<std::uint64_t> buffer_;
    std::vector<Word> words_;
    std::string text_;
};

}  // namespace graft::engine

#pragma once

// A state as bytes: the mobile nodes' types, the bits and dynamic edges of each permanent node that can have any and
// of each mobile node, then the control state. The bytes mean the same to every thread and process that has the
// same grammar.
//
// Under a sparse layout, the fixed nodes that are as in the base graph are left out. Reading such a key edits the base
// graph and keeps the undo log. So the next key needs a look only at the nodes in the log, and the next state starts
// with an undo: neither costs the size of the graph.
//
// The key of a flat graph is its `StateVector`. What that cannot hold, if anything, goes before it in the form above.

#include "engine/canon/bit_stream.hpp"
#include "engine/canon/group_vector.hpp"
#include "engine/canon/node_shapes.hpp"
#include "engine/control/control_state.hpp"
#include "engine/flat/state_vector.hpp"

namespace graft::engine {

/// The numbers under which a graph's nodes are written.
struct Numbering {
    const NodeId* permanent_numbers = nullptr;  ///< Per node; null for the identity.
    const NodeId* permanent_nodes = nullptr;    ///< Per number.
    std::span<const NodeId> fixed_nodes;        ///< From `Codec::fixed_nodes_to_write`.
    std::span<const NodeId> mobile_nodes;       ///< The free ones, in order.
    const NodeId* mobile_numbers = nullptr;     ///< Per node, counted from the first free one.
    bool is_symmetric = false;                  ///< Some mobile nodes are interchangeable.
};

/// The widths of a grammar's fields.
struct Format {
    Format(const Layout& layout, const Footprint& footprint, const Automaton& automaton, const ValueTable& constants,
           const Optimisations& optimisations);

    struct NodeFormat {
        std::uint8_t shift = 0;
        std::uint8_t width = 0;
        bool has_edges = false;
        std::uint64_t mask = 0;
    };
    struct LabelFormat {
        std::uint32_t code = 0;  ///< From 1; 0 ends a node's edges.
        bool only_nodes = false;
    };

    /// Smaller graphs have a faster labeller, and larger ones may have as many shapes as nodes.
    [[nodiscard]] bool has_shapes_for(std::size_t free_nodes) const {
        return free_nodes >= fewest_shaped_nodes && free_nodes <= 4096 && has_shapes;
    }

    const ValueTable& constants;
    std::vector<NodeFormat> permanent_formats;  ///< Per entry of `Layout::changing_nodes`.
    std::vector<NodeFormat> mobile_formats;     ///< Per type.
    std::vector<TypeId> mobile_types;
    std::vector<std::uint32_t> mobile_type_codes;
    std::vector<LabelFormat> labels;
    std::vector<LabelId> coded_labels;
    std::optional<VectorFormat> vector;
    std::optional<GroupVectorFormat> group_vector;
    std::vector<std::uint8_t> small_label_bits;  ///< For the `SmallLabeller`; empty if it cannot be used.
    bool has_tree_keys = false;                  ///< A clear first bit then tells a key from those of a `StateTree`.
    bool has_shapes = false;                     ///< See `NodeShapes`.
    std::size_t fewest_shaped_nodes = 0;
    unsigned type_bits = 0;
    unsigned label_bits = 0;
    unsigned position_bits = 0;
    unsigned site_bits = 0;
    unsigned constant_bits = 0;
};

class Codec {
public:
    Codec(const Format& format, const Automaton& automaton, WorkGraph& graph);

    [[nodiscard]] const Format& format() const { return format_; }
    /// If the format has one, it writes all keys.
    [[nodiscard]] std::optional<GroupVector>& group_vector() { return group_vector_; }

    /// If the format has shapes for the graph, they must be up to date for `write`.
    [[nodiscard]] NodeShapes& shapes() { return shapes_; }

    /// Ascending. The other fixed nodes have no edges to free ones.
    std::span<const NodeId> fixed_nodes_to_write();
    /// At least as many.
    [[nodiscard]] std::size_t most_fixed_nodes_to_write() const {
        return base_epoch_ == graph_.epoch() ? graph_.mark() : graph_.layout().fixed;
    }
    std::string_view write(const ControlState& control, const Numbering& numbering, std::vector<std::uint64_t>& buffer);
    std::string_view write_flat(const ControlState& control, std::vector<std::uint64_t>& buffer);
    /// Replaces the graph and `control`. Returns `Numbering::is_symmetric`.
    bool read(std::string_view key, ControlState& control);
    /// Of a flat graph: the cells in which the last key read can differ from the one before.
    [[nodiscard]] std::span<const CellId> loaded_cells() const { return vector_->loaded_cells(); }
    /// Of a flat graph.
    [[nodiscard]] StateVector& vector() { return *vector_; }

private:
    class Encoder;
    class Decoder;

    bool read_sparse(std::string_view key, ControlState& control);
    bool read_spelt_out(std::string_view key, ControlState& control);

    const Format& format_;
    const Automaton& automaton_;
    WorkGraph& graph_;
    NodeShapes shapes_;
    std::vector<Word> words_;
    std::vector<NodeId> changed_nodes_;
    /// While the graph has this epoch, its log holds all that it differs in from the base graph.
    std::optional<std::uint64_t> base_epoch_;
    std::vector<std::uint64_t> padded_;
    std::optional<StateVector> vector_;
    std::optional<GroupVector> group_vector_;
};

}  // namespace graft::engine

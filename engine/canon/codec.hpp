#pragma once

// A state as bytes: the mobile nodes' types, the control state, then the bits and dynamic edges of each permanent
// node that can have any and of each mobile node. The bytes mean the same to every thread and process that has the
// same grammar.
//
// The key of a flat graph is its `StateVector`. What that cannot hold, if anything, goes before it in the form above.

#include "engine/canon/bit_stream.hpp"
#include "engine/control/control_state.hpp"
#include "engine/flat/state_vector.hpp"

namespace graft::engine {

/// The numbers under which a graph's nodes are written.
struct Numbering {
    const NodeId* permanent_numbers = nullptr;  ///< Per node; null for the identity.
    const NodeId* permanent_nodes = nullptr;    ///< Per number.
    std::span<const NodeId> mobile_nodes;       ///< In order.
    const NodeId* mobile_numbers = nullptr;     ///< Per node, counted from the first mobile one.
    bool is_symmetric = false;                  ///< Some mobile nodes are interchangeable.
};

/// The widths of a grammar's fields.
struct Format {
    Format(const Layout& layout, const Footprint& footprint, const Automaton& automaton, const ValueTable& constants);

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

    std::vector<NodeFormat> permanent_formats;  ///< Per entry of `Layout::changing_nodes`.
    std::vector<NodeFormat> mobile_formats;     ///< Per type.
    std::vector<TypeId> mobile_types;
    std::vector<std::uint32_t> mobile_type_codes;
    std::vector<LabelFormat> labels;
    std::vector<LabelId> coded_labels;
    std::optional<VectorFormat> vector;
    unsigned type_bits = 0;
    unsigned label_bits = 0;
    unsigned position_bits = 0;
    unsigned site_bits = 0;
    unsigned constant_bits = 0;
};

class Codec {
public:
    Codec(const Format& format, const Automaton& automaton, WorkGraph& graph);

    std::string_view write(const ControlState& control, const Numbering& numbering, std::vector<std::uint64_t>& buffer);
    std::string_view write_flat(const ControlState& control, std::vector<std::uint64_t>& buffer);
    /// Replaces the graph and `control`. Returns `Numbering::is_symmetric`.
    bool read(std::string_view key, ControlState& control);
    /// Of a flat graph: the cells in which the last key read can differ from the one before.
    [[nodiscard]] std::span<const CellId> loaded_cells() const { return vector_->loaded_cells(); }

private:
    class Encoder;
    class Decoder;

    bool read_spelt_out(std::string_view key, ControlState& control);

    const Format& format_;
    const Automaton& automaton_;
    WorkGraph& graph_;
    std::vector<Word> words_;
    std::vector<std::uint64_t> padded_;
    std::optional<StateVector> vector_;
};

}  // namespace graft::engine

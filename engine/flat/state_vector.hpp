#pragma once

// The flags, cells and control position of a flat graph, as a vector of bits.
//
// Narrow fields lie side by side. Wide ones follow in planes: all their lowest bits, then all their second bits, and so
// on. So small values leave the end of the vector empty whatever range was declared, and as a key holds only the bytes
// that are not zero, it is short with no knowledge of the values that will occur. A successor's key comes from its
// parent's vector and the edit log, and reading a key touches only what differs from the last one.

#include <string_view>

#include "engine/control/positions.hpp"
#include "engine/graph/work_graph.hpp"

namespace graft::engine {

struct VectorFormat {
    VectorFormat(const Layout& layout, unsigned bits_of_position);

    /// Bit `n` of a cell's code is at `first + n * stride`.
    struct CellField {
        std::uint32_t first = 0;
        std::uint32_t stride = 1;
        Word origin = 0;  ///< The value with the lowest code.
        bool is_signed = false;
        bool is_optional = false;

        [[nodiscard]] std::uint64_t code_of(Word value) const;
        [[nodiscard]] Word value_of(std::uint64_t code) const;
    };
    /// The span of a node's bits that can change.
    struct FlagField {
        std::uint32_t first = 0;
        std::uint8_t shift = 0;
    };
    struct Owner {
        enum class Kind : std::uint8_t { none, node, cell };

        std::uint32_t index = 0;
        std::uint8_t bit = 0;
        Kind kind = Kind::none;
    };

    [[nodiscard]] Owner owner_of(std::uint32_t place) const;

    unsigned position_bits;
    std::vector<CellField> cells;
    std::vector<FlagField> flags;  ///< Per node.
    std::vector<Owner> narrow_owners;
    std::vector<CellId> wide_cells;
    std::size_t words = 0;
};

class StateVector {
public:
    /// The bits in which a word differs from that of the last vector read.
    struct Change {
        std::uint64_t word = 0;
        std::uint64_t bits = 0;
    };

    StateVector(const VectorFormat& format, WorkGraph& graph);

    /// Whether nothing stands before the vector in this key.
    static bool is_whole_key(std::string_view key) { return key.front() % 2 != 0; }

    /// Writes the graph's vector into the buffer from byte `offset` on, and returns all its bytes. The first byte
    /// written is odd.
    std::string_view write(PositionId position, std::vector<std::uint64_t>& buffer, std::size_t offset);
    /// The same for the last vector read, with these changes. They are in ascending order.
    std::string_view write_changed(std::span<const Change> changes, std::vector<std::uint64_t>& buffer);
    void append_changes(std::string_view bytes, std::vector<Change>& changes) const;
    /// Clears the graph, which must happen before each `read`.
    void rewind();
    /// Sets the flags and cells.
    PositionId read(std::string_view bytes);
    /// The other cells were the same in the vector before.
    [[nodiscard]] std::span<const CellId> loaded_cells() const { return loaded_cells_; }
    /// Of the cells, in the last vector read.
    [[nodiscard]] std::span<const std::uint64_t> codes() const { return codes_; }
    [[nodiscard]] Word loaded_value(CellId cell) const;

private:
    void note_cell(CellId cell);
    void note_flags(NodeId node);
    std::string_view pack(std::vector<std::uint64_t>& buffer, std::size_t offset);
    void flip(std::uint32_t place);

    const VectorFormat& format_;
    WorkGraph& graph_;
    // The last state read. While the graph has the same epoch, its log holds all that has changed since.
    std::vector<std::uint64_t> base_;
    std::size_t base_words_ = 1;
    std::vector<std::uint64_t> codes_;
    std::vector<std::uint64_t> flags_;
    std::optional<std::uint64_t> epoch_;
    std::vector<CellId> loaded_cells_;

    std::vector<std::uint64_t> changes_;  ///< All zero between calls.
    std::size_t used_words_ = 0;
};

}  // namespace graft::engine

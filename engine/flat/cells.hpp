#pragma once

// Where no node is ever created or deleted, most changing edges behave like variables: a node has one of a label, and
// rules replace it. Such an edge is kept in a *cell*, which plans read as a register and keys spell in a few bits.
//
// Which labels get cells, and which values those admit, is only a guess. An edge that does not fit stays in its node's
// list, and a state that has such an edge, or lacks one that was expected, is *irregular* and takes the general way.

#include <compare>
#include <span>
#include <vector>

#include "engine/graph/footprint.hpp"

namespace graft::engine {

using CellId = std::uint32_t;

/// Consecutive words. A range may wrap around, so the complement of one is one too.
struct WordRange {
    Word lowest = 0;
    Word span = 0;

    static WordRange between(Word lowest, Word highest) { return {lowest, highest - lowest}; }
    [[nodiscard]] bool contains(Word word) const { return word - lowest <= span; }
    [[nodiscard]] bool covers(WordRange other) const {
        return contains(other.lowest) && other.span <= span - (other.lowest - lowest);
    }
    [[nodiscard]] bool meets(WordRange other) const { return contains(other.lowest) || other.contains(lowest); }
    /// The least range around the words that it shares with `test`. It must meet `test`, and must not wrap around.
    [[nodiscard]] WordRange narrowed(WordRange test) const {
        return between(test.contains(lowest) ? lowest : test.lowest,
                       test.contains(highest()) ? highest() : test.highest());
    }
    [[nodiscard]] Word highest() const { return lowest + span; }
    [[nodiscard]] WordRange complement() const { return between(highest() + 1, lowest - 1); }

    auto operator<=>(const WordRange&) const = default;
};

struct Cell {
    WordRange values;
    NodeId node = 0;
    std::uint16_t label = 0;
    bool is_optional = false;
    bool has_declared_range = false;
    Word start = nothing;
    Word rest = nothing;  ///< The value that it is expected to have most of the time.

    [[nodiscard]] bool holds_nodes() const { return is_node(values.lowest); }
};

class Cells {
public:
    Cells() = default;
    /// For a graph whose nodes are all permanent. `labels` are those that may get cells.
    Cells(const Grammar& grammar, const Vocabulary& vocabulary, const Footprint& footprint,
          std::span<const TypeId> node_types, std::span<const SourcedEdge> edges, std::span<const LabelId> labels);

    static constexpr CellId none = ~0U;

    /// Some plan asks which cells are not at rest, so graphs must keep track.
    bool are_watched = false;

    [[nodiscard]] std::span<const Cell> all() const { return cells_; }
    [[nodiscard]] const Cell& operator[](CellId cell) const { return cells_[cell]; }
    /// For a label that some cell has.
    [[nodiscard]] CellId at(NodeId node, LabelId label) const {
        const Row& row = rows_[node];
        const CellId column = columns_[row.columns + label];
        return column == none ? none : row.first + column;
    }
    /// The cells of a node are those from its first up to the next node's.
    [[nodiscard]] CellId first_of(NodeId node) const { return rows_.empty() ? 0 : rows_[node].first; }

private:
    struct Row {
        CellId first = 0;
        std::uint32_t columns = 0;
    };

    std::vector<Cell> cells_;
    std::vector<Row> rows_;
    std::vector<CellId> columns_;  ///< Per label, for each type that has cells; first, for those that have none.
};

}  // namespace graft::engine

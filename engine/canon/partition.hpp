#pragma once

// Colour refinement on an ordered partition, in O(m log n) by never splitting with a cell's largest fragment
// (Hopcroft). Nothing depends on the nodes' numbers, so isomorphic graphs get corresponding partitions.

#include <cstdint>
#include <span>
#include <vector>

#include "engine/buffer.hpp"

namespace graft::engine {

using Vertex = std::uint32_t;

/// An edge seen from one end. `kind` is twice the label, plus 1 at the target.
struct Arc {
    Vertex end = 0;
    std::uint32_t kind = 0;
};

/// A graph without loops, as each vertex's arcs.
struct ArcGraph {
    Buffer<std::uint32_t> first;  ///< Per vertex, and one past the last.
    Buffer<Arc> arcs;

    [[nodiscard]] std::span<const Arc> of(Vertex vertex) const {
        return {arcs.data() + first[vertex], arcs.data() + first[vertex + 1]};
    }
};

/// A cell is named by the position where it starts.
using CellStart = std::uint32_t;

struct Partition {
    std::vector<Vertex> order;
    std::vector<std::uint32_t> position;  ///< Per vertex.
    std::vector<CellStart> cell;          ///< Per vertex.
    std::vector<std::uint32_t> length;    ///< Per cell.
    std::uint32_t cells = 0;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(order.size()); }
    [[nodiscard]] bool is_discrete() const { return cells == size(); }
    void resize(std::size_t vertices) {
        order.resize(vertices);
        position.resize(vertices);
        cell.resize(vertices);
        length.resize(vertices);
    }
    void place(Vertex vertex, std::uint32_t at) {
        order[at] = vertex;
        position[vertex] = at;
    }
    /// Makes `order[at]` the next member of the cell `current`, or with `starts_cell` the first of a new one.
    void append(Vertex vertex, std::uint32_t at, bool starts_cell, CellStart& current) {
        if (starts_cell) {
            current = at;
            ++cells;
        }
        place(vertex, at);
        cell[vertex] = current;
        length[current] = at - current + 1;
    }
};

class Refiner {
public:
    explicit Refiner(std::size_t labels);

    /// What an arc adds to the colour of its end. Colours for `sort_by_colour` must include these.
    [[nodiscard]] std::uint64_t weight(std::uint32_t kind) const { return weights_[kind]; }

    /// Starts a partition, with a cell for each colour.
    void sort_by_colour(std::span<const std::uint64_t> colours, Partition& partition);
    /// Gives the vertex a cell of its own, at the end of its old one.
    void individualise(Vertex vertex, Partition& partition);
    /// After either of those, splits cells until the members of each have equally many arcs of each kind into each
    /// cell.
    void refine(const ArcGraph& graph, Partition& partition);

private:
    struct Touched {
        std::uint64_t sum;
        CellStart cell;
        Vertex vertex;
    };

    void split_neighbours(const ArcGraph& graph, Partition& partition, CellStart splitter);
    void split_off(Vertex vertex, Partition& partition);
    void split(Partition& partition, std::span<const Touched> members);
    void enqueue_fragments(const Partition& partition, CellStart first, std::uint32_t end);

    std::vector<std::uint64_t> weights_;
    Buffer<Touched> touched_;
    std::vector<std::uint32_t> touched_at_;  ///< Per vertex: one more than its place in `touched_`, or 0.
    std::vector<std::uint32_t> buckets_;
    std::vector<CellStart> queue_;
    std::vector<std::uint8_t> queued_;
};

}  // namespace graft::engine

#pragma once

// Canonical labelling of a graph of a few vertices, on its adjacency matrix.
//
// Colours are 16-bit hashes that lie side by side in vector registers, so a round of colour refinement is one product
// of the matrix and a vector. Vertices whose colours stay equal are checked exactly: either they are twins, or one is
// individualised and an automorphism is found to each of the others. If that fails, be it by a collision of colours,
// the caller must use the `Labeller`. Whether it fails is the same for isomorphic graphs.

#include <array>
#include <cassert>
#include <span>
#include <vector>

#include "engine/canon/group_table.hpp"
#include "engine/canon/labeller.hpp"

namespace graft::engine {

/// A pair of vertices has a bit for each label in each direction.
constexpr unsigned most_small_labels = 8;

/// Gives each label that can join two nodes of these types one of those bits. Labels share one if the types of their
/// ends tell them apart. Empty if the bits are too few.
std::vector<std::uint8_t> assign_small_label_bits(const Layout& layout, const TypeSet& types);

template <unsigned Capacity>
class SmallLabeller {
public:
    /// The colours must tell types apart, since `assign_small_label_bits` relies on that.
    explicit SmallLabeller(const std::uint8_t* label_bits) : label_bits_(label_bits) {}

    // As in `Labeller`.
    void reset(std::size_t vertices) {
        assert(vertices <= Capacity);
        size_ = static_cast<unsigned>(vertices);
        colours_ = {};
        for (unsigned vertex = 0; vertex < size_; ++vertex) {
            arcs_[vertex] = {};
        }
    }
    void add_colour(Vertex vertex, std::uint64_t scattered) { colours_[vertex] += scattered; }
    void add_edge(Vertex source, std::uint32_t label, Vertex target) {
        assert(label_bits_[label] != 0 && source != target);
        arcs_[source][target] |= label_bits_[label];
        arcs_[target][source] |= static_cast<std::uint16_t>(label_bits_[label] << most_small_labels);
    }

    /// The vertices in canonical order, or none if it fails. `generators` may be null.
    std::span<const Vertex> label(Generators* generators);
    [[nodiscard]] bool is_symmetric() const { return is_symmetric_; }

private:
    static constexpr unsigned blocks = Capacity * sizeof(std::uint16_t) / sizeof(Lanes);
    using Row = std::array<std::uint16_t, Capacity>;
    using Vector = std::array<Lanes, blocks>;
    using Order = std::array<Vertex, Capacity>;
    using VertexSet = std::uint32_t;

    /// Orders the vertices under these colours. With `proves`, it succeeds only if no choice on its way mattered.
    bool descend(Vector colours, VertexSet individualised, Order& order, bool proves);
    /// Returns the first class of equal colour whose members are not all twins, if any.
    VertexSet refine(Vector& colours, VertexSet individualised, Order& order, Row& ranks) const;
    [[nodiscard]] bool are_twins(Vertex left, Vertex right) const;
    [[nodiscard]] bool is_automorphism(const Order& image) const;
    void note_swap(Vertex left, Vertex right);

    const std::uint8_t* label_bits_;
    unsigned size_ = 0;
    std::array<std::uint64_t, Capacity> colours_{};
    alignas(Lanes) std::array<Row, Capacity> arcs_{};
    std::array<Vector, Capacity> weights_{};  ///< The arcs, scattered.
    Order order_{};
    Generators* generators_ = nullptr;
    bool is_symmetric_ = false;
};

}  // namespace graft::engine

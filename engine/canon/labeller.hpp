#pragma once

// Canonical labelling: an order of a coloured graph's vertices that is the same, up to the graph's own symmetries,
// for all graphs isomorphic to it.
//
// Colour refinement usually tells all vertices apart. What is left is cut down before any search: edges that join
// every member of one cell to every member of another say nothing, and without them the rest falls into components
// that are labelled separately and sorted. That settles twins, cliques, trees and equal parts. Only a component that
// cannot be cut is searched, by individualisation and refinement with automorphism pruning (McKay and Piperno,
// Practical graph isomorphism II).
//
// Colours are 64-bit hashes. Were two to collide within one graph, isomorphic graphs could get different orders;
// graphs that differ never look the same, since callers compare the graphs themselves.

#include <cassert>
#include <memory>
#include <span>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "engine/buffer.hpp"
#include "engine/canon/partition.hpp"
#include "engine/watchdog.hpp"

namespace graft::engine {

/// Permutations, each as the pairs that it moves.
class Generators {
public:
    struct Move {
        Vertex from = 0;
        Vertex to = 0;
    };

    [[nodiscard]] std::size_t size() const { return ends_.size(); }
    [[nodiscard]] std::span<const Move> operator[](std::size_t index) const {
        return {moves_.data() + (index == 0 ? 0 : ends_[index - 1]), moves_.data() + ends_[index]};
    }
    void move(Vertex from, Vertex to) {
        if (from != to) {
            moves_.push_back({from, to});
        }
    }
    void finish_one() { ends_.push_back(moves_.size()); }
    void clear() {
        moves_.clear();
        ends_.clear();
    }

private:
    std::vector<Move> moves_;
    std::vector<std::size_t> ends_;
};

class Labeller {
public:
    Labeller(std::size_t labels, bool use_components, Watchdog& watchdog);
    Labeller(const Labeller&) = delete;
    Labeller& operator=(const Labeller&) = delete;
    ~Labeller();

    void reset(std::size_t vertices);
    /// A vertex's colour is the sum of the scattered facts about it.
    void add_colour(Vertex vertex, std::uint64_t scattered) { colours_[vertex] += scattered; }
    /// Between two different vertices.
    [[gnu::always_inline]] void add_edge(Vertex source, std::uint32_t label, Vertex target) {
        assert(source != target && source < colours_.size() && target < colours_.size());
        edges_.push({source, label, target});
        colours_[source] += refiner_.weight(2 * label + 1);
        colours_[target] += refiner_.weight(2 * label);
        ++graph_.first[source];
        ++graph_.first[target];
    }

    /// The vertices in canonical order. With `find_generators`, `generators` then generates the graph's symmetries.
    std::span<const Vertex> label(bool find_generators);
    [[nodiscard]] const Generators& generators() const { return generators_; }
    /// Whether the graph has any symmetry but the identity.
    [[nodiscard]] bool is_symmetric() const { return is_symmetric_; }

private:
    struct Link {
        Vertex source;
        std::uint32_t label;
        Vertex target;
    };
    struct Problem;
    struct Scratch;
    struct Component;
    /// A guess follows one branch at each choice. It is cheap, and enough to spot most symmetries.
    enum class Effort : std::uint8_t { exact, guess };

    // Each orders the partition's vertices, and returns false if it had to guess.
    bool solve(const Problem& problem, Partition& partition, Effort effort);
    bool solve_components(const Problem& problem, Partition& partition, Effort effort, Scratch& scratch);
    bool solve_component(const Problem& problem, const Partition& partition, Effort effort, Scratch& scratch,
                         Component& component);
    bool search(const Problem& problem, Partition& partition, Effort effort);

    bool drop_uniform_arcs(const Problem& problem, const Partition& partition, Scratch& scratch);
    void note_symmetry(const Problem& problem, std::span<const Vertex> from, std::span<const Vertex> to, bool swap);
    void join_orbits(const Problem& problem, std::size_t first_generator, DisjointSets& orbits);
    Scratch& enter();

    bool use_components_;
    Watchdog& watchdog_;
    Refiner refiner_;
    Buffer<std::uint64_t> colours_;
    Stack<Link> edges_;
    ArcGraph graph_;
    Partition partition_;
    Generators generators_;
    bool is_symmetric_ = false;
    int recording_ = 0;  ///< How many callers want the generators.
    std::vector<Vertex> local_;
    std::vector<std::unique_ptr<Scratch>> scratch_;
    std::size_t depth_ = 0;
};

}  // namespace graft::engine

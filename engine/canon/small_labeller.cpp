#include "engine/canon/small_labeller.hpp"

#include <bit>

namespace graft::engine {
namespace {

using SignedLanes [[gnu::vector_size(sizeof(Lanes))]] = std::int16_t;
constexpr unsigned lanes_per_block = sizeof(Lanes) / sizeof(std::uint16_t);
constexpr Lanes lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

/// One to one, and 0 stays 0.
Lanes scatter_lanes(Lanes lanes) {
    lanes *= 0x9e35;
    lanes ^= lanes >> 7;
    lanes *= 0x6a09;
    return lanes ^ lanes >> 8;
}

bool any_lane(Lanes lanes) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
    return (halves[0] | halves[1]) != 0;
}

Vertex lowest_vertex(std::uint32_t set) {
    return static_cast<Vertex>(std::countr_zero(set));
}

}  // namespace

std::vector<std::uint8_t> assign_small_label_bits(const Layout& layout, const TypeSet& types) {
    std::vector<std::uint8_t> bits(layout.labels.size());
    std::vector<LabelId> earlier;
    for (LabelId label = 0; label < bits.size(); ++label) {
        const LabelLayout& kept = layout.labels[label];
        if (kept.bit != 0 || !kept.dynamic_sources.intersects(types) || !kept.targets.intersects(types)) {
            continue;
        }
        unsigned taken = 0;
        for (const LabelId other : earlier) {
            if (kept.dynamic_sources.intersects(layout.labels[other].dynamic_sources) &&
                kept.targets.intersects(layout.labels[other].targets)) {
                taken |= bits[other];
            }
        }
        if (taken + 1 == 1U << most_small_labels) {
            return {};
        }
        bits[label] = static_cast<std::uint8_t>(~taken & (taken + 1));
        earlier.push_back(label);
    }
    return bits;
}

template <unsigned Capacity>
std::span<const Vertex> SmallLabeller<Capacity>::label(Generators* generators) {
    generators_ = generators;
    is_symmetric_ = false;
    Row colours{};
    for (Vertex vertex = 0; vertex < size_; ++vertex) {
        colours[vertex] = static_cast<std::uint16_t>(colours_[vertex] >> 48U);
        const auto arcs = std::bit_cast<Vector>(arcs_[vertex]);
#pragma GCC unroll 4
        for (unsigned block = 0; block < blocks; ++block) {
            weights_[vertex][block] = scatter_lanes(arcs[block]);
        }
    }
    return {order_.data(), descend(std::bit_cast<Vector>(colours), 0, order_, true) ? size_ : 0};
}

template <unsigned Capacity>
auto SmallLabeller<Capacity>::refine(Vector& colours, VertexSet individualised, Order& order, Row& ranks) const
    -> VertexSet {
    const auto run_round = [&] {
        Vector sums;
        Vector factors;
#pragma GCC unroll 4
        for (unsigned block = 0; block < blocks; ++block) {
            sums[block] = scatter_lanes(colours[block] + 0x3c6f);
            factors[block] = scatter_lanes(sums[block]) | 1;
        }
        const auto factor = std::bit_cast<Row>(factors);
        for (Vertex vertex = 0; vertex < size_; ++vertex) {
#pragma GCC unroll 4
            for (unsigned block = 0; block < blocks; ++block) {
                sums[block] += weights_[vertex][block] * factor[vertex];
            }
        }
        colours = sums;
    };
    // A round is cheaper than finding out whether it was needed.
    run_round();
    for (unsigned known_classes = 0;;) {
        run_round();
        // A vertex's rank is the number of those with a lower colour.
        Vector lower{};
        const auto colour = std::bit_cast<std::array<std::int16_t, Capacity>>(colours);
        for (Vertex vertex = 0; vertex < size_; ++vertex) {
#pragma GCC unroll 4
            for (unsigned block = 0; block < blocks; ++block) {
                lower[block] -= std::bit_cast<Lanes>(std::bit_cast<SignedLanes>(colours[block]) > colour[vertex]);
            }
        }
        ranks = std::bit_cast<Row>(lower);
        VertexSet taken = 0;
        VertexSet later = 0;  // The places that are not the first of their class.
        for (Vertex vertex = 0; vertex < size_; ++vertex) {
            const Vertex place = ranks[vertex] + lowest_vertex(~taken >> ranks[vertex]);
            order[place] = vertex;
            taken |= 1U << place;
            later |= (place != ranks[vertex] ? 1U : 0U) << place;
        }
        VertexSet rest = later;
        for (; rest != 0; rest &= rest - 1) {
            const Vertex left = order[lowest_vertex(rest) - 1];
            const Vertex right = order[lowest_vertex(rest)];
            if (((1U << left | 1U << right) & individualised) != 0 || !are_twins(left, right)) {
                break;
            }
        }
        if (rest == 0) {
            return 0;
        }
        const unsigned classes = size_ - static_cast<unsigned>(std::popcount(later));
        if (classes <= known_classes) {
            VertexSet members = 0;
            for (Vertex vertex = 0; vertex < size_; ++vertex) {
                members |= (ranks[vertex] == ranks[order[lowest_vertex(rest)]] ? 1U : 0U) << vertex;
            }
            return members;
        }
        known_classes = classes;
    }
}

template <unsigned Capacity>
bool SmallLabeller<Capacity>::descend(Vector colours, VertexSet individualised, Order& order, bool proves) {
    Row ranks;
    const VertexSet members = refine(colours, individualised, order, ranks);
    if (members == 0) {
        for (Vertex place = 1; proves && place < size_; ++place) {
            if (ranks[order[place]] != place) {
                note_swap(order[place - 1], order[place]);
            }
        }
        return true;
    }
    const auto branch = [&](Vertex vertex, Order& leaf, bool branch_proves) {
        Vector marked = colours;
        marked[vertex / lanes_per_block][vertex % lanes_per_block] += 0x51ed;
        return descend(marked, individualised | 1U << vertex, leaf, branch_proves);
    };
    const Vertex first = lowest_vertex(members);
    if ((members & individualised) != 0 || !branch(first, order, proves)) {
        return false;
    }
    for (VertexSet rest = proves ? members & (members - 1) : 0; rest != 0; rest &= rest - 1) {
        const Vertex other = lowest_vertex(rest);
        if (are_twins(first, other)) {
            note_swap(first, other);
            continue;
        }
        Order leaf;
        if (!branch(other, leaf, false)) {
            return false;
        }
        Order image{};
        VertexSet moved = 0;
        for (Vertex place = 0; place < size_; ++place) {
            image[order[place]] = leaf[place];
            moved |= (order[place] != leaf[place] ? 1U : 0U) << order[place];
        }
        if (image[first] != other || (moved & individualised) != 0 || !is_automorphism(image)) {
            return false;
        }
        is_symmetric_ = true;
        if (generators_ != nullptr) {
            for (Vertex vertex = 0; vertex < size_; ++vertex) {
                generators_->move(vertex, image[vertex]);
            }
            generators_->finish_one();
        }
        for (Vertex next = image[other]; next != first; next = image[next]) {
            rest &= next > other ? ~(1U << next) : ~0U;
        }
    }
    return true;
}

template <unsigned Capacity>
bool SmallLabeller<Capacity>::are_twins(Vertex left, Vertex right) const {
    const auto left_arcs = std::bit_cast<Vector>(arcs_[left]);
    const auto right_arcs = std::bit_cast<Vector>(arcs_[right]);
    Lanes differences{};
#pragma GCC unroll 4
    for (unsigned block = 0; block < blocks; ++block) {
        const Lanes ends = lane_numbers + static_cast<std::uint16_t>(block * lanes_per_block);
        const auto is_other = (ends != static_cast<std::uint16_t>(left)) & (ends != static_cast<std::uint16_t>(right));
        differences |= (left_arcs[block] ^ right_arcs[block]) & std::bit_cast<Lanes>(is_other);
    }
    return !any_lane(differences) && colours_[left] == colours_[right] && arcs_[left][right] == arcs_[right][left];
}

template <unsigned Capacity>
bool SmallLabeller<Capacity>::is_automorphism(const Order& image) const {
    std::uint64_t differences = 0;
    // A row has the arcs of both directions, so those of the vertices that move are enough.
    for (Vertex vertex = 0; vertex < size_; ++vertex) {
        if (image[vertex] != vertex) {
            differences |= colours_[vertex] ^ colours_[image[vertex]];
            for (Vertex end = 0; end < size_; ++end) {
                differences |= static_cast<unsigned>(arcs_[vertex][end] ^ arcs_[image[vertex]][image[end]]);
            }
        }
    }
    return differences == 0;
}

template <unsigned Capacity>
void SmallLabeller<Capacity>::note_swap(Vertex left, Vertex right) {
    is_symmetric_ = true;
    if (generators_ != nullptr) {
        generators_->move(left, right);
        generators_->move(right, left);
        generators_->finish_one();
    }
}

template class SmallLabeller<8>;
template class SmallLabeller<16>;
template class SmallLabeller<32>;

}  // namespace graft::engine

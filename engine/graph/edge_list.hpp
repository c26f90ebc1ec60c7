#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>

#include "engine/graph/word.hpp"

namespace graft::engine {

using Edges = std::span<const Word>;

/// Longer lists are searched by halving and moved in bulk.
constexpr std::size_t longest_scan = 16;

/// The first of the sorted edges that is not below `edge`.
[[gnu::always_inline]] inline const Word* first_from(Edges edges, Word edge) {
    const Word* first = edges.data();
    const Word* const last = first + edges.size();
    if (edges.size() > longest_scan) {
        return std::lower_bound(first, last, edge);
    }
    while (first != last && *first < edge) {
        ++first;
    }
    return first;
}

// On short lists, these two look at every edge, since a wrong guess at where to stop would cost more.

[[gnu::always_inline]] inline bool contains(Edges edges, Word edge) {
    if (edges.size() > longest_scan) [[unlikely]] {
        return std::ranges::binary_search(edges, edge);
    }
    bool is_found = false;
    for (const Word other : edges) {
        is_found |= other == edge;
    }
    return is_found;
}

[[gnu::always_inline]] inline Edges with_label(Edges edges, LabelId label) {
    const Word lowest = edge_word(label, 0);
    const Word highest = lowest | end_of(~Word{0});
    if (edges.size() > longest_scan) [[unlikely]] {
        return {std::ranges::lower_bound(edges, lowest), std::ranges::upper_bound(edges, highest)};
    }
    const Word* first = edges.data();
    const Word* last = first;
    for (const Word edge : edges) {
        first += edge < lowest ? 1 : 0;
        last += edge <= highest ? 1 : 0;
    }
    return {first, last};
}

/// A sorted set of edges. Its room comes from a pool and is never given back, so a reused list allocates nothing.
class EdgeList {
public:
    [[nodiscard]] Edges edges() const { return {data_, size_}; }
    void clear() { size_ = 0; }

    /// False if the edge was there already.
    bool insert(Word edge, std::pmr::monotonic_buffer_resource& pool) {
        if (size_ == capacity_) {
            grow(pool);
        }
        Word* place = data_ + size_;
        if (size_ != 0 && place[-1] >= edge) {
            place = data_ + (first_from(edges(), edge) - data_);
            if (*place == edge) {
                return false;
            }
            if (size_ > longest_scan) [[unlikely]] {
                std::copy_backward(place, data_ + size_, data_ + size_ + 1);
            }
            for (; size_ <= longest_scan && place != data_ + size_; ++place) {
                std::swap(*place, edge);
            }
        }
        *place = edge;
        ++size_;
        return true;
    }

    /// False if the edge was not there.
    bool erase(Word edge) {
        Word* place = data_ + (first_from(edges(), edge) - data_);
        if (place == data_ + size_ || *place != edge) {
            return false;
        }
        --size_;
        if (size_ > longest_scan) [[unlikely]] {
            std::copy(place + 1, data_ + size_ + 1, place);
            return true;
        }
        for (Word* gap = data_ + size_; gap != place; --gap) {
            std::swap(gap[-1], data_[size_]);
        }
        return true;
    }

private:
    [[gnu::noinline]] void grow(std::pmr::monotonic_buffer_resource& pool) {
        capacity_ = std::max(2 * capacity_, 2U);
        auto* const larger = static_cast<Word*>(pool.allocate(capacity_ * sizeof(Word), alignof(Word)));
        std::copy_n(data_, size_, larger);
        data_ = larger;
    }

    Word* data_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
};

}  // namespace graft::engine

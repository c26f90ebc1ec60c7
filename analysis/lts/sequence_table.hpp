#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/hash.hpp"

namespace graft::lts {

inline constexpr std::uint32_t none = UINT32_MAX;

/// Numbers different sequences from 0, and keeps them end to end.
template <class Item>
class SequenceTable {
public:
    using Sequence = std::span<const Item>;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(first_.size() - 1); }
    /// Valid until the next `insert`.
    Sequence operator[](std::uint32_t number) const {
        return {items_.data() + first_[number], items_.data() + first_[number + 1]};
    }

    static std::uint32_t hash_of(Sequence items) {
        return hash_bytes({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
    }
    void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

    /// Its number, and whether it is new.
    std::pair<std::uint32_t, bool> insert(Sequence items) { return insert(items, hash_of(items)); }
    std::pair<std::uint32_t, bool> insert(Sequence items, std::uint32_t hash) {
        Slot& slot = probe(hash, [&](std::uint32_t number) { return std::ranges::equal((*this)[number], items); });
        if (slot.number != none) {
            return {slot.number, false};
        }
        slot = {hash, size()};
        items_.insert(items_.end(), items.begin(), items.end());
        first_.push_back(items_.size());
        if (2 * first_.size() > slots_.size()) {
            grow();
        }
        return {size() - 1, true};
    }

    void clear(std::size_t expected) {
        slots_.assign(std::bit_ceil(2 * expected + least_slots), {});
        items_.clear();
        first_.resize(1);
    }

private:
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number = none;
    };
    static constexpr std::size_t least_slots = 8;

    Slot& probe(std::uint32_t hash, const auto& is_wanted) {
        for (std::size_t position = hash;; ++position) {
            Slot& slot = slots_[position & (slots_.size() - 1)];
            if (slot.number == none || (slot.hash == hash && is_wanted(slot.number))) {
                return slot;
            }
        }
    }

    void grow() {
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.number != none) {
                probe(slot.hash, [](std::uint32_t) { return false; }) = slot;
            }
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(least_slots);
    std::vector<Item> items_;
    std::vector<std::size_t> first_{0};
};

/// Sorts the items, and returns the end of the different ones.
template <class Iterator>
Iterator sort_distinct(Iterator begin, Iterator end) {
    if (end - begin < 2) {
        return end;
    }
    std::sort(begin, end);
    return std::unique(begin, end);
}

template <class Item>
void make_set(std::vector<Item>& items, std::size_t from = 0) {
    items.erase(sort_distinct(items.begin() + static_cast<std::ptrdiff_t>(from), items.end()), items.end());
}

constexpr std::uint64_t pair_of(std::uint32_t high, std::uint32_t low) {
    return std::uint64_t{high} << 32U | low;
}

}  // namespace graft::lts

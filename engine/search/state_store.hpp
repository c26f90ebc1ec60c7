#pragma once

// The set of states. Keys lie one after the other in the order in which they were added, so the store is also the
// queue of a breadth-first search. An open-addressing table of 64-bit slots (part of the hash, and the record's
// place) finds them; the bytes decide.
//
// One thread adds while any number look up, without locks. A look-up that races with an addition, or with the table's
// growth, may miss a state but never finds a wrong one; the adding thread always has the last word.

#include <atomic>
#include <cstdint>
#include <cstring>
#include <deque>
#include <string_view>

#include "graft/engine/explore.hpp"
#include "graft/engine/search/pages.hpp"

namespace graft::engine {

/// Where a state's record is. No state is at 0.
using StateRef = std::uint64_t;
constexpr StateRef no_state = 0;

class StateStore {
public:
    /// Numbers take four bytes a state, so they are kept only on request.
    explicit StateStore(bool keeps_numbers);

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t bytes() const;
    /// How much more memory the next addition can take at once, beyond its record.
    [[nodiscard]] std::uint64_t imminent_growth() const {
        return size_ == growth_size_ ? sizeof(Slot) * (table().mask + 1) : 0;
    }

    void prefetch_slot(std::uint64_t hash) const { __builtin_prefetch(&table().slots[hash & table().mask]); }
    void prefetch_record(std::uint64_t hash) const {
        const Table& current = table();
        if (const Slot slot = load(current.slots[hash & current.mask]); (slot ^ hash) >> ref_bits == 0 && slot != 0) {
            __builtin_prefetch(record(slot & ref_mask));
        }
    }
    [[nodiscard]] StateRef find(std::string_view key, std::uint64_t hash) const {
        const Table& current = table();
        for (std::uint64_t index = hash;; ++index) {
            const Slot slot = load(current.slots[index & current.mask]);
            if (slot == 0 || ((slot ^ hash) >> ref_bits == 0 && this->key(slot & ref_mask) == key)) {
                return slot & ref_mask;
            }
        }
    }
    /// For a key that the adding thread has just failed to find.
    StateRef add(std::string_view key, std::uint64_t hash, StateRef parent);

    [[nodiscard]] std::string_view key(StateRef state) const {
        const char* next = record(state);
        std::size_t size = static_cast<unsigned char>(*next++);
        if (size == long_key) [[unlikely]] {
            std::memcpy(&size, next, sizeof size);
            next += sizeof size;
        }
        return {next, size - 1};
    }
    [[nodiscard]] StateRef parent(StateRef state) const;
    [[nodiscard]] StateNumber number(StateRef state) const;
    /// The state added after this one, or after `no_state` the first. There must be one.
    [[nodiscard]] StateRef next(StateRef state) const;

private:
    using Slot = std::uint64_t;
    static constexpr unsigned ref_bits = 40;
    static constexpr unsigned offset_bits = 22;
    static constexpr Slot ref_mask = (Slot{1} << ref_bits) - 1;
    static constexpr std::size_t parent_bytes = ref_bits / 8;
    /// A record starts with its key's size plus one, or with this and then that. A 0 ends the chunk.
    static constexpr std::size_t long_key = 255;

    struct Table {
        explicit Table(std::size_t size) : pages(size * sizeof(Slot)), slots(pages.as<Slot>()), mask(size - 1) {}

        Pages pages;
        Slot* slots;
        std::uint64_t mask;
    };

    static Slot load(Slot& slot) { return std::atomic_ref(slot).load(std::memory_order_acquire); }
    [[nodiscard]] const Table& table() const { return *table_.load(std::memory_order_acquire); }
    [[nodiscard]] char* record(StateRef state) const {
        return chunk_starts_.as<char*>()[state >> offset_bits] + (state & ((StateRef{1} << offset_bits) - 1));
    }
    StateRef allocate(std::size_t bytes);
    void grow();
    static void enter(const Table& table, std::uint64_t hash, StateRef state);

    std::atomic<const Table*> table_;
    Pages chunk_starts_;
    std::size_t suffix_bytes_;
    // What follows changes with every addition, so it keeps off the readers' cache line.
    alignas(64) std::uint64_t size_ = 0;
    std::uint64_t growth_size_ = 0;
    std::uint64_t record_bytes_ = 0;
    StateRef free_ = 0;
    std::size_t room_ = 0;
    std::deque<Pages> chunks_;
    std::deque<Table> tables_;
};

}  // namespace graft::engine

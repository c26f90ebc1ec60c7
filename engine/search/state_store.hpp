#pragma once

// The set of states. Keys lie one after the other in the order in which they were added, so the store is also the
// queue of a breadth-first search. A table of cache lines, each with the places of ten records and a byte of
// their hashes, finds them; the bytes decide. A state's parent is rarely far from that of the state before, so a record
// holds only the distance, and a list beside them has every 64th parent in full.
//
// One thread adds while any number look up, without locks. A look-up that races with an addition, or with the table's
// growth, may miss a state but never finds a wrong one; the adding thread always has the last word. Several
// threads can also add at once, through appenders, while none looks up.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>

#include "engine/explore.hpp"
#include "engine/search/pages.hpp"
#include "engine/search/records.hpp"

namespace graft::engine {

/// Where a state's record is. No state is at 0.
using StateRef = std::uint64_t;
constexpr StateRef no_state = 0;

class StateStore {
public:
    /// A place in the order of the states.
    struct Entry {
        StateRef state = no_state;
        StateId parent = no_parent;
    };

    /// The room that a row of new states needs.
    struct Demand {
        std::uint64_t states = 0;
        std::size_t bytes = 0;  ///< Without the distance of the first one's parent.
        StateId first_parent = no_parent;
        StateId last_parent = no_parent;
    };
    /// Fills the room of one `Demand`. Several can do so at once, while no thread looks anything up.
    class Appender {
    public:
        /// Of the next state.
        [[nodiscard]] std::uint64_t number() const { return number_; }
        StateRef write(std::string_view key, StateId parent);
        /// Lets `find` find a state that has been written.
        void enter(std::uint64_t hash, StateRef state) const;

    private:
        friend class StateStore;

        StateStore* store_ = nullptr;
        std::uint64_t number_ = 0;
        StateRef free_ = no_state;
        StateId last_parent_ = no_parent;
    };
    /// Calls a function on each number below a count, perhaps on several threads.
    using ForEach = std::function<void(std::size_t, const std::function<void(std::size_t)>&)>;

    /// Numbers take four bytes a state, so they are kept only on request.
    explicit StateStore(bool keeps_numbers);

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t bytes() const;
    [[nodiscard]] bool keeps_numbers() const { return number_bytes_ != 0; }
    /// How much more memory the next additions can take at once, beyond their records.
    [[nodiscard]] std::uint64_t imminent_growth(std::uint64_t additions = 1) const {
        return size_ + additions > growth_size_ ? sizeof(Bucket) * (table().mask + 1) : 0;
    }

    void prefetch_slot(std::uint64_t hash) const { __builtin_prefetch(&table().bucket(hash)); }
    void prefetch_record(std::uint64_t hash) const {
        table().bucket(hash).any_candidate(hash, [&](StateRef state) {
            __builtin_prefetch(record(state));
            return true;
        });
    }
    [[nodiscard]] StateRef find(std::string_view key, std::uint64_t hash) const {
        const Table& current = table();
        StateRef found = no_state;
        for (std::uint64_t index = hash;; ++index) {
            Bucket& bucket = current.bucket(index);
            if (bucket.any_candidate(hash, [&](StateRef state) { return this->key(found = state) == key; })) {
                return found;
            }
            if (!bucket.is_full()) {
                return no_state;
            }
        }
    }
    /// For a key that the adding thread has just failed to find.
    StateRef add(std::string_view key, std::uint64_t hash, StateId parent);

    // To add on several threads: make room in the table, and reserve for each thread's states in their order.
    void make_room(std::uint64_t additions, const ForEach& for_each);
    static bool fits_one_appender(std::size_t states, std::size_t key_bytes) {
        return key_bytes + states * most_bytes_beside_key < std::size_t{1} << (offset_bits - 2);
    }
    void add_to(Demand& demand, std::string_view key, StateId parent) const;
    Appender reserve(const Demand& demand);

    [[nodiscard]] std::string_view key(StateRef state) const {
        const char* next = record(state);
        std::size_t size = static_cast<unsigned char>(*next++);
        if (size == long_key) [[unlikely]] {
            std::memcpy(&size, next, sizeof size);
            next += sizeof size;
        }
        return {next, size - 1};
    }
    /// For the adding thread: the state that was added after so many others.
    [[nodiscard]] Entry entry(std::uint64_t number) const;
    [[nodiscard]] StateNumber number(StateRef state) const;
    /// The state added after this one, or after `no_state` the first. There must be one.
    [[nodiscard]] StateRef next(StateRef state) const;
    [[nodiscard]] Entry next(Entry entry) const;

private:
    static constexpr unsigned ref_bits = 40;
    static constexpr unsigned offset_bits = 22;
    static constexpr std::uint64_t states_per_landmark = 64;
    /// A record starts with its key's size plus one, or with this and then that. A 0 ends the chunk.
    static constexpr std::size_t long_key = 255;
    static constexpr std::size_t most_bytes_beside_key = 1 + sizeof(std::size_t) + sizeof(StateNumber) + longest_number;

    /// Entries fill it in order. Each has a 16-bit head (a byte of the hash that is never 0, over the highest byte of
    /// the place) and the rest of the place.
    struct Bucket {
        static constexpr unsigned entries = 10;

        std::array<std::uint64_t, 3> heads;
        std::array<std::uint32_t, entries> places;

        static std::uint64_t tag_of(std::uint64_t hash) { return std::max<std::uint64_t>(hash >> 56U, 1) << 8U; }
        std::uint64_t four_heads(unsigned word) { return std::atomic_ref(heads[word]).load(std::memory_order_acquire); }
        bool is_full() { return four_heads(2) >> 16U != 0; }
        /// False if it is full. With `is_shared`, other threads may add too, but none may look up.
        template <bool is_shared>
        bool add(std::uint64_t hash, StateRef state);

        /// Calls `visit` on the states that may have this hash, until it returns true.
        template <typename Visit>
        bool any_candidate(std::uint64_t hash, const Visit& visit) {
            constexpr std::uint64_t lanes = 0x0001000100010001U;
            const std::array<std::uint64_t, 3> words{four_heads(0), four_heads(1), four_heads(2)};
            const auto matches = [&](std::uint64_t word) {
                return ~(((word ^ tag_of(hash) * lanes) >> 8U & 0xff * lanes) + 0xff * lanes) & 0x100 * lanes;
            };
            for (std::uint64_t rest = matches(words[0]) >> 8U | matches(words[1]) >> 7U | matches(words[2]) >> 6U;
                 rest != 0; rest &= rest - 1) {
                const auto bit = static_cast<unsigned>(std::countr_zero(rest));
                const std::uint64_t high = words[bit % 16] >> bit / 16 * 16 & 0xffU;
                if (visit(high << 32U |
                          std::atomic_ref(places[bit % 16 * 4 + bit / 16]).load(std::memory_order_relaxed))) {
                    return true;
                }
            }
            return false;
        }
    };
    struct Table {
        explicit Table(std::size_t size) : pages(size * sizeof(Bucket)), buckets(pages.as<Bucket>()), mask(size - 1) {}

        [[nodiscard]] Bucket& bucket(std::uint64_t index) const { return buckets[index & mask]; }

        Pages pages;
        Bucket* buckets;
        std::uint64_t mask;
    };

    [[nodiscard]] const Table& table() const { return *table_.load(std::memory_order_acquire); }
    [[nodiscard]] char* record(StateRef state) const {
        return chunk_starts_[state >> offset_bits] + (state & ((StateRef{1} << offset_bits) - 1));
    }
    StateRef allocate(std::size_t bytes);
    void grow(const ForEach& for_each);
    template <bool is_shared>
    void enter_range(const Table& table, std::uint64_t first, std::uint64_t end) const;
    template <bool is_shared>
    static void enter(const Table& table, std::uint64_t hash, StateRef state);

    std::atomic<const Table*> table_;
    /// Not initialised, so that only the pages of the entries in use take memory.
    std::unique_ptr<char*[]> chunk_starts_;  // NOLINT(modernize-avoid-c-arrays)
    std::size_t number_bytes_;
    // What follows changes with every addition, so it keeps off the readers' cache line.
    alignas(64) std::uint64_t size_ = 0;
    std::uint64_t growth_size_ = 0;
    std::uint64_t record_bytes_ = 0;
    StateRef free_ = 0;
    StateId last_parent_ = no_parent;
    std::size_t room_ = 0;
    std::deque<Entry> landmarks_;
    std::deque<Pages> chunks_;
    std::deque<Table> tables_;
};

}  // namespace graft::engine

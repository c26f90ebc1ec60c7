#include "graft/engine/search/state_store.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "graft/engine/hash.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t first_table_slots = 1U << 10U;
constexpr std::size_t first_chunk_bytes = 1U << 20U;

std::uint64_t load_limit(std::uint64_t slots) {
    return slots / 4 * 3;
}

}  // namespace

StateStore::StateStore(bool keeps_numbers)
    : chunk_starts_((sizeof(char*) << (ref_bits - offset_bits)) - 1),  // One byte short of a huge page.
      suffix_bytes_(parent_bytes + (keeps_numbers ? sizeof(StateNumber) : 0)),
      growth_size_(load_limit(first_table_slots)) {
    table_ = &tables_.emplace_back(first_table_slots);
    chunks_.emplace_back(1);  // Chunk 0 is empty, so that no state is at 0.
    chunk_starts_.as<char*>()[0] = chunks_.back().as<char>();
}

std::uint64_t StateStore::bytes() const {
    return record_bytes_ + sizeof(Slot) * (table().mask + 1);
}

StateRef StateStore::allocate(std::size_t bytes) {
    if (bytes >= room_) {
        constexpr std::size_t chunk_bytes = std::size_t{1} << offset_bits;
        if (chunks_.size() + 1 == std::size_t{1} << (ref_bits - offset_bits)) {
            throw std::bad_alloc();
        }
        room_ = std::max(bytes + 1, chunks_.size() == 1 ? first_chunk_bytes : chunk_bytes);
        free_ = chunks_.size() << offset_bits;
        chunk_starts_.as<char*>()[free_ >> offset_bits] = chunks_.emplace_back(room_).as<char>();
    }
    const StateRef place = free_;
    free_ += bytes;
    room_ -= bytes;
    record_bytes_ += bytes;
    return place;
}

StateRef StateStore::add(std::string_view key, std::uint64_t hash, StateRef parent) {
    if (size_ == growth_size_) {
        grow();
    }
    const std::size_t size = key.size() + 1;
    const bool is_long = size >= long_key;
    const StateRef state = allocate(size + (is_long ? sizeof size : 0) + suffix_bytes_);
    char* next = record(state);
    const auto write = [&](const void* bytes, std::size_t count) {
        std::memcpy(next, bytes, count);
        next += count;
    };
    *next++ = static_cast<char>(std::min(size, long_key));
    if (is_long) {
        write(&size, sizeof size);
    }
    write(key.data(), key.size());
    write(&parent, parent_bytes);
    if (suffix_bytes_ > parent_bytes) {
        write(&size_, sizeof(StateNumber));
    }
    ++size_;
    enter(table(), hash, state);
    return state;
}

void StateStore::enter(const Table& table, std::uint64_t hash, StateRef state) {
    std::uint64_t index = hash;
    while (table.slots[index & table.mask] != 0) {
        ++index;
    }
    std::atomic_ref(table.slots[index & table.mask]).store((hash & ~ref_mask) | state, std::memory_order_release);
}

/// Rebuilds from the records, so that the old table can go first and the two never take memory together.
void StateStore::grow() {
    constexpr std::size_t small_table = 1U << 18U;
    Table& old = tables_.back();
    const Table& larger = tables_.emplace_back((old.mask + 1) * (old.mask + 1 < small_table ? 4 : 2));
    old.pages.discard();
    std::array<std::pair<std::uint64_t, StateRef>, 32> ahead{};
    StateRef state = no_state;
    for (std::uint64_t index = 0; index < size_ + ahead.size(); ++index) {
        auto& [hash, waiting] = ahead[index % ahead.size()];
        if (waiting != no_state) {
            enter(larger, hash, std::exchange(waiting, no_state));
        }
        if (index < size_) {
            waiting = state = next(state);
            hash = hash_bytes(key(state));
            __builtin_prefetch(&larger.slots[hash & larger.mask], 1);
        }
    }
    table_.store(&larger, std::memory_order_release);
    growth_size_ = load_limit(larger.mask + 1);
}

StateRef StateStore::parent(StateRef state) const {
    StateRef parent = 0;
    std::memcpy(&parent, key(state).end(), parent_bytes);
    return parent;
}

StateNumber StateStore::number(StateRef state) const {
    StateNumber number = 0;
    std::memcpy(&number, key(state).end() + parent_bytes, sizeof number);
    return number;
}

StateRef StateStore::next(StateRef state) const {
    if (state != no_state) {
        if (const char* const end = key(state).end() + suffix_bytes_; *end != 0) {
            return state + static_cast<StateRef>(end - record(state));
        }
    }
    return ((state >> offset_bits) + 1) << offset_bits;
}

}  // namespace graft::engine

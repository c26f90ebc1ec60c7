#include "engine/search/state_store.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t first_table_buckets = 1U << 7U;
constexpr std::size_t first_chunk_bytes = 1U << 20U;

constexpr std::uint64_t most_states_per_bucket = 9;

std::int64_t read_distance(const char*& in) {
    return unfold_sign(read_number([&] { return *in++; }));
}

}  // namespace

StateStore::StateStore(bool keeps_numbers)
    : chunk_starts_((sizeof(char*) << (ref_bits - offset_bits)) - 1),  // One byte short of a huge page.
      number_bytes_(keeps_numbers ? sizeof(StateNumber) : 0),
      growth_size_(most_states_per_bucket * first_table_buckets) {
    table_ = &tables_.emplace_back(first_table_buckets);
    chunks_.emplace_back(1);  // Chunk 0 is empty, so that no state is at 0.
    chunk_starts_.as<char*>()[0] = chunks_.back().as<char>();
}

std::uint64_t StateStore::bytes() const {
    return record_bytes_ + sizeof(Bucket) * (table().mask + 1) + sizeof(Entry) * landmarks_.size();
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

StateRef StateStore::add(std::string_view key, std::uint64_t hash, StateId parent) {
    if (size_ == growth_size_) {
        grow();
    }
    const std::size_t size = key.size() + 1;
    const bool is_long = size >= long_key;
    std::array<char, longest_number> distance{};
    const auto distance_bytes = static_cast<std::size_t>(
        write_number(fold_sign(static_cast<std::int64_t>(parent - std::exchange(last_parent_, parent))),
                     distance.data()) -
        distance.data());
    const StateRef state = allocate(size + (is_long ? sizeof size : 0) + number_bytes_ + distance_bytes);
    if (size_ % states_per_landmark == 0) {
        landmarks_.push_back({state, parent});
    }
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
    if (number_bytes_ != 0) {
        write(&size_, sizeof(StateNumber));
    }
    for (std::size_t index = 0; index < distance_bytes; ++index) {
        *next++ = distance[index];
    }
    ++size_;
    enter(table(), hash, state);
    return state;
}

inline void StateStore::Bucket::add(std::uint64_t hash, StateRef state) {
    unsigned used = 0;
    for (const std::uint64_t word : heads) {
        used += (static_cast<unsigned>(std::bit_width(word)) + 15) / 16;
    }
    std::atomic_ref(places[used]).store(static_cast<std::uint32_t>(state), std::memory_order_relaxed);
    std::atomic_ref(heads[used / 4])
        .store(heads[used / 4] | (tag_of(hash) | state >> 32U) << used % 4 * 16, std::memory_order_release);
}

void StateStore::enter(const Table& table, std::uint64_t hash, StateRef state) {
    std::uint64_t index = hash;
    while (table.bucket(index).is_full()) {
        ++index;
    }
    table.bucket(index).add(hash, state);
}

/// Rebuilds from the records, so that the old table can go first and the two never take memory together.
void StateStore::grow() {
    constexpr std::size_t small_table = 1U << 15U;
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
            __builtin_prefetch(&larger.bucket(hash), 1);
        }
    }
    table_.store(&larger, std::memory_order_release);
    growth_size_ = most_states_per_bucket * (larger.mask + 1);
}

StateStore::Entry StateStore::entry(std::uint64_t number) const {
    Entry at = landmarks_.at(number / states_per_landmark);
    for (std::uint64_t left = number % states_per_landmark; left != 0; --left) {
        at = next(at);
    }
    return at;
}

StateStore::Entry StateStore::next(Entry entry) const {
    const StateRef state = next(entry.state);
    const char* distance = key(state).end() + number_bytes_;
    return {state, entry.parent + static_cast<StateId>(read_distance(distance))};
}

StateNumber StateStore::number(StateRef state) const {
    StateNumber number = 0;
    std::memcpy(&number, key(state).end(), sizeof number);
    return number;
}

StateRef StateStore::next(StateRef state) const {
    if (state != no_state) {
        const char* end = key(state).end() + number_bytes_;
        read_distance(end);
        if (*end != 0) {
            return state + static_cast<StateRef>(end - record(state));
        }
    }
    return ((state >> offset_bits) + 1) << offset_bits;
}

}  // namespace graft::engine

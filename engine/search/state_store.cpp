#include "engine/search/state_store.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "base/hash.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t first_table_buckets = 1U << 7U;
/// Most searches of hunts and of generated programs are small.
constexpr std::array<std::size_t, 2> first_chunk_bytes{8U << 10U, 1U << 20U};

constexpr std::uint64_t most_states_per_bucket = 9;

std::uint64_t distance_between(StateId earlier, StateId parent) {
    return fold_sign(static_cast<std::int64_t>(parent - earlier));
}

/// As `write_number` writes it.
std::size_t bytes_of_number(std::uint64_t number) {
    return (static_cast<std::size_t>(std::bit_width(number | 1U)) + 6) / 7;
}

std::int64_t read_distance(const char*& in) {
    return unfold_sign(read_number([&] { return *in++; }));
}

}  // namespace

StateStore::StateStore(bool keeps_numbers)
    : chunk_starts_(new char*[std::size_t{1} << (ref_bits - offset_bits)]),
      number_bytes_(keeps_numbers ? sizeof(StateNumber) : 0),
      growth_size_(most_states_per_bucket * first_table_buckets) {
    table_ = &tables_.emplace_back(first_table_buckets);
    chunks_.emplace_back(1);  // Chunk 0 is empty, so that no state is at 0.
    chunk_starts_[0] = chunks_.back().as<char>();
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
        const std::size_t used = chunks_.size() - 1;
        room_ = std::max(bytes + 1, used < first_chunk_bytes.size() ? first_chunk_bytes[used] : chunk_bytes);
        free_ = chunks_.size() << offset_bits;
        chunk_starts_[free_ >> offset_bits] = chunks_.emplace_back(room_).as<char>();
    }
    const StateRef place = free_;
    free_ += bytes;
    room_ -= bytes;
    record_bytes_ += bytes;
    return place;
}

void StateStore::add_to(Demand& demand, std::string_view key, StateId parent) const {
    demand.bytes += 1 + key.size() + (key.size() + 1 >= long_key ? sizeof(std::size_t) : 0) + number_bytes_;
    if (demand.states++ == 0) {
        demand.first_parent = parent;
    } else {
        demand.bytes += bytes_of_number(distance_between(demand.last_parent, parent));
    }
    demand.last_parent = parent;
}

StateStore::Appender StateStore::reserve(const Demand& demand) {
    Appender appender;
    if (demand.states == 0) {
        return appender;
    }
    assert(size_ + demand.states <= growth_size_);
    while (landmarks_.size() * states_per_landmark < size_ + demand.states) {
        landmarks_.emplace_back();
    }
    appender.free_ = allocate(demand.bytes + bytes_of_number(distance_between(last_parent_, demand.first_parent)));
    appender.store_ = this;
    appender.number_ = std::exchange(size_, size_ + demand.states);
    appender.last_parent_ = std::exchange(last_parent_, demand.last_parent);
    return appender;
}

StateRef StateStore::Appender::write(std::string_view key, StateId parent) {
    const StateRef state = free_;
    if (number_ % states_per_landmark == 0) {
        store_->landmarks_[number_ / states_per_landmark] = {state, parent};
    }
    char* const start = store_->record(state);
    char* next = start;
    const auto put = [&](const void* bytes, std::size_t count) {
        std::memcpy(next, bytes, count);
        next += count;
    };
    const std::size_t size = key.size() + 1;
    *next++ = static_cast<char>(std::min(size, long_key));
    if (size >= long_key) {
        put(&size, sizeof size);
    }
    put(key.data(), key.size());
    if (store_->keeps_numbers()) {
        const auto number = static_cast<StateNumber>(number_);
        put(&number, sizeof number);
    }
    next = write_number(distance_between(std::exchange(last_parent_, parent), parent), next);
    free_ += static_cast<StateRef>(next - start);
    ++number_;
    return state;
}

void StateStore::Appender::enter(std::uint64_t hash, StateRef state) const {
    StateStore::enter<true>(store_->table(), hash, state);
}

[[gnu::flatten]] StateRef StateStore::add(std::string_view key, std::uint64_t hash, StateId parent) {
    if (size_ == growth_size_) {
        grow(nullptr);
    }
    Demand demand;
    add_to(demand, key, parent);
    const StateRef state = reserve(demand).write(key, parent);
    enter<false>(table(), hash, state);
    return state;
}

void StateStore::make_room(std::uint64_t additions, const ForEach& for_each) {
    while (size_ + additions > growth_size_) {
        grow(for_each);
    }
}

template <bool is_shared>
bool StateStore::Bucket::add(std::uint64_t hash, StateRef state) {
    for (unsigned word = 0; word < heads.size(); ++word) {
        const std::atomic_ref four(heads[word]);
        for (std::uint64_t held = four.load(std::memory_order_relaxed);;) {
            const unsigned lane = (static_cast<unsigned>(std::bit_width(held)) + 15) / 16;
            if (lane == 4 || 4 * word + lane == entries) {
                break;
            }
            const std::uint64_t extended = held | (tag_of(hash) | state >> 32U) << lane * 16;
            if (is_shared && !four.compare_exchange_weak(held, extended, std::memory_order_relaxed)) {
                continue;
            }
            std::atomic_ref(places[4 * word + lane])
                .store(static_cast<std::uint32_t>(state), std::memory_order_relaxed);
            if (!is_shared) {
                four.store(extended, std::memory_order_release);
            }
            return true;
        }
    }
    return false;
}

template <bool is_shared>
void StateStore::enter(const Table& table, std::uint64_t hash, StateRef state) {
    for (std::uint64_t index = hash; !table.bucket(index).add<is_shared>(hash, state); ++index) {
    }
}

template <bool is_shared>
void StateStore::enter_range(const Table& table, std::uint64_t first, std::uint64_t end) const {
    std::array<std::pair<std::uint64_t, StateRef>, 32> ahead{};
    StateRef state = no_state;
    for (std::uint64_t number = first; number < end + ahead.size(); ++number) {
        auto& [hash, waiting] = ahead[number % ahead.size()];
        if (waiting != no_state) {
            enter<is_shared>(table, hash, std::exchange(waiting, no_state));
        }
        if (number < end) {
            waiting = state = number == first ? entry(first).state : next(state);
            hash = hash_bytes(key(state));
            __builtin_prefetch(&table.bucket(hash), 1);
        }
    }
}

/// Rebuilds from the records, so that the old table can go first and the two never take memory together.
[[gnu::noinline]] void StateStore::grow(const ForEach& for_each) {
    constexpr std::size_t small_table = 1U << 15U;
    constexpr std::uint64_t states_per_task = 1U << 12U;
    Table& old = tables_.back();
    const Table& larger = tables_.emplace_back((old.mask + 1) * (old.mask + 1 < small_table ? 4 : 2));
    old.pages.discard();
    if (for_each) {
        for_each((size_ + states_per_task - 1) / states_per_task, [&](std::size_t task) {
            enter_range<true>(larger, task * states_per_task, std::min(size_, (task + 1) * states_per_task));
        });
    } else {
        enter_range<false>(larger, 0, size_);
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

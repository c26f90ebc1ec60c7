#include "engine/step/recipe_memo.hpp"

#include <tbb/spin_mutex.h>

#include <array>
#include <mutex>
#include <unordered_map>

#include "base/hash.hpp"
#include "engine/step/byte_arena.hpp"

namespace graft::engine {

struct RecipeMemo::Table {
    static constexpr std::size_t shard_count = 64;
    static constexpr std::size_t bytes_per_shard = (std::size_t{256} << 20U) / shard_count;

    struct Key {
        std::uint64_t hash;
        std::string_view bytes;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const noexcept { return key.hash; }
    };
    struct alignas(64) Shard {
        tbb::spin_mutex mutex;
        std::size_t bytes = 0;
        std::pmr::monotonic_buffer_resource arena;
        std::pmr::unordered_map<Key, Entry, KeyHash> entries{&arena};
    };

    Shard& shard_of(std::uint64_t hash) { return shards[(hash >> 48U) % shard_count]; }

    std::array<Shard, shard_count> shards;
};

RecipeMemo::RecipeMemo() : table_(std::make_unique<Table>()) {}

RecipeMemo::~RecipeMemo() = default;

const RecipeMemo::Entry* RecipeMemo::find(std::string_view key) const {
    const std::uint64_t hash = hash_bytes(key);
    Table::Shard& shard = table_->shard_of(hash);
    const std::scoped_lock lock(shard.mutex);
    const auto found = shard.entries.find({hash, key});
    return found == shard.entries.end() ? nullptr : &found->second;
}

bool RecipeMemo::add(std::string_view key, const Entry& entry) {
    constexpr std::size_t overhead = 80;
    const std::uint64_t hash = hash_bytes(key);
    Table::Shard& shard = table_->shard_of(hash);
    const std::scoped_lock lock(shard.mutex);
    if (shard.bytes > Table::bytes_per_shard) {
        return false;
    }
    const Table::Key kept{hash, copy_into(shard.arena, key)};
    auto* const ends = std::pmr::polymorphic_allocator<std::string_view>(&shard.arena).allocate(entry.ends.size());
    shard.bytes += overhead + key.size() + entry.ends.size_bytes();
    for (std::size_t index = 0; index < entry.ends.size(); ++index) {
        std::construct_at(ends + index, copy_into(shard.arena, entry.ends[index]));
        shard.bytes += entry.ends[index].size();
    }
    shard.entries.try_emplace(kept, Entry{entry.lowest_transience, {ends, entry.ends.size()}, entry.has_changed_graph});
    return true;
}

}  // namespace graft::engine

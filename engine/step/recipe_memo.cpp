#include "engine/step/recipe_memo.hpp"

#include <tbb/spin_mutex.h>

#include <array>
#include <mutex>

#include "base/hash.hpp"
#include "engine/hash_index.hpp"
#include "engine/step/byte_arena.hpp"

namespace graft::engine {

struct RecipeMemo::Table {
    static constexpr std::size_t shard_count = 64;
    static constexpr std::size_t bytes_per_shard = (std::size_t{256} << 20U) / shard_count;

    /// Its key and its ends follow it in the arena, so one look-up touches few cache lines.
    struct Record {
        Entry entry;
        std::string_view key;
    };
    struct alignas(64) Shard {
        tbb::spin_mutex mutex;
        std::size_t bytes = 0;
        HashIndex<const Record*> index;
        std::pmr::monotonic_buffer_resource arena;

        [[nodiscard]] const Record* find(std::uint64_t hash, std::string_view key) const {
            return index.find(static_cast<std::uint32_t>(hash),
                              [&](const Record* record) { return record->key == key; });
        }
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
    const Table::Record* const found = shard.find(hash, key);
    return found == nullptr ? nullptr : &found->entry;
}

bool RecipeMemo::add(std::string_view key, const Entry& entry) {
    constexpr std::size_t overhead = 96;
    const std::uint64_t hash = hash_bytes(key);
    Table::Shard& shard = table_->shard_of(hash);
    const std::scoped_lock lock(shard.mutex);
    if (shard.bytes > Table::bytes_per_shard) {
        return false;
    }
    if (shard.find(hash, key) != nullptr) {
        return true;
    }
    auto* const record = std::pmr::polymorphic_allocator<>(&shard.arena).new_object<Table::Record>();
    record->key = copy_into(shard.arena, key);
    auto* const ends = std::pmr::polymorphic_allocator<std::string_view>(&shard.arena).allocate(entry.ends.size());
    shard.bytes += overhead + key.size() + entry.ends.size_bytes();
    for (std::size_t index = 0; index < entry.ends.size(); ++index) {
        std::construct_at(ends + index, copy_into(shard.arena, entry.ends[index]));
        shard.bytes += entry.ends[index].size();
    }
    record->entry = {entry.lowest_transience, {ends, entry.ends.size()}, entry.has_changed_graph};
    shard.index.add(static_cast<std::uint32_t>(hash), record);
    return true;
}

}  // namespace graft::engine

#include "engine/canon/part_table.hpp"

#include <tbb/concurrent_vector.h>
#include <tbb/spin_mutex.h>

#include <array>
#include <atomic>
#include <limits>
#include <memory_resource>
#include <mutex>

#include "base/hash.hpp"
#include "engine/hash_index.hpp"
#include "engine/options.hpp"
#include "engine/step/byte_arena.hpp"

namespace graft::engine {

struct PartTable::Table {
    struct Part {
        Part(const char* first, std::size_t count) : data(first), size(static_cast<std::uint32_t>(count)) {}

        const char* data;
        std::uint32_t size;
        std::atomic<PartId> owner = no_part;
    };
    struct alignas(64) Shard {
        tbb::spin_mutex mutex;
        HashIndex<PartId> index;
        std::pmr::monotonic_buffer_resource arena;
    };

    std::array<Shard, 64> shards;
    tbb::concurrent_vector<Part, std::allocator<Part>> parts;  ///< Part n is at n - 1.
};

PartTable::PartTable() : table_(std::make_unique<Table>()) {}

PartTable::~PartTable() = default;

PartId PartTable::intern(std::string_view bytes) {
    const std::uint64_t hash = hash_bytes(bytes);
    Table::Shard& shard = table_->shards[(hash >> 32U) % table_->shards.size()];
    const std::scoped_lock lock(shard.mutex);
    const auto is_same = [&](PartId part) { return this->bytes(part) == bytes; };
    if (const PartId known = shard.index.find(static_cast<std::uint32_t>(hash), is_same); known != no_part) {
        return known;
    }
    const std::string_view copy = copy_into(shard.arena, bytes);
    const auto added = table_->parts.emplace_back(copy.data(), copy.size());
    const auto part = added - table_->parts.begin() + 1;
    if (part >= std::numeric_limits<PartId>::max()) {
        throw Stopped(StopReason::max_memory);
    }
    shard.index.add(static_cast<std::uint32_t>(hash), static_cast<PartId>(part));
    return static_cast<PartId>(part);
}

std::string_view PartTable::bytes(PartId part) const {
    const Table::Part& entry = table_->parts[part - 1];
    return {entry.data, entry.size};
}

PartId PartTable::owner(PartId part) const {
    return table_->parts[part - 1].owner;
}

PartId PartTable::claim(PartId part, PartId candidate) {
    PartId earlier = no_part;
    return table_->parts[part - 1].owner.compare_exchange_strong(earlier, candidate) ? candidate : earlier;
}

}  // namespace graft::engine

#include "engine/canon/part_table.hpp"

#include <tbb/concurrent_vector.h>
#include <tbb/spin_mutex.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "base/hash.hpp"
#include "engine/options.hpp"

namespace graft::engine {

struct PartTable::Table {
    struct Part {
        Part(const char* first, std::size_t count) : data(first), size(static_cast<std::uint32_t>(count)) {}

        const char* data;
        std::uint32_t size;
        std::atomic<PartId> owner = no_part;
    };
    struct Slot {
        std::uint32_t hash = 0;
        PartId part = no_part;
    };
    /// Open addressing, at most half full.
    struct alignas(64) Shard {
        tbb::spin_mutex mutex;
        std::vector<Slot> slots;
        std::size_t used = 0;
        std::pmr::monotonic_buffer_resource arena;

        /// The slot of the part that is wanted, or else the free one where it belongs.
        Slot& find(std::uint32_t hash, const auto& is_wanted) {
            for (std::size_t probe = hash;; ++probe) {
                Slot& slot = slots[probe & (slots.size() - 1)];
                if (slot.part == no_part || (slot.hash == hash && is_wanted(slot.part))) {
                    return slot;
                }
            }
        }
        void grow() {
            std::vector<Slot> old(std::max<std::size_t>(2 * slots.size(), 16));
            old.swap(slots);
            for (const Slot slot : old) {
                if (slot.part != no_part) {
                    find(slot.hash, [](PartId) { return false; }) = slot;
                }
            }
        }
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
    if (2 * shard.used >= shard.slots.size()) {
        shard.grow();
    }
    Table::Slot& slot =
        shard.find(static_cast<std::uint32_t>(hash), [&](PartId part) { return this->bytes(part) == bytes; });
    if (slot.part == no_part) {
        char* const copy = static_cast<char*>(shard.arena.allocate(bytes.size(), 1));
        std::ranges::copy(bytes, copy);
        const auto index = table_->parts.emplace_back(copy, bytes.size()) - table_->parts.begin();
        if (index >= std::numeric_limits<PartId>::max()) {
            throw Stopped(StopReason::max_memory);
        }
        slot = {static_cast<std::uint32_t>(hash), static_cast<PartId>(index + 1)};
        ++shard.used;
    }
    return slot.part;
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

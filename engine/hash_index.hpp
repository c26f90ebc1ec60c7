#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace graft::engine {

/// Finds items that are kept elsewhere by their hashes, with open addressing. `Handle{}` stands for no item.
template <typename Handle>
class HashIndex {
public:
    template <typename IsWanted>
    [[nodiscard]] Handle find(std::uint32_t hash, const IsWanted& is_wanted) const {
        return slots_[place_of(hash, is_wanted)].handle;
    }
    /// Of an item that is not there yet.
    void add(std::uint32_t hash, Handle handle) {
        if (2 * ++size_ > slots_.size()) {
            std::vector<Slot> old(2 * slots_.size());
            old.swap(slots_);
            for (const Slot& slot : old) {
                if (slot.handle != Handle{}) {
                    put(slot);
                }
            }
        }
        put({hash, handle});
    }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Handle handle{};
    };

    template <typename IsWanted>
    [[nodiscard]] std::size_t place_of(std::uint32_t hash, const IsWanted& is_wanted) const {
        for (std::size_t probe = hash;; ++probe) {
            const Slot& slot = slots_[probe & (slots_.size() - 1)];
            if (slot.handle == Handle{} || (slot.hash == hash && is_wanted(slot.handle))) {
                return probe & (slots_.size() - 1);
            }
        }
    }
    void put(Slot slot) {
        slots_[place_of(slot.hash, [](Handle) { return false; })] = slot;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(2);
    std::size_t size_ = 0;
};

}  // namespace graft::engine

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace graft::engine {

/// A set of small numbers, in the order of their arrival. Listing or clearing it costs only its size.
class IndexSet {
public:
    void add(std::uint32_t index) {
        if (index >= is_member_.size()) [[unlikely]] {
            is_member_.resize(2 * std::size_t{index} + 1);
        }
        if (is_member_[index] == 0) {
            is_member_[index] = 1;
            members_.push_back(index);
        }
    }
    void clear() {
        for (const std::uint32_t index : members_) {
            is_member_[index] = 0;
        }
        members_.clear();
    }

    [[nodiscard]] bool contains(std::uint32_t index) const {
        return index < is_member_.size() && is_member_[index] != 0;
    }
    [[nodiscard]] std::span<const std::uint32_t> members() const { return members_; }

private:
    std::vector<std::uint8_t> is_member_;
    std::vector<std::uint32_t> members_;
};

}  // namespace graft::engine

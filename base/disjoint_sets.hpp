#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace graft {

/// Union-find in which a set's least member stands for it.
class DisjointSets {
public:
    void reset(std::size_t size) {
        parent_.resize(size);
        std::iota(parent_.begin(), parent_.end(), 0U);
    }

    std::uint32_t find(std::uint32_t member) {
        while (parent_[member] != member) {
            member = parent_[member] = parent_[parent_[member]];
        }
        return member;
    }

    void join(std::uint32_t left, std::uint32_t right) {
        left = find(left);
        right = find(right);
        parent_[std::max(left, right)] = std::min(left, right);
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace graft

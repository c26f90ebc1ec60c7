#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace graft {

/// Sorts, and drops the repeats.
template <typename Item>
void sort_distinct(std::vector<Item>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

/// Stores each different item once, and numbers them from 0. With a deque as `Items`, they stay where they are.
template <typename Item, typename Items = std::vector<Item>>
class Pool {
public:
    std::uint32_t add(const Item& item) {
        const auto [place, is_new] = numbers_.try_emplace(item, items_.size());
        if (is_new) {
            items_.push_back(item);
        }
        return place->second;
    }
    const Item& operator[](std::size_t number) const { return items_[number]; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] const Items& all() const { return items_; }

private:
    Items items_;
    std::map<Item, std::uint32_t> numbers_;
};

}  // namespace graft

#pragma once

#include <algorithm>
#include <functional>

namespace graft::engine {

/// For the many lists that are very short or nearly in order.
template <typename Item, typename Less = std::less<>>
void small_sort(Item* first, Item* last, const Less& less = {}) {
    constexpr std::ptrdiff_t longest_insertion = 24;
    if (last - first > longest_insertion) {
        if (!std::is_sorted(first, last, less)) {
            std::sort(first, last, less);
        }
        return;
    }
    for (Item* next = first; next != last; ++next) {
        const Item item = *next;
        Item* gap = next;
        for (; gap != first && less(item, gap[-1]); --gap) {
            *gap = gap[-1];
        }
        *gap = item;
    }
}

}  // namespace graft::engine

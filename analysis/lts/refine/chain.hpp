#pragma once

#include "analysis/lts/sequence_table.hpp"

/// Doubly linked lists of positions in a vector whose items have `previous` and `next`. A list is known by its head.
namespace graft::lts {

template <class Item>
void chain(std::vector<Item>& items, std::uint32_t& head, std::uint32_t item) {
    items[item].previous = none;
    items[item].next = head;
    if (head != none) {
        items[head].previous = item;
    }
    head = item;
}

template <class Item>
void unchain(std::vector<Item>& items, std::uint32_t& head, std::uint32_t item) {
    const std::uint32_t previous = items[item].previous;
    const std::uint32_t next = items[item].next;
    (previous == none ? head : items[previous].next) = next;
    if (next != none) {
        items[next].previous = previous;
    }
}

/// `visit` may take its item out of the list.
template <class Item>
void for_chain(const std::vector<Item>& items, std::uint32_t head, const auto& visit) {
    while (head != none) {
        visit(std::exchange(head, items[head].next));
    }
}

}  // namespace graft::lts

#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <vector>

namespace graft::engine {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Asks for huge pages behind a large block. On a large graph, small ones cost a third of the time in page faults.
void advise_huge_pages(void* block, std::size_t bytes);

/// The heap, with that advice.
std::pmr::memory_resource* huge_page_resource();

template <typename Item>
struct HugePageAllocator {
    using value_type = Item;

    HugePageAllocator() = default;
    template <typename Other>
    explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    Item* allocate(std::size_t count) {
        return static_cast<Item*>(huge_page_resource()->allocate(count * sizeof(Item)));
    }
    void deallocate(Item* block, std::size_t count) { huge_page_resource()->deallocate(block, count * sizeof(Item)); }
    bool operator==(const HugePageAllocator&) const = default;
};

/// For working memory that grows with the graph.
template <typename Item>
using Buffer = std::vector<Item, HugePageAllocator<Item>>;

/// Grows in large steps: room that is never touched costs nothing, and each move costs a copy in fresh pages.
template <typename Item>
void make_room(Buffer<Item>& buffer, std::size_t size) {
    constexpr std::size_t most_bytes_for_large_steps = std::size_t{32} << 20U;
    if (size > buffer.capacity()) [[unlikely]] {
        buffer.reserve((size * sizeof(Item) < most_bytes_for_large_steps ? 8 : 2) * size);
    }
}

/// For the innermost loops, where the compiler leaves a vector's `push_back` as a call.
template <typename Item>
class Stack {
public:
    [[gnu::always_inline]] void push(const Item& item) {
        if (size_ == capacity_) [[unlikely]] {
            grow();
        }
        items_[size_++] = item;
    }
    void shrink(std::size_t size) { size_ = size; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Item& operator[](std::size_t index) { return items_[index]; }
    [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
    [[nodiscard]] Item* begin() { return items_.data(); }
    [[nodiscard]] Item* end() { return items_.data() + size_; }
    [[nodiscard]] const Item* begin() const { return items_.data(); }
    [[nodiscard]] const Item* end() const { return items_.data() + size_; }

private:
    /// In steps, so that no page is touched before it is needed.
    [[gnu::noinline]] void grow() {
        make_room(items_, capacity_ += std::clamp<std::size_t>(capacity_, 32, 1024));
        items_.resize(capacity_);
    }

    Buffer<Item> items_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace graft::engine

#pragma once

#include <cstddef>

namespace graft::engine {

/// Zeroed memory straight from the system, in huge pages if it is large. Untouched pages cost nothing. A small block
/// comes from the heap, since a system call would take longer than a search of a few states.
class Pages {
public:
    /// Throws `std::bad_alloc`.
    explicit Pages(std::size_t bytes);
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages();

    template <typename Item>
    [[nodiscard]] Item* as() const {
        return static_cast<Item*>(start_);
    }
    /// Gives the memory back, unless it is little. It stays readable, as zeros or as it was.
    void discard();

private:
    void* mapping_ = nullptr;
    std::size_t mapped_bytes_ = 0;
    void* start_;
};

}  // namespace graft::engine

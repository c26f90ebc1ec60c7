#pragma once

#include <cstddef>

namespace graft::engine {

/// Zeroed memory straight from the system, in huge pages if it is large. Untouched pages cost nothing.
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
    /// Gives the memory back. It stays readable, as zeros.
    void discard();

private:
    void* mapping_;
    std::size_t mapped_bytes_;
    void* start_;
};

}  // namespace graft::engine

// The program's allocator is the C library's, but it refuses a large block that would break the limit on memory.

#include <algorithm>
#include <cstdlib>
#include <new>

#include "engine/watchdog.hpp"

namespace {

constexpr std::size_t least_large_block = std::size_t{4} << 20U;

bool is_admitted(std::size_t bytes) {
    return bytes < least_large_block || graft::engine::admits_block(bytes);
}

void* or_throw(void* block) {
    return block != nullptr ? block : throw std::bad_alloc();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// Not inlined, since the compiler would take `free` for a mismatch with `new`.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    return or_throw(is_admitted(bytes) ? std::malloc(bytes) : nullptr);
}

[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(bytes);
}

[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
    void* block = nullptr;
    const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    return or_throw(is_admitted(bytes) && posix_memalign(&block, boundary, bytes) == 0 ? block : nullptr);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#include "engine/search/pages.hpp"

#include <sys/mman.h>

#include <cstring>
#include <memory>
#include <new>

#include "engine/buffer.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t most_bytes_from_heap = 16U << 10U;
constexpr std::align_val_t cache_line{64};

}  // namespace

Pages::Pages(std::size_t bytes) {
    if (bytes <= most_bytes_from_heap) {
        start_ = std::memset(operator new(bytes, cache_line), 0, bytes);
        return;
    }
    const bool is_large = bytes >= huge_page_bytes;
    mapped_bytes_ = bytes + (is_large ? huge_page_bytes : 0);
    mapping_ = start_ = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) {
        throw std::bad_alloc();
    }
    if (is_large) {
        std::size_t room = mapped_bytes_;
        advise_huge_pages(std::align(huge_page_bytes, bytes, start_, room), bytes);
    }
}

Pages::~Pages() {
    if (mapping_ != nullptr) {
        munmap(mapping_, mapped_bytes_);
    } else {
        operator delete(start_, cache_line);
    }
}

void Pages::discard() {
    if (mapping_ != nullptr) {
        madvise(mapping_, mapped_bytes_, MADV_DONTNEED);
    }
}

}  // namespace graft::engine

#include "graft/engine/search/pages.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace graft::engine {

Pages::Pages(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool is_large = bytes >= huge_page;
    mapped_bytes_ = bytes + (is_large ? huge_page : 0);
    mapping_ = start_ = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) {
        throw std::bad_alloc();
    }
    if (is_large) {
        std::size_t room = mapped_bytes_;
        madvise(std::align(huge_page, bytes, start_, room), bytes, MADV_HUGEPAGE);
    }
}

Pages::~Pages() {
    munmap(mapping_, mapped_bytes_);
}

void Pages::discard() {
    madvise(mapping_, mapped_bytes_, MADV_DONTNEED);
}

}  // namespace graft::engine

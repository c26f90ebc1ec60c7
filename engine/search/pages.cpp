#include "engine/search/pages.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>

#include "engine/buffer.hpp"

namespace graft::engine {

Pages::Pages(std::size_t bytes) {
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
    munmap(mapping_, mapped_bytes_);
}

void Pages::discard() {
    madvise(mapping_, mapped_bytes_, MADV_DONTNEED);
}

}  // namespace graft::engine

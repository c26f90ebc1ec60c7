#include "engine/buffer.hpp"

#include <sys/mman.h>

namespace graft::engine {
namespace {

class HugePageResource : public std::pmr::memory_resource {
    static std::size_t alignment_for(std::size_t bytes, std::size_t asked) {
        return bytes >= huge_page_bytes ? huge_page_bytes : asked;
    }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        void* const block = std::pmr::new_delete_resource()->allocate(bytes, alignment_for(bytes, alignment));
        advise_huge_pages(block, bytes);
        return block;
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(block, bytes, alignment_for(bytes, alignment));
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

void advise_huge_pages(void* block, std::size_t bytes) {
    if (bytes >= huge_page_bytes) {
        madvise(block, bytes, MADV_HUGEPAGE);
    }
}

std::pmr::memory_resource* huge_page_resource() {
    static HugePageResource resource;
    return &resource;
}

}  // namespace graft::engine

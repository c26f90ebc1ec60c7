#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>

namespace graft::engine {

inline std::string_view copy_into(std::pmr::memory_resource& arena, std::string_view bytes) {
    auto* const copy = static_cast<char*>(arena.allocate(bytes.size(), 1));
    std::ranges::copy(bytes, copy);
    return {copy, bytes.size()};
}

}  // namespace graft::engine

#pragma once

#include <cstdint>
#include <string_view>

namespace graft {

std::uint64_t hash_bytes(std::string_view bytes);

}  // namespace graft

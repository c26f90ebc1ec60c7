#pragma once

#include <string_view>

namespace graft {

/// `*` stands for any text. Unlike in a shell's patterns, `?` and brackets stand for themselves, as labels often hold
/// them.
bool fits_pattern(std::string_view pattern, std::string_view text);

}  // namespace graft

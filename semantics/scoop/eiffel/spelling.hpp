#pragma once

#include <string>
#include <string_view>

#include "base/diagnostics.hpp"

namespace graft::eiffel {

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// How the character with a code below 256 stands in the text of a string. Control characters that a file could not
/// hold stand as their pictures.
std::string glyph(unsigned code);

/// Refuses a construct that is Eiffel but outside the subset.
[[noreturn]] void refuse(const Place& place, const std::string& construct);

}  // namespace graft::eiffel

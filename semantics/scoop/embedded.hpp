#pragma once

#include <string_view>

namespace graft::scoop {

/// The text of a file in `modules/`, `library/` or `page/`, by its name without the folder.
std::string_view embedded(std::string_view file);

/// What places in the Eiffel library have instead of a file name.
inline constexpr std::string_view library_name = "<library>";

}  // namespace graft::scoop

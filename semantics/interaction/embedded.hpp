#pragma once

#include <string_view>

namespace graft::interaction {

/// The text of a file in `modules/` or `page/`, by its name without the folder.
std::string_view embedded(std::string_view file);

}  // namespace graft::interaction

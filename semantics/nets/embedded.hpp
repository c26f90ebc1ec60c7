#pragma once

#include <string_view>

namespace graft::nets {

/// The text of a file in this folder or in `page/`, by its name.
std::string_view embedded(std::string_view file);

}  // namespace graft::nets

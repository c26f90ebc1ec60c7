#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft {

using Row = std::vector<std::string>;

/// Rows as lines, in columns that are `gap` blanks apart. A column that is empty throughout takes no room.
std::string aligned(const std::vector<Row>& rows, std::string_view indent = "", std::size_t gap = 3);

}  // namespace graft

#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "semantics/front_end/front_end.hpp"

namespace graft::cli {

/// The languages that graft ships.
const std::vector<FrontEnd>& front_ends();

/// The module with this name or alias, and its language. Both are null if there is none.
std::pair<const FrontEnd*, const RuleModule*> find_shipped(std::string_view name);

}  // namespace graft::cli

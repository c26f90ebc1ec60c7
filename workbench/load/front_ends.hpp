#pragma once

#include <deque>
#include <string_view>
#include <utility>

#include "semantics/front_end/front_end.hpp"

namespace graft {

/// The languages that graft ships, and those that were added.
const std::deque<FrontEnd>& front_ends();

/// From now on, inputs may be in this language. It goes before those that read the same files. The texts of its
/// modules must stay. No other thread may be loading meanwhile.
void add_front_end(FrontEnd front_end);

/// The module with this name or alias, and its language. Both are null if there is none.
std::pair<const FrontEnd*, const RuleModule*> find_shipped(std::string_view name);

}  // namespace graft

#pragma once

#include "rules/grammar.hpp"

namespace graft {

/// A group of every recipe and step rule that has no `in` parameter and that no recipe calls, directly or through
/// functions. The initial recipe is left out.
Statement default_group(const Grammar& grammar);

/// What runs where `Grammar::main` is empty: `default_group`, as long as possible.
Procedure default_main(const Grammar& grammar);

}  // namespace graft

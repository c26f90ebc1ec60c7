#pragma once

#include "engine/watchdog.hpp"
#include "rules/value.hpp"

namespace graft::engine {

/// Like `evaluate`, but it heeds the limits however long the strings and numbers are.
std::optional<Value> evaluate_watched(Operator op, std::span<const Value> operands, Algebra algebra, Reals reals,
                                      Watchdog& watchdog);

}  // namespace graft::engine

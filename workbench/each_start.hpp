#pragma once

#include "analysis/compare.hpp"
#include "workbench/model.hpp"

namespace graft {

/// With several initial states, an error may be reachable under each semantics, but not from the same ones. So if the
/// comparison of the whole searches shows no discrepancy, this compares the initial states one by one. It returns the
/// first comparison that shows a discrepancy or has no verdict, and otherwise the whole.
Comparison compare_each_start(std::span<const Model> models, Comparison whole, const Limits& limits);

}  // namespace graft

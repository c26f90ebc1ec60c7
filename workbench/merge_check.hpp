#pragma once

#include "workbench/model.hpp"

namespace graft {

/// The error of a `merge` that hides another error, or an outcome.
inline constexpr std::string_view merge_error = "merge";

/// Checks a user's `merge` against a complete run with merged steps, by a short search of the fine steps. It adds the
/// error `merge` if that finds more, and otherwise says how far the assumption is checked.
void check_merge(const Model& model, const ExploreOptions& how, Run& run);

}  // namespace graft

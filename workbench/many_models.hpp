#pragma once

// For a table of many small inputs, such as litmus tests: one search cannot keep the threads busy, but whole models
// can.

#include <span>

#include "workbench/model.hpp"

namespace graft {

/// Loads the models side by side, each by `load`. Of several errors, it throws the first.
std::vector<Model> load_models(std::span<const ModelRequest> requests, unsigned threads,
                               const std::function<Model(const ModelRequest&)>& load);

/// Searches the models side by side, as `compare` does. A run is empty unless it has ended within a few states.
std::vector<std::optional<Run>> explore_small_models(std::span<Model* const> models, const ExploreOptions& how);

}  // namespace graft

#pragma once

#include <filesystem>
#include <vector>

#include "analysis/test_run.hpp"

namespace graft {

/// Runs the `test` declarations in these files, and in the `.graft` files below these folders. Of `how`, the threads
/// take different tests and all limits but the timeout hold for each. Throws `InputError` if one cannot be loaded, or
/// if there is none.
TestRun run_tests(const std::vector<std::filesystem::path>& paths, const ExploreOptions& how = {},
                  const Optimisations& optimisations = {});

}  // namespace graft

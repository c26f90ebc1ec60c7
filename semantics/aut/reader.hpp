#pragma once

#include <filesystem>

#include "analysis/lts/lts.hpp"

namespace graft {

/// The reachable part of a file in the Aldebaran format. Throws `InputError`, with the first twenty flaws.
/// `i` is silent, as in CADP, unless `i_is_visible`, as in mCRL2. `i()` is how graft writes a visible `i`.
Lts read_aut(const std::filesystem::path& file, const Relabelling& relabelling = {}, bool i_is_visible = false);

}  // namespace graft

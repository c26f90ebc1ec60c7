#pragma once

#include <filesystem>

#include "analysis/lts/lts.hpp"

namespace graft {

/// The reachable part of a file in the Aldebaran format. Throws `InputError`, with the first twenty flaws.
Lts read_aut(const std::filesystem::path& file, const Relabelling& relabelling = {});

}  // namespace graft

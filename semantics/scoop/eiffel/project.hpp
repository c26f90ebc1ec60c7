#pragma once

#include <filesystem>
#include <vector>

#include "semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

struct Project {
    std::vector<std::filesystem::path> files;  ///< Sorted.
    Name root_class;
    Name root_procedure;
};

/// The files in `folder` with that extension, in any letter case; sorted. Pipes and devices are left out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

/// Reads an `.ecf` file, or a folder with or without one.
Project read_project(const std::filesystem::path& path);

}  // namespace graft::eiffel

#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

struct Project {
    std::vector<std::filesystem::path> files;  ///< Sorted.
    Name root_class;
    Name root_procedure;
    std::set<std::filesystem::path> imported;     ///< Those of `files` that belong to libraries.
    std::set<std::filesystem::path> overriding;   ///< Those whose classes replace others of the same name.
    std::map<std::string, std::string> mappings;  ///< One class name stands for another.
    std::string target;
    bool has_other_targets = false;
    std::vector<std::string> targets;  ///< All that have a root and are not abstract.
};

struct ProjectChoice {
    std::string target;                               ///< If the project has none of this name, its first one is taken.
    std::vector<std::filesystem::path> more_classes;  ///< Files, or folders of them, that override the project's.
};

/// The files in `folder` with that extension, in any letter case; sorted. Pipes and devices are left out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

/// Reads an `.ecf` file, or a folder with or without one. Of an `.ecf`'s classes, it keeps those that the root needs.
Project read_project(const std::filesystem::path& path, const ProjectChoice& choice = {});

/// The same for an `.ecf` file, with all the files of its clusters and libraries.
Project read_ecf(const std::filesystem::path& path, const std::string& target);

}  // namespace graft::eiffel

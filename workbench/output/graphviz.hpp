#pragma once

#include <filesystem>
#include <string>

namespace graft {

/// Lays out a picture with Graphviz's program `dot`. Throws `InputError` about `file`, where the SVG is meant to go.
std::string to_svg(const std::string& dot, const std::filesystem::path& file);

}  // namespace graft

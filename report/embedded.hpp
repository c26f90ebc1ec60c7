#pragma once

#include <string_view>

namespace graft::report {

/// The text of a file in `html/page/`, by its name without the folder. `graphviz.base64` is the gzipped layout library,
/// or empty in a build without it.
std::string_view embedded(std::string_view file);

}  // namespace graft::report

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/front_end/front_end.hpp"
#include "semantics/promela/program.hpp"
#include "semantics/promela/text/lexer.hpp"

namespace graft::promela {

/// What the line markers call the place of the appendix.
inline constexpr std::string_view appendix_name = "<stdin>";

/// Runs the system's `cpp` on the file and then on `appendix`, which may use its macros. The result has line markers.
/// Throws `InputError`.
std::string preprocess(const std::filesystem::path& file, const std::vector<Assignment>& macros,
                       const std::string& appendix);

/// Reads the request's input, with its macros and the atoms of its question. Throws `InputError`.
Program read_program(const ModelRequest& request, Sources& sources);

}  // namespace graft::promela

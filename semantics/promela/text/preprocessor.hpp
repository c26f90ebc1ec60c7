#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "graft/semantics/front_end/front_end.hpp"

namespace graft::promela {

/// What the line markers call the place of `Preprocessed`'s further lines.
inline constexpr std::string_view appendix_name = "<stdin>";

struct Preprocessed {
    std::string text;  ///< With line markers.
    std::vector<std::string> warnings;
};

/// Runs the system's `cpp` on the file and then on `appendix`, which may use its macros. Throws `InputError`.
Preprocessed preprocess(const std::filesystem::path& file, const std::vector<Assignment>& macros,
                        const std::string& appendix);

}  // namespace graft::promela

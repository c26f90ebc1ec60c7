#include "graft/semantics/front_end/front_end.hpp"

#include <algorithm>
#include <cctype>

namespace graft {

void refuse_file(const std::filesystem::path& file, const std::string& message) {
    throw InputError(std::vector{Diagnostic{.file = file.string(), .message = message}});
}

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = (path.has_filename() ? path : path.parent_path()).extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

}  // namespace graft

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace graft::fuzz {

/// Gives bytes to one parser. It may throw `InputError` and nothing else.
using Parse = void (*)(std::string_view bytes);

/// Each file in `targets/` defines one, named like the file.
struct Target {
    Target(const std::string& name, Parse parse);
};

/// The targets that are linked into this program.
std::map<std::string, Parse>& targets();

/// Whether the parser takes the bytes. Any exception but an `InputError` that says something comes out.
bool accepts(Parse parse, std::string_view bytes);

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// Cuts one input into files, each opened by a line `=== PATH`. Those with an odd path are left out.
Files split_files(std::string_view bytes);

/// For parsers that take a path. Each call replaces what the last one wrote under that name in a temporary folder.
std::filesystem::path as_file(const std::string& name, std::string_view bytes);
std::filesystem::path as_folder(const std::string& name, const Files& files);

}  // namespace graft::fuzz

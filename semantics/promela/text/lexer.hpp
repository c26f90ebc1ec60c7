#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"

namespace graft::promela {

using Tokens = std::vector<Token>;

/// The files that the preprocessor has read, by name.
using Sources = std::map<std::string, SourceFile>;

/// Splits the preprocessor's output, and gives each token its place in the sources. A string keeps its quotes, a
/// character is an integer, and a word of embedded C is invalid. Throws `InputError`.
Tokens tokenise(std::string_view preprocessed, Sources& sources);

/// The content of a string token.
std::string unquoted(std::string_view literal);

}  // namespace graft::promela

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "graft/rules/source.hpp"

namespace graft::promela {

struct Token {
    enum class Kind : std::uint8_t { word, number, string, symbol, end };

    Kind kind = Kind::end;
    std::string text;  ///< As written.
    std::int64_t number = 0;
    bool starts_line = false;
    bool follows_space = false;
    Place place;
};

using Tokens = std::vector<Token>;

/// The files that the preprocessor has read, by name.
using Sources = std::map<std::string, SourceFile>;

/// Splits the preprocessor's output, and gives each token its place in the sources. Throws `InputError`.
Tokens tokenise(std::string_view preprocessed, Sources& sources);

/// The content of a string token.
std::string unquoted(std::string_view literal);

}  // namespace graft::promela

#pragma once

#include <string_view>
#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"
#include "rules/text/names.hpp"

namespace graft::text {

/// The tokens of `text`, which starts at `origin`. None starts a line inside parentheses or square brackets.
/// Reserved words are words too, as each is reserved in some places only.
std::vector<Token> tokenise(std::string_view text, const Place& origin, Diagnostics& diagnostics);

}  // namespace graft::text

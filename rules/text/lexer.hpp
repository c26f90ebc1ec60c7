#pragma once

#include <string_view>
#include <vector>

#include "graft/rules/parsing/token.hpp"
#include "graft/rules/source.hpp"
#include "graft/rules/text/names.hpp"

namespace graft::text {

/// The tokens of `text`, which starts at `origin`. None starts a line inside parentheses or square brackets.
/// Reserved words are words too, as each is reserved in some places only.
std::vector<Token> tokenise(std::string_view text, const Place& origin, Diagnostics& diagnostics);

}  // namespace graft::text

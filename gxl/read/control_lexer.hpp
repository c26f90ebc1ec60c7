#pragma once

#include <vector>

#include "graft/rules/parsing/token.hpp"
#include "graft/rules/source.hpp"

namespace graft::groove {

/// The tokens of a control program, which refer to its text. A string keeps its quotes. Throws `InputError`.
std::vector<Token> control_tokens(const SourceFile& file);

}  // namespace graft::groove

#pragma once

#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"

namespace graft::groove {

/// The tokens of a control program, which refer to its text. A string keeps its quotes. Throws `InputError`.
std::vector<Token> control_tokens(const SourceFile& file);

}  // namespace graft::groove

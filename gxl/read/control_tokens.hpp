#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "graft/rules/source.hpp"

namespace graft::groove {

struct ControlToken {
    enum class Kind : std::uint8_t { name, keyword, literal, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;  ///< A name is without its back quotes.
    std::size_t offset = 0;
};

/// The tokens of a control program, which refer to its text; the last is `end`. Throws `InputError`.
std::vector<ControlToken> control_tokens(const SourceFile& file);

}  // namespace graft::groove

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graft/rules/source.hpp"

namespace graft::text {

struct Token {
    enum class Kind : std::uint8_t {
        word,
        quoted_name,
        integer,
        real,
        string,
        symbol,
        arrow_tail,     ///< The `-` of `-label->`.
        documentation,  ///< Only before the first token of a declaration.
        invalid,        ///< Already reported.
        end,
    };

    Kind kind = Kind::end;
    bool starts_line = false;  ///< Never inside parentheses or square brackets.
    int line = 0;
    int column = 0;
    std::string text;  ///< Without quotes and escapes.
};

/// The tokens of `text`, which starts at `origin`; the last is `end`.
std::vector<Token> tokenise(std::string_view text, const Place& origin, Diagnostics& diagnostics);

/// Where a name stands. Each has its own reserved words.
enum class NameUse : std::uint8_t { label, variable, type, action };

bool is_reserved(std::string_view word, NameUse use);

/// The name as it must be written there: in backquotes unless it is a word that is not reserved.
std::string spell(std::string_view name, NameUse use = NameUse::label);

}  // namespace graft::text

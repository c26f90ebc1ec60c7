#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"

namespace graft {

/// A token of any of the text languages. Each uses the kinds that it needs.
struct Token {
    enum class Kind : std::uint8_t {
        word,
        keyword,
        symbol,
        quoted_name,
        integer,
        real,
        character,
        string,
        arrow_tail,     ///< The `-` of `-label->`.
        documentation,  ///< The comment on a declaration.
        invalid,        ///< `text` is the error for a parser that comes this far.
        end,
    };

    Kind kind = Kind::end;
    bool starts_line = false;
    bool follows_space = false;
    std::string text;          ///< What it means: as written, unless the language folds case or has escapes.
    std::string_view written;  ///< Part of the scanned text.
    Place place;

    /// Whether it is this word, keyword or symbol.
    [[nodiscard]] bool is(std::string_view wanted) const { return kind <= Kind::symbol && wanted == text; }
    /// The value of decimal digits. Throws `InputError` if they are too many.
    [[nodiscard]] std::int64_t number() const;
};

}  // namespace graft

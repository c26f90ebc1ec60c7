#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "graft/rules/source.hpp"

namespace graft::pi {

constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

struct Token {
    /// A name starts with a small letter, and a definition with a capital. Keywords are symbols.
    enum class Kind : std::uint8_t { name, definition, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;
    std::size_t offset = 0;
};

/// The tokens of one text, with one of lookahead. Everything here throws `InputError`.
class Tokens {
public:
    explicit Tokens(SourceFile source);

    [[nodiscard]] const Token& next() const { return next_; }
    [[nodiscard]] bool at(std::string_view symbol) const { return next_.text == symbol; }
    [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }

    Token take();
    bool accept(std::string_view symbol);
    void expect(std::string_view symbol);
    Token expect(Token::Kind kind, std::string_view wanted);

    /// `expected WANTED, but found ...`, and any advice after a semicolon.
    [[noreturn]] void refuse_next(std::string_view wanted, std::string_view advice = "") const;
    [[noreturn]] void refuse(const Token& token, const std::string& message) const;

private:
    void skip_blanks();
    Token scan();

    SourceFile source_;
    std::size_t offset_ = 0;
    Token next_;
};

}  // namespace graft::pi

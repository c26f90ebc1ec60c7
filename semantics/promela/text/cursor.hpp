#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "graft/semantics/promela/text/lexer.hpp"

namespace graft::promela {

/// A position in a list of tokens. What fails throws `InputError`.
class Cursor {
public:
    /// `end` is the place of the end, if there is no token before it.
    explicit Cursor(Tokens tokens = {}, const Place& end = {});

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    [[nodiscard]] const Token& previous() const { return tokens_[position_ - 1]; }
    [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
    [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
    /// A word that is not reserved.
    [[nodiscard]] bool at_name(std::size_t ahead = 0) const;
    [[nodiscard]] std::size_t position() const { return position_; }
    /// The tokens from an earlier position to this one, on one line.
    [[nodiscard]] std::string text_from(std::size_t start) const;

    void go_back(std::size_t position) { position_ = position; }
    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    Token expect_name();
    /// From an opening brace to the one that closes it, both included.
    Tokens take_braces();

    /// Says instead, if the next token starts a construct that graft refuses, which one that is.
    [[noreturn]] void expected(const std::string& what) const;

private:
    Tokens tokens_;
    std::size_t position_ = 0;
};

}  // namespace graft::promela

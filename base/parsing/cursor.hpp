#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/nesting.hpp"
#include "base/parsing/token.hpp"

namespace graft {

/// A parser's position in a list of tokens, after which come only `end` tokens. What fails throws `InputError`.
class TokenCursor {
public:
    /// `origin` is the place of the end if there is no token before it.
    TokenCursor(std::vector<Token> tokens, const Place& origin);
    /// For tokens that stand for a phrase of this text, and so nest within it.
    [[nodiscard]] TokenCursor inner(std::vector<Token> tokens) const;

    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] const Token& token(std::size_t position) const {
        return tokens_[std::min(position, tokens_.size() - 1)];
    }
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return token(position_ + ahead); }
    [[nodiscard]] const Token& previous() const { return token(position_ - 1); }
    [[nodiscard]] const Place& place() const { return peek().place; }
    [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).is(text); }
    [[nodiscard]] bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
    [[nodiscard]] bool at_end() const { return at(Token::Kind::end); }
    /// The tokens from an earlier position to this one as written, on one line and without comments.
    [[nodiscard]] std::string text_since(std::size_t start) const;

    void move_to(std::size_t position) { position_ = position; }
    void skip(std::size_t tokens) { position_ += tokens; }
    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text, std::string_view advice = {});
    /// `what` names the token in a message.
    const Token& expect(Token::Kind kind, std::string_view what);
    /// `expected WHAT, found TOKEN`, directly followed by the advice.
    [[noreturn]] void expected(std::string_view what, std::string_view advice = {}) const;

    [[nodiscard]] Nesting nest(int limit = nesting_limit) { return {depth_, place(), limit}; }

private:
    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    int depth_ = 0;
};

}  // namespace graft

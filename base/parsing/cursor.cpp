#include "base/parsing/cursor.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/source.hpp"

namespace graft {
namespace {

std::string description_of(const Token& token) {
    switch (token.kind) {
        case Token::Kind::end:
            return "the end of the text";
        case Token::Kind::string:
            return "a string";
        case Token::Kind::documentation:
            return "the next declaration";
        case Token::Kind::arrow_tail:
            return "an arrow";
        default:
            return fmt::format("{}'{}'", token.kind == Token::Kind::keyword ? "the keyword " : "", token.written);
    }
}

}  // namespace

TokenCursor::TokenCursor(std::vector<Token> tokens, const Place& origin) : tokens_(std::move(tokens)) {
    Token end{.starts_line = true, .place = origin};
    if (!tokens_.empty()) {
        end.place = tokens_.back().place;
        end.place.column += static_cast<int>(std::ranges::count_if(tokens_.back().written, starts_character));
    }
    tokens_.push_back(std::move(end));
}

TokenCursor TokenCursor::inner(std::vector<Token> tokens) const {
    TokenCursor cursor(std::move(tokens), place());
    cursor.depth_ = depth_;
    return cursor;
}

std::string TokenCursor::text_since(std::size_t start) const {
    std::string text;
    for (std::size_t index = start; index < position_; ++index) {
        text.append(index > start && tokens_[index].follows_space ? " " : "").append(tokens_[index].written);
    }
    std::ranges::replace(text, '\n', ' ');
    return text;
}

const Token& TokenCursor::take() {
    if (at_end() || at(Token::Kind::invalid)) {
        expected("more");
    }
    return tokens_[position_++];
}

bool TokenCursor::accept(std::string_view text) {
    const bool found = at(text);
    position_ += found ? 1 : 0;
    return found;
}

void TokenCursor::expect(std::string_view text, std::string_view advice) {
    if (!accept(text)) {
        expected(fmt::format("'{}'", text), advice);
    }
}

const Token& TokenCursor::expect(Token::Kind kind, std::string_view what) {
    if (!at(kind)) {
        expected(what);
    }
    return take();
}

void TokenCursor::expected(std::string_view what, std::string_view advice) const {
    throw InputError(place(), at(Token::Kind::invalid)
                                  ? peek().text
                                  : fmt::format("expected {}, found {}{}", what, description_of(peek()), advice));
}

}  // namespace graft

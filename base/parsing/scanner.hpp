#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"

namespace graft {

/// The size of one file in a text language.
inline constexpr std::size_t most_text_bytes = 256U << 20U;

constexpr bool is_decimal_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/// An ASCII letter, a digit or `_`.
constexpr bool is_word_byte(char byte) {
    return is_decimal_digit(byte) || byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/// A lexer's position in a text, and its tokens so far. While `skip_to_token` finds more, the lexer takes some text,
/// and calls `add` unless that was a comment.
class TextScanner {
public:
    /// The text starts at `origin`, and must outlive the tokens. Throws `InputError` if it is too long.
    TextScanner(std::string_view text, Place origin);

    /// Skips blanks. False at the end of the text.
    bool skip_to_token();
    /// Makes a token of what was taken since then.
    Token& add(Token::Kind kind) { return add(kind, std::string(written())); }
    Token& add(Token::Kind kind, std::string text);
    std::vector<Token>& tokens() { return tokens_; }

    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
    [[nodiscard]] bool at(std::string_view text) const { return rest_.starts_with(text); }
    [[nodiscard]] std::string_view written() const { return {token_start_, rest_.data()}; }
    /// Whether no token has been added on this line.
    [[nodiscard]] bool is_on_new_line() const { return starts_line_; }
    [[nodiscard]] const Place& place() const { return here_; }
    [[nodiscard]] Place token_place() const { return {here_.file, token_line_, token_column_}; }
    void set_place(Place place) { here_ = std::move(place); }

    std::string_view take(std::size_t bytes = 1);
    std::string_view take_while(bool (*belongs)(char)) {
        return take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, belongs) - rest_.begin()));
    }
    std::string_view take_character();
    /// Up to the line end.
    std::string_view take_line() { return take(rest_.find('\n')); }
    /// Takes the first of these that comes next, if any does.
    bool take_one_of(std::initializer_list<std::string_view> texts);
    /// Takes a comment from its opening through `closer`. False if it is never closed.
    bool take_comment(std::string_view closer);

private:
    std::string_view rest_;
    Place here_;
    std::vector<Token> tokens_;
    const char* token_start_ = rest_.data();
    const char* last_token_end_ = nullptr;
    int token_line_ = 0;
    int token_column_ = 0;
    bool starts_line_ = true;
};

}  // namespace graft

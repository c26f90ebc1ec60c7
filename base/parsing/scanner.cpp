#include "base/parsing/scanner.hpp"

#include <utility>

namespace graft {

TextScanner::TextScanner(std::string_view text, Place origin) : rest_(text), here_(std::move(origin)) {
    if (text.size() > most_text_bytes) {
        throw InputError(here_, "the text is longer than " + std::to_string(most_text_bytes >> 20U) + " MB");
    }
}

bool TextScanner::skip_to_token() {
    constexpr std::string_view no_break_space = "\u00A0";
    do {
        take_while([](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); });
    } while (take_one_of({no_break_space}));
    token_start_ = rest_.data();
    token_line_ = here_.line;
    token_column_ = here_.column;
    return !rest_.empty();
}

Token& TextScanner::add(Token::Kind kind, std::string text) {
    const bool follows_space = std::exchange(last_token_end_, rest_.data()) != token_start_;
    return tokens_.emplace_back(
        Token{kind, std::exchange(starts_line_, false), follows_space, std::move(text), written(), token_place()});
}

std::string_view TextScanner::take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    for (const char byte : taken) {
        if (byte == '\n') {
            ++here_.line;
            here_.column = 1;
            starts_line_ = true;
        } else if (starts_character(byte)) {
            ++here_.column;
        }
    }
    return taken;
}

std::string_view TextScanner::take_character() {
    return take(
        static_cast<std::size_t>(std::find_if(rest_.begin() + 1, rest_.end(), starts_character) - rest_.begin()));
}

bool TextScanner::take_one_of(std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
        if (peek() == text.front() && at(text)) {
            take(text.size());
            return true;
        }
    }
    return false;
}

bool TextScanner::take_comment(std::string_view closer) {
    const std::size_t end = rest_.find(closer, closer.size());
    take(end == std::string_view::npos ? end : end + closer.size());
    return end != std::string_view::npos;
}

}  // namespace graft

#include "graft/semantics/interaction/text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace graft::interaction {
namespace {

constexpr std::array<std::string_view, 10> keywords{"param", "component", "interaction", "port", "protocol",
                                                    "init",  "for",       "in",          "if",   "else"};
constexpr std::array<std::string_view, 6> long_symbols{"->", "..", "==", "!=", "<=", ">="};
constexpr std::string_view short_symbols = "{}[]().,=<>+-*/%";

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

}  // namespace

Token Tokens::take() {
    skip_blanks();
    const Token token = scan();
    position_ += token.text.size();
    return std::exchange(next_, token);
}

void Tokens::skip_blanks() {
    const std::string_view text = source_.text();
    const auto skip_to = [&](std::size_t position) { position_ = std::min(position, text.size()); };
    while (position_ < text.size()) {
        constexpr std::string_view blanks = " \t\n\r\f\v";
        constexpr std::string_view no_break_space = "\u00A0";
        if (text[position_] == '#') {
            skip_to(text.find('\n', position_));
        } else if (blanks.find(text[position_]) != std::string_view::npos) {
            ++position_;
        } else if (text.substr(position_).starts_with(no_break_space)) {
            position_ += no_break_space.size();
        } else {
            return;
        }
    }
}

Token Tokens::scan() const {
    const std::string_view rest = source_.text().substr(position_);
    const auto run_of = [&](auto belongs) {
        return rest.substr(0, std::find_if_not(rest.begin() + 1, rest.end(), belongs) - rest.begin());
    };
    if (rest.empty()) {
        return {Token::Kind::end, rest, position_};
    }
    if (is_digit(rest.front())) {
        return {Token::Kind::number, run_of(is_digit), position_};
    }
    if (is_in_word(rest.front())) {
        const std::string_view word = run_of(is_in_word);
        return {std::ranges::count(keywords, word) != 0 ? Token::Kind::fixed : Token::Kind::identifier, word,
                position_};
    }
    if (std::ranges::count(long_symbols, rest.substr(0, 2)) != 0) {
        return {Token::Kind::fixed, rest.substr(0, 2), position_};
    }
    if (short_symbols.find(rest.front()) == std::string_view::npos) {
        fail(position_, fmt::format("unexpected character '{}'; a name has ASCII letters, digits and _, and a comment "
                                    "starts with #",
                                    run_of([](char byte) { return !starts_character(byte); })));
    }
    return {Token::Kind::fixed, rest.substr(0, 1), position_};
}

bool Tokens::accept(std::string_view text) {
    const bool is_next = next_.text == text;
    if (is_next) {
        take();
    }
    return is_next;
}

void Tokens::expect(std::string_view text) {
    if (!accept(text)) {
        fail_expecting(fmt::format("'{}'", text));
    }
}

Token Tokens::expect_identifier(std::string_view what) {
    if (next_.kind != Token::Kind::identifier) {
        fail_expecting(what);
    }
    return take();
}

void Tokens::fail(std::size_t offset, std::string message) const {
    Diagnostics errors;
    errors.add_source(source_);
    errors.error(source_.place_at(offset), std::move(message));
    errors.throw_if_any();
    __builtin_unreachable();
}

void Tokens::fail_expecting(std::string_view what) const {
    if (next_.kind == Token::Kind::end) {
        fail(source_.text().find_last_not_of(" \t\n") + 1, fmt::format("expected {}, but the file ends", what));
    }
    fail(next_.offset, fmt::format("expected {}, not {}'{}'", what,
                                   std::ranges::count(keywords, next_.text) != 0 ? "the keyword " : "", next_.text));
}

}  // namespace graft::interaction

#include "graft/semantics/pi/text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace graft::pi {
namespace {

constexpr std::array<std::string_view, 6> keywords{"AGENT", "LIST", "TEST", "WITH", "_t", "0"};
constexpr std::string_view punctuation = "()[]<>,.;|+!^=#";

}  // namespace

Tokens::Tokens(SourceFile source) : source_(std::move(source)) {
    next_ = scan();
}

void Tokens::skip_blanks() {
    const std::string_view text = source_.text();
    while (true) {
        offset_ = std::min(text.find_first_not_of(" \t\n\r\f\v", offset_), text.size());
        if (!text.substr(offset_).starts_with("(*")) {
            return;
        }
        const std::size_t end = text.find("*)", offset_ + 2);
        if (end == std::string_view::npos) {
            refuse({.offset = offset_}, "this comment is never closed with *)");
        }
        offset_ = end + 2;
    }
}

Token Tokens::scan() {
    const std::size_t last_end = offset_;
    skip_blanks();
    const std::string_view rest = source_.text().substr(offset_);
    if (rest.empty()) {
        return {.offset = last_end};
    }
    Token token{Token::Kind::symbol, rest.substr(0, rest.find_first_not_of(word_characters)), offset_};
    const char first = rest.front();
    if (rest.starts_with(":=") || rest.starts_with(";;")) {
        token.text = rest.substr(0, 2);
    } else if (punctuation.find(first) != std::string_view::npos) {
        token.text = rest.substr(0, 1);
    } else if (token.text.empty()) {
        const auto* end = std::find_if(rest.begin() + 1, rest.end(), starts_character);
        refuse(token, fmt::format("'{}' has no meaning outside a comment", std::string_view(rest.begin(), end)));
    } else if (std::find(keywords.begin(), keywords.end(), token.text) == keywords.end()) {
        if (first == '_' || first <= '9') {
            refuse(token, fmt::format("'{}' is no name: a name starts with a letter, and tau is _t", token.text));
        }
        token.kind = first >= 'a' ? Token::Kind::name : Token::Kind::definition;
    }
    offset_ += token.text.size();
    return token;
}

Token Tokens::take() {
    return std::exchange(next_, scan());
}

bool Tokens::accept(std::string_view symbol) {
    const bool is_there = at(symbol);
    if (is_there) {
        take();
    }
    return is_there;
}

void Tokens::expect(std::string_view symbol) {
    if (!accept(symbol)) {
        refuse_next(fmt::format("'{}'", symbol),
                    at("+") ? "a sum has exactly two operands and its own parentheses, as in ((P + Q) + R)" : "");
    }
}

Token Tokens::expect(Token::Kind kind, std::string_view wanted) {
    if (!at(kind)) {
        refuse_next(wanted);
    }
    return take();
}

void Tokens::refuse_next(std::string_view wanted, std::string_view advice) const {
    const std::string found = at(Token::Kind::end) ? "the end of the text" : fmt::format("'{}'", next_.text);
    refuse(next_, fmt::format("expected {}, but found {}{}{}", wanted, found, advice.empty() ? "" : "; ", advice));
}

void Tokens::refuse(const Token& token, const std::string& message) const {
    const Place place = source_.place_at(token.offset);
    Diagnostic diagnostic = diagnostic_at(place, message);
    diagnostic.source_line = source_.line(place.line);
    throw InputError(std::vector{std::move(diagnostic)});
}

}  // namespace graft::pi

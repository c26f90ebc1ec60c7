#include "graft/rules/text/cursor.hpp"

#include <algorithm>
#include <array>

namespace graft::text {
namespace {

/// Leaves the item whose error has just been reported.
struct SyntaxError : std::exception {};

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
            return "'" + token.text + "'";
    }
}

}  // namespace

Cursor::Cursor(std::string_view text, const Place& origin, Diagnostics& diagnostics)
    : file_(origin.file), diagnostics_(diagnostics), tokens_(tokenise(text, origin, diagnostics)) {}

const Token& Cursor::peek(std::size_t ahead) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

bool Cursor::at(std::string_view text, std::size_t ahead) const {
    const Token& token = peek(ahead);
    return (token.kind == Token::Kind::symbol || token.kind == Token::Kind::word) && token.text == text;
}

bool Cursor::continues(std::string_view text, std::size_t ahead) const {
    return at(text, ahead) && !peek(ahead).starts_line;
}

bool Cursor::at_name(NameUse use, std::size_t ahead) const {
    const Token& token = peek(ahead);
    return token.kind == Token::Kind::quoted_name || (token.kind == Token::Kind::word && !is_reserved(token.text, use));
}

const Token& Cursor::next() {
    const Token& token = peek();
    position_ = std::min(position_ + 1, tokens_.size() - 1);
    return token;
}

bool Cursor::accept(std::string_view text) {
    const bool found = at(text);
    position_ += found ? 1 : 0;
    return found;
}

void Cursor::expect(std::string_view text) {
    if (!accept(text)) {
        expected("'" + std::string(text) + "'");
    }
}

std::string Cursor::name(std::string_view what, NameUse use) {
    if (!at_name(use)) {
        expected(what, at(Token::Kind::word) ? "; as a name, this word needs backquotes" : "");
    }
    if (peek().text.empty() && use != NameUse::label) {
        fail(place(), "a name cannot be empty");
    }
    return next().text;
}

void Cursor::fail(const Place& place, std::string message) const {
    diagnostics_.error(place, std::move(message));
    throw SyntaxError();
}

void Cursor::expected(std::string_view what, const std::string& hint) const {
    if (at(Token::Kind::invalid)) {
        throw SyntaxError();
    }
    fail(place(), "expected " + std::string(what) + ", found " + description_of(peek()) + hint);
}

bool Cursor::at_declaration() const {
    static constexpr std::array<std::string_view, 19> words{"abstract",  "condition", "control", "error",   "extend",
                                                            "forbidden", "function",  "import",  "initial", "invariant",
                                                            "open",      "override",  "param",   "path",    "pattern",
                                                            "recipe",    "rule",      "start",   "type"};
    const bool is_followed = at_name(NameUse::variable, 1) || at("{", 1);
    return at(Token::Kind::documentation) || (peek().column == 1 && at(Token::Kind::word) && is_followed &&
                                              !peek(1).starts_line && std::ranges::binary_search(words, peek().text));
}

void Cursor::block(const std::function<void()>& item, std::string_view separator) {
    const Nesting nesting(*this);
    const Place opening = place();
    expect("{");
    while (!accept("}")) {
        if (at(Token::Kind::end) || at_declaration()) {
            diagnostics_.error(opening, "this '{' is never closed");
            ++failures_;
            return;
        }
        attempt(item, separator, true);
    }
}

void Cursor::list(const std::function<void()>& item, std::string_view closer) {
    while (!accept(closer)) {
        item();
        if (!at(closer) && !accept(",")) {
            expected("',' or '" + std::string(closer) + "'");
        }
    }
}

void Cursor::top_level(const std::function<void()>& item) {
    while (!at(Token::Kind::end)) {
        attempt(item, ";", false);
    }
}

void Cursor::attempt(const std::function<void()>& item, std::string_view separator, bool in_block) {
    if (accept(";") || accept(separator)) {
        return;
    }
    const std::size_t start = position_;
    try {
        item();
        if (!peek().starts_line && !at(";") && !at(separator) && !(in_block && at("}"))) {
            expected("the end of the line", at("=") ? "; '==' compares and ':=' assigns" : "");
        }
    } catch (const SyntaxError&) {
        ++failures_;
        skip_item(start, separator, in_block);
    }
}

/// Moves past the item that began at `start`, and remembers its names.
void Cursor::skip_item(std::size_t start, std::string_view separator, bool in_block) {
    const std::size_t error = position_;
    int braces = 0;
    for (position_ = start; !at(Token::Kind::end); ++position_) {
        const bool is_between_items = braces <= 0 && (peek().starts_line || at(";") || at(separator));
        const bool is_past_error = position_ > start && position_ >= error;
        if ((is_past_error && (at_declaration() || (is_between_items && !at("{")))) ||
            (in_block && braces == 0 && at("}"))) {
            return;
        }
        braces += static_cast<int>(at("{")) - static_cast<int>(at("}"));
        if (at_name()) {
            lost_names_.push_back(peek().text);
        }
    }
}

void Cursor::check_depth(int depth) const {
    if (depth > nesting_limit) {
        fail(place(), "this is nested more than " + std::to_string(nesting_limit) + " deep");
    }
}

Cursor::Nesting::Nesting(Cursor& cursor) : cursor_(cursor) {
    cursor.check_depth(cursor.depth_ + 1);
    ++cursor.depth_;
}

}  // namespace graft::text

#include "rules/text/cursor.hpp"

#include <algorithm>
#include <array>

namespace graft::text {

bool Cursor::at_name(NameUse use, std::size_t ahead) const {
    const Token& token = peek(ahead);
    return token.kind == Token::Kind::quoted_name || (token.kind == Token::Kind::word && !is_reserved(token.text, use));
}

std::string Cursor::name(std::string_view what, NameUse use) {
    if (!at_name(use)) {
        expected(what, at(Token::Kind::word) ? "; as a name, this word needs backquotes" : "");
    }
    if (peek().text.empty() && use != NameUse::label) {
        throw InputError(place(), "a name cannot be empty");
    }
    return take().text;
}

bool Cursor::at_declaration() const {
    static constexpr std::array<std::string_view, 19> words{"abstract",  "condition", "control", "error",   "extend",
                                                            "forbidden", "function",  "import",  "initial", "invariant",
                                                            "open",      "override",  "param",   "path",    "pattern",
                                                            "recipe",    "rule",      "start",   "type"};
    const bool is_followed = at_name(NameUse::variable, 1) || at("{", 1);
    return at(Token::Kind::documentation) || (place().column == 1 && at(Token::Kind::word) && is_followed &&
                                              !peek(1).starts_line && std::ranges::binary_search(words, peek().text));
}

void Cursor::block(const std::function<void()>& item, std::string_view separator) {
    const Nesting nesting = nest();
    const Place opening = place();
    expect("{");
    while (!accept("}")) {
        if (at_end() || at_declaration()) {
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
    while (!at_end()) {
        attempt(item, ";", false);
    }
}

void Cursor::attempt(const std::function<void()>& item, std::string_view separator, bool in_block) {
    if (accept(";") || accept(separator)) {
        return;
    }
    const std::size_t start = position();
    const bool is_sound = diagnostics_.attempt([&] {
        item();
        if (!peek().starts_line && !at(";") && !at(separator) && !(in_block && at("}"))) {
            expected("the end of the line", at("=") ? "; '==' compares and ':=' assigns" : "");
        }
    });
    if (!is_sound) {
        ++failures_;
        skip_item(start, separator, in_block);
    }
}

/// Moves past the item that began at `start`, and remembers its names.
void Cursor::skip_item(std::size_t start, std::string_view separator, bool in_block) {
    const std::size_t error = position();
    int braces = 0;
    for (move_to(start); !at_end(); move_to(position() + 1)) {
        const bool is_between_items = braces <= 0 && (peek().starts_line || at(";") || at(separator));
        const bool is_past_error = position() > start && position() >= error;
        if ((is_past_error && (at_declaration() || (is_between_items && !at("{")))) ||
            (in_block && braces == 0 && at("}"))) {
            return;
        }
        braces += static_cast<int>(at("{")) - static_cast<int>(at("}"));
        if (at_name()) {
            unparsed_names_.push_back(peek().text);
        }
    }
}

}  // namespace graft::text

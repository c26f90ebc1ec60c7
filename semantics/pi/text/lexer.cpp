#include "semantics/pi/text/lexer.hpp"

#include <fmt/core.h>

#include <array>

#include "base/parsing/scanner.hpp"

namespace graft::pi {

TokenCursor tokens_of(const SourceFile& source) {
    constexpr std::array<std::string_view, 6> fixed_words{"AGENT", "LIST", "TEST", "WITH", "_t", "0"};
    TextScanner in(source.text(), source.place(1, 1));
    while (in.skip_to_token() && (in.tokens().empty() || in.tokens().back().kind != Token::Kind::invalid)) {
        if (in.at("(*")) {
            if (!in.take_comment("*)")) {
                in.add(Token::Kind::invalid, "this comment is never closed with *)");
            }
        } else if (const std::string_view word = in.take_while(is_word_byte); !word.empty()) {
            if (std::ranges::count(fixed_words, word) != 0) {
                in.add(Token::Kind::symbol);
            } else if (word.front() == '_' || is_decimal_digit(word.front())) {
                in.add(Token::Kind::invalid,
                       fmt::format("'{}' is no name: a name starts with a letter, and tau is _t", word));
            } else {
                in.add(Token::Kind::word);
            }
        } else if (in.take_one_of({":=", ";;"}) || in.take_character().find_first_of("()[]<>,.;|+!^=#") == 0) {
            in.add(Token::Kind::symbol);
        } else {
            in.add(Token::Kind::invalid, fmt::format("'{}' has no meaning outside a comment", in.written()));
        }
    }
    return {std::move(in.tokens()), source.place(1, 1)};
}

}  // namespace graft::pi

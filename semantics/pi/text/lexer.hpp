#pragma once

#include "base/parsing/cursor.hpp"
#include "base/source.hpp"

namespace graft::pi {

/// Names and definitions are words. The source must outlive the tokens.
TokenCursor tokens_of(const SourceFile& source);

/// A name starts with a small letter, and a definition with a capital.
inline bool at_name(const TokenCursor& in) {
    return in.at(Token::Kind::word) && in.peek().text.front() >= 'a';
}
inline bool at_definition(const TokenCursor& in) {
    return in.at(Token::Kind::word) && !at_name(in);
}

/// Expects a symbol that ends a process.
inline void expect_closer(TokenCursor& in, std::string_view symbol) {
    in.expect(symbol,
              in.at("+") ? "; a sum has exactly two operands and its own parentheses, as in ((P + Q) + R)" : "");
}

}  // namespace graft::pi

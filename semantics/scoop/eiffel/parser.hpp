#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/cursor.hpp"
#include "base/source.hpp"
#include "semantics/scoop/eiffel/syntax.hpp"

/// A recursive-descent parser. It throws `InputError` at a file's first error.
namespace graft::eiffel {

/// Words are in lower case, integers and characters in decimal, and strings without quotes and escapes. Only the
/// library's names may start with `_`, so that they never clash with a program's. The source must outlive the tokens.
std::vector<Token> tokenise(const SourceFile& source, bool is_library);

/// The first byte, in UTF-8, of the symbols from U+2000 to U+2FFF.
inline constexpr char mathematical_lead_byte = '\xE2';

/// A parser's position in one file.
class Tokens : public TokenCursor {
public:
    Tokens(const SourceFile& source, bool is_library) : Tokens(tokenise(source, is_library), source, is_library) {}
    Tokens(std::vector<Token> tokens, const SourceFile& source, bool is_library)
        : TokenCursor(std::move(tokens), source.place(1, 1)), is_library_(is_library) {}

    [[nodiscard]] bool is_library() const { return is_library_; }
    [[nodiscard]] bool at_name() const { return at(Token::Kind::word); }

    Name name(std::string_view what) {
        const Token& word = expect(Token::Kind::word, what);
        return {word.text, word.place};
    }
    void skip_semicolons() {
        while (accept(";")) {
        }
    }

    /// The routines that inline agents, once strings and attribute bodies add to the class that is being read.
    std::vector<FeatureText>& hidden_features() { return hidden_features_; }

private:
    std::vector<FeatureText> hidden_features_;
    bool is_library_;
};

std::vector<ClassText> parse_classes(Tokens tokens);

/// The signature and body after `agent`. They become a feature of the class, whose name this returns.
std::string parse_inline_agent(Tokens& tokens);
/// Likewise for the string after `once`.
std::string parse_once_string(Tokens& tokens);
/// What follows `across`, up to the cursor's name.
Loop parse_iteration(Tokens& tokens);
/// `x: structure ¦`, after `∀`, `∃` or `⟳`.
Loop parse_symbolic_iteration(Tokens& tokens);
/// Settles what the cursor's name stands for, from its uses since the position `begin`.
void settle_cursor(const Tokens& tokens, std::size_t begin, Loop& loop);

TypeText parse_type(Tokens& tokens);
bool at_term(const Tokens& tokens);
Term parse_term(Tokens& tokens);
/// A term without operators: what an instruction starts with.
Term parse_chain(Tokens& tokens);
/// `{T}` after `create`, if it is there.
Term parse_creation_type(Tokens& tokens);
/// `.make (arguments)`, if it is there.
void parse_creation_call(Tokens& tokens, Term& creation);
Assertion parse_assertion(Tokens& tokens);
Compound parse_compound(Tokens& tokens);

}  // namespace graft::eiffel

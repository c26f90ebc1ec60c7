#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/cursor.hpp"
#include "base/source.hpp"
#include "semantics/scoop/eiffel/spelling.hpp"
#include "semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

/// Words are in lower case, integers and characters in decimal, and strings without quotes and escapes. Only the
/// library's names may start with `_`, so that they never clash with a program's. The source must outlive the tokens.
std::vector<Token> tokenise(const SourceFile& source, bool is_library);

/// A parser's position in one file.
class Tokens : public TokenCursor {
public:
    Tokens(const SourceFile& source, bool is_library)
        : TokenCursor(tokenise(source, is_library), source.place(1, 1)), is_library_(is_library) {}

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
    void refuse_if(std::string_view text, std::string_view construct) const {
        if (at(text)) {
            refuse(place(), std::string(construct));
        }
    }

    /// The routines of the inline agents in the class that is being read.
    std::vector<FeatureText>& inline_agents() { return inline_agents_; }

private:
    std::vector<FeatureText> inline_agents_;
    bool is_library_;
};

}  // namespace graft::eiffel

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graft/rules/source.hpp"
#include "graft/semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

/// How deep instructions, types and expressions may nest.
inline constexpr int max_nesting = 256;

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// How the character with a code below 256 stands in the text of a string. Control characters that a file could not
/// hold stand as their pictures.
std::string glyph(unsigned code);

/// Refuses a construct that is Eiffel but outside the subset.
[[noreturn]] void refuse(const Place& place, const std::string& construct);

struct Token {
    enum class Kind : std::uint8_t { name, keyword, symbol, integer, character, string, real, end_of_file };

    Kind kind = Kind::end_of_file;
    std::string text;      ///< In lower case; a string keeps its quotes.
    std::string contents;  ///< Of a string.
    std::int64_t number = 0;
    int line = 0;
    int column = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Only the library's names may start with `_`, so that they never clash with a program's.
std::vector<Token> tokenise(const SourceFile& source, bool is_library);

/// A parser's position in one file.
class Tokens {
public:
    Tokens(const SourceFile& source, bool is_library)
        : source_(source), tokens_(tokenise(source, is_library)), is_library_(is_library) {}

    [[nodiscard]] bool is_library() const { return is_library_; }
    [[nodiscard]] std::size_t position() const { return next_; }
    [[nodiscard]] const Token& token(std::size_t position) const;
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return token(next_ + ahead); }
    [[nodiscard]] Place place() const { return source_.place(peek().line, peek().column); }
    /// Whether that keyword or symbol comes next.
    [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
    [[nodiscard]] bool at_name() const { return peek().kind == Token::Kind::name; }
    /// The source from a position up to here, on one line and without comments.
    [[nodiscard]] std::string text_since(std::size_t position) const;

    const Token& take() { return token(next_++); }
    bool accept(std::string_view text);
    void expect(std::string_view text);
    Name name(const std::string& what);
    void skip_semicolons();
    void refuse_if(std::string_view text, const std::string& construct) const;
    [[noreturn]] void expected(const std::string& what) const;

    /// The routines of the inline agents in the class that is being read.
    std::vector<FeatureText>& inline_agents() { return inline_agents_; }

    /// Counts one level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Tokens& tokens);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --tokens_.depth_; }

    private:
        Tokens& tokens_;
    };

private:
    SourceFile source_;
    std::vector<Token> tokens_;
    std::vector<FeatureText> inline_agents_;
    bool is_library_;
    std::size_t next_ = 0;
    int depth_ = 0;
};

}  // namespace graft::eiffel

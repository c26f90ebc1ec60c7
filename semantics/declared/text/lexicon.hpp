#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rules/model/concrete_syntax.hpp"

namespace re2 {
class RE2;
}

namespace graft::declared {

using TerminalId = std::uint32_t;

/// A language's terminals and comments. There is no scanner: the parser asks for the terminals that it expects.
class Lexicon {
public:
    // The terminals that every language has.
    static constexpr TerminalId end = 0;
    static constexpr TerminalId name = 1;
    static constexpr TerminalId integer = 2;
    static constexpr TerminalId real = 3;
    static constexpr TerminalId quoted_string = 4;
    static constexpr std::size_t no_match = ~std::size_t{0};

    explicit Lexicon(const ConcreteSyntax& syntax);

    /// A literal that is a word is reserved: no other terminal matches it.
    TerminalId add_literal(const std::string& text);
    /// Throws `InputError` if the pattern is no regular expression, or matches the empty text.
    void add_token(const TokenDefinition& token);
    /// Lets a line end stand for a literal. Throws `InputError` if there is no such literal.
    void allow_newline_for(const std::string& text, const Place& place);
    [[nodiscard]] bool allows_newline(TerminalId id) const { return terminals_[id].allows_newline; }
    /// A declared token, or one of `NAME`, `INT`, `REAL` and `STRING`.
    [[nodiscard]] std::optional<TerminalId> find_token(std::string_view token) const;
    [[nodiscard]] std::vector<std::string> token_names() const;

    [[nodiscard]] std::size_t size() const { return terminals_.size(); }
    /// For messages: `'while'`, `a name`.
    [[nodiscard]] const std::string& description(TerminalId id) const { return terminals_[id].description; }

    /// The length of the blanks and comments that `text` starts with. It stops before a comment that is never closed.
    [[nodiscard]] std::size_t layout_length(std::string_view text) const;
    [[nodiscard]] bool starts_comment(std::string_view text) const;
    /// The length of the terminal that `text` starts with, or `no_match`.
    [[nodiscard]] std::size_t match(TerminalId id, std::string_view text) const;
    /// The bytes of the letters, digits and `_` that `text` starts with.
    [[nodiscard]] std::size_t word_length(std::string_view text) const;

    /// What a matched terminal stands for,
    [[nodiscard]] std::string value_of(TerminalId id, std::string_view written) const;
    /// and the reverse.
    [[nodiscard]] std::string spelling_of(TerminalId id, const std::string& value) const;

private:
    struct Terminal {
        std::string description;
        std::string token;  ///< Its name, if it is a token.
        std::string literal;
        std::shared_ptr<const re2::RE2> pattern;
        bool is_caseless = false;
        std::string format = "{}";
        bool allows_newline = false;
    };

    [[nodiscard]] std::size_t unchecked_match(TerminalId id, std::string_view text) const;
    [[nodiscard]] std::string folded(std::string_view word) const;

    std::vector<Terminal> terminals_;
    std::vector<std::pair<std::string, std::string>> comments_;
    std::set<std::string, std::less<>> reserved_;
    std::vector<std::string> symbols_;  ///< The literals that are one character beyond ASCII, such as a lambda.
    bool is_caseless_;
};

}  // namespace graft::declared

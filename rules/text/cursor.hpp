#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "graft/rules/text/lexer.hpp"
#include "graft/rules/text/syntax.hpp"

namespace graft::text {

/// A parser's position in the tokens, and its way back to firm ground after an error.
class Cursor {
public:
    Cursor(std::string_view text, const Place& origin, Diagnostics& diagnostics);

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    [[nodiscard]] Place place() const { return {file_, peek().line, peek().column}; }
    [[nodiscard]] Diagnostics& diagnostics() const { return diagnostics_; }
    /// Whether the token is this symbol or word.
    [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
    [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }
    /// Like `at`, on the line so far.
    [[nodiscard]] bool continues(std::string_view text, std::size_t ahead = 0) const;
    [[nodiscard]] bool at_name(NameUse use = NameUse::label, std::size_t ahead = 0) const;

    const Token& next();
    bool accept(std::string_view text);
    bool accept_on_line(std::string_view text) { return continues(text) && accept(text); }
    void expect(std::string_view text);
    /// `what` names it in a message.
    std::string name(std::string_view what, NameUse use = NameUse::label);

    [[noreturn]] void fail(const Place& place, std::string message) const;
    [[noreturn]] void expected(std::string_view what, const std::string& hint = {}) const;

    /// `{ item; item ... }`, going on after an item with an error. `separator` may stand for a line end too.
    void block(const std::function<void()>& item, std::string_view separator = ";");
    /// `item, item ... closer`
    void list(const std::function<void()>& item, std::string_view closer);
    /// Items up to the end of the text.
    void top_level(const std::function<void()>& item);

    /// How many items have had an error so far.
    [[nodiscard]] std::size_t failures() const { return failures_; }
    [[nodiscard]] const std::vector<std::string>& lost_names() const { return lost_names_; }

    /// Counts one level of the parser's recursion while it lives.
    class Nesting {
    public:
        explicit Nesting(Cursor& cursor);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --cursor_.depth_; }

    private:
        Cursor& cursor_;
    };
    void check_depth(int depth) const;

private:
    [[nodiscard]] bool at_declaration() const;
    void attempt(const std::function<void()>& item, std::string_view separator, bool in_block);
    void skip_item(std::size_t start, std::string_view separator, bool in_block);

    std::shared_ptr<const std::string> file_;
    Diagnostics& diagnostics_;
    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    std::size_t failures_ = 0;
    int depth_ = 0;
    std::vector<std::string> lost_names_;
};

}  // namespace graft::text

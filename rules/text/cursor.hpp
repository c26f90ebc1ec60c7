#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/cursor.hpp"
#include "rules/text/lexer.hpp"
#include "rules/text/syntax.hpp"

namespace graft::text {

/// A cursor that knows this language's lines and names, and where to resume parsing after an error.
class Cursor : public TokenCursor {
public:
    Cursor(std::string_view text, const Place& origin, Diagnostics& diagnostics)
        : TokenCursor(tokenise(text, origin, diagnostics), origin), diagnostics_(diagnostics) {}

    [[nodiscard]] Diagnostics& diagnostics() const { return diagnostics_; }
    /// Like `at`, on the line so far.
    [[nodiscard]] bool continues(std::string_view text, std::size_t ahead = 0) const {
        return !peek(ahead).starts_line && at(text, ahead);
    }
    [[nodiscard]] bool at_name(NameUse use = NameUse::label, std::size_t ahead = 0) const;

    bool accept_on_line(std::string_view text) { return continues(text) && accept(text); }
    /// `what` names it in a message.
    std::string name(std::string_view what, NameUse use = NameUse::label);

    /// `{ item; item ... }`, going on after an item with an error. `separator` may stand for a line end too.
    void block(const std::function<void()>& item, std::string_view separator = ";");
    /// `item, item ... closer`
    void list(const std::function<void()>& item, std::string_view closer);
    /// Items up to the end of the text.
    void top_level(const std::function<void()>& item);

    /// How many items have had an error so far.
    [[nodiscard]] std::size_t failures() const { return failures_; }
    [[nodiscard]] const std::vector<std::string>& unparsed_names() const { return unparsed_names_; }

private:
    [[nodiscard]] bool at_declaration() const;
    void attempt(const std::function<void()>& item, std::string_view separator, bool in_block);
    void skip_item(std::size_t start, std::string_view separator, bool in_block);

    Diagnostics& diagnostics_;
    std::size_t failures_ = 0;
    std::vector<std::string> unparsed_names_;
};

}  // namespace graft::text

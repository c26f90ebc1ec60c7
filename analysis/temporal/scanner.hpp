#pragma once

#include <optional>
#include <string_view>

#include "analysis/temporal/parser.hpp"

namespace graft::temporal {

/// Reads the words, symbols and atoms of a formula. It finds where an atom ends without understanding it.
class Scanner {
public:
    Scanner(const SourceFile& source, Syntax syntax) : source_(source), text_(source.text()), syntax_(syntax) {
        move_to(0);
    }

    [[nodiscard]] bool at_end() const { return position_ == text_.size(); }
    [[nodiscard]] Place place() const { return source_.place_at(position_); }
    [[noreturn]] void fail(const std::string& message) const { throw InputError(place(), message); }
    [[noreturn]] void expected(std::string_view what) const;

    [[nodiscard]] bool at_symbol(std::string_view symbol) const { return text_.substr(position_).starts_with(symbol); }
    void skip(std::size_t characters) { move_to(position_ + characters); }
    bool take_symbol(std::string_view symbol);
    /// The name that comes next. Empty if there is none, or if it goes on as an atom does, as in `X > 1` or `A@idle`.
    [[nodiscard]] std::string_view word() const;
    /// Whether an operand follows that word.
    [[nodiscard]] bool word_has_operand() const;
    void skip_word() { move_to(word_end(position_)); }
    /// Empty where there is none, and at a bracket around a whole formula.
    std::optional<Formula> take_atom();

private:
    [[nodiscard]] char at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
    [[nodiscard]] std::size_t after_blanks(std::size_t position) const;
    void move_to(std::size_t position) { position_ = after_blanks(position); }

    // Each gives the end of what starts at the position, or the position itself if there is no such thing.
    [[nodiscard]] std::size_t word_end(std::size_t position) const;
    [[nodiscard]] std::size_t group_end(std::size_t position) const;
    [[nodiscard]] std::size_t quotation_end(std::size_t position) const;
    [[nodiscard]] std::size_t selector_end(std::size_t position) const;
    [[nodiscard]] std::size_t term_end(std::size_t position) const;
    [[nodiscard]] std::size_t arithmetic_end(std::size_t position) const;
    [[nodiscard]] bool is_before_arithmetic(std::size_t position) const;

    const SourceFile& source_;
    std::string_view text_;
    Syntax syntax_;
    std::size_t position_ = 0;
};

}  // namespace graft::temporal

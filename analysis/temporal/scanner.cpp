#include "analysis/temporal/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace graft::temporal {
namespace {

constexpr std::string_view opening_brackets = "([{";
constexpr std::string_view closing_brackets = ")]}";

bool is_one_of(char character, std::string_view characters) {
    return characters.find(character) != std::string_view::npos;
}

bool is_letter(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return byte >= 0x80 || std::isalnum(byte) != 0 || is_one_of(character, "_$#");
}

}  // namespace

void Scanner::expected(std::string_view what) const {
    const std::string_view next = text_.substr(position_, std::max(word_end(position_), position_ + 1) - position_);
    fail(at_end() ? fmt::format("expected {}, but the formula ends here", what)
                  : fmt::format("expected {}, not '{}'", what, next));
}

std::size_t Scanner::after_blanks(std::size_t position) const {
    return std::min(text_.find_first_not_of(" \t\n", position), text_.size());
}

bool Scanner::take_symbol(std::string_view symbol) {
    const bool found = at_symbol(symbol);
    skip(found ? symbol.size() : 0);
    return found;
}

std::size_t Scanner::word_end(std::size_t position) const {
    const auto goes_on = [&](std::size_t end) {
        return at(end) == '\'' || (syntax_ == Syntax::groove && at(end) == '-' && at(end + 1) != '>');
    };
    std::size_t end = position;
    while (is_letter(at(end)) || (end != position && goes_on(end))) {
        ++end;
    }
    return end;
}

std::size_t Scanner::quotation_end(std::size_t position) const {
    if (!is_one_of(at(position), "\"'`")) {
        return position;
    }
    for (std::size_t end = position + 1; end < text_.size(); end += at(end) == '\\' ? 2 : 1) {
        if (at(end) == at(position)) {
            return end + 1;
        }
    }
    throw InputError(source_.place_at(position), "this quotation never ends");
}

std::size_t Scanner::group_end(std::size_t position) const {
    std::size_t end = position;
    for (std::size_t depth = 0; depth != 0 || (end == position && is_one_of(at(end), opening_brackets));) {
        if (end >= text_.size()) {
            throw InputError(source_.place_at(position), fmt::format("this '{}' is never closed", at(position)));
        }
        depth += is_one_of(at(end), opening_brackets) ? 1 : 0;
        depth -= is_one_of(at(end), closing_brackets) ? 1 : 0;
        end = std::max({end + 1, word_end(end), quotation_end(end)});
    }
    return end;
}

/// `.field`, `@label`, `:variable`, or the poll of a channel.
std::size_t Scanner::selector_end(std::size_t position) const {
    if (is_one_of(at(position), ".@:") && is_letter(at(position + 1))) {
        return word_end(position + 1);
    }
    const std::size_t bracket = text_.find_first_not_of('?', position);
    return bracket != position && at(bracket) == '[' ? group_end(bracket) : position;
}

std::size_t Scanner::term_end(std::size_t position) const {
    std::size_t start = position;
    while (syntax_ == Syntax::graft && is_one_of(at(start), "-~") && at(start + 1) != '>') {
        ++start;
    }
    std::size_t end = at(start) == '(' ? group_end(start) : std::max(word_end(start), quotation_end(start));
    if (end == start) {
        return position;
    }
    for (std::size_t before = start; before != end && at(start) != '(';) {
        before = end;
        end = is_one_of(at(end), "([") ? group_end(end) : selector_end(end);
    }
    return end;
}

std::size_t Scanner::arithmetic_end(std::size_t position) const {
    const std::string_view rest = text_.substr(position);
    if (syntax_ == Syntax::groove || rest.starts_with("->") || rest.starts_with("<->") || rest.starts_with("<>")) {
        return position;
    }
    for (const std::string_view symbol : {"==", "!=", "<=", ">=", "<<", ">>"}) {
        if (rest.starts_with(symbol)) {
            return position + 2;
        }
    }
    return position + (is_one_of(at(position), "=<>+-*/%") ? 1 : 0);
}

bool Scanner::is_before_arithmetic(std::size_t position) const {
    const std::size_t next = after_blanks(position);
    return arithmetic_end(next) != next;
}

std::string_view Scanner::word() const {
    const std::size_t end = word_end(position_);
    const std::size_t after_index = at(end) == '[' && at(end + 1) != ']' ? group_end(end) : end;
    if (selector_end(after_index) != after_index || is_before_arithmetic(after_index)) {
        return {};
    }
    return text_.substr(position_, end - position_);
}

bool Scanner::word_has_operand() const {
    const std::size_t next = after_blanks(word_end(position_));
    return is_letter(at(next)) || is_one_of(at(next), "([{\"'`!~") || text_.substr(next).starts_with("<>");
}

std::optional<Formula> Scanner::take_atom() {
    const std::size_t start = position_;
    std::size_t end = at(start) == '{' ? group_end(start) : term_end(start);
    const bool is_alone = at(start) == '{' || !is_before_arithmetic(end);
    if (end == start || (is_alone && at(start) == '(')) {
        return {};
    }
    if (is_alone && (at(start) == '{' || quotation_end(start) == end)) {
        const std::size_t first = at(start) == '{' ? after_blanks(start + 1) : start + 1;
        const std::size_t last = at(start) == '{' ? text_.find_last_not_of(" \t\n", end - 2) + 1 : end - 1;
        if (first >= last) {
            fail("this atom is empty");
        }
        std::string text;
        for (std::size_t next = first; next < last; ++next) {
            text += at(at(start) != '{' && at(next) == '\\' ? ++next : next);
        }
        move_to(end);
        return Formula::of_atom(std::move(text), source_.place_at(first));
    }
    while (is_before_arithmetic(end)) {
        move_to(arithmetic_end(after_blanks(end)));
        end = term_end(position_);
        if (end == position_) {
            expected("a value");
        }
    }
    move_to(end);
    return Formula::of_atom(std::string(text_.substr(start, end - start)), source_.place_at(start));
}

}  // namespace graft::temporal

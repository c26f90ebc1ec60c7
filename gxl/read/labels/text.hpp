#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/parsing/scanner.hpp"

namespace graft::groove {

/// Every byte of a character beyond ASCII counts as a letter.
inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

inline bool is_word_char(char c) {
    return is_letter(c) || is_decimal_digit(c) || c == '_' || c == '$';
}

/// As in Java.
bool is_identifier(std::string_view text);
/// An identifier that may have hyphens inside, as the names of types, flags and rules may.
bool is_hyphenated_name(std::string_view text);

std::string_view trimmed(std::string_view text);
/// The parts between the separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\r\n");

template <typename Number>
std::optional<Number> to_number(std::string_view text) {
    Number number{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

/// Reads a text from left to right. Blanks between tokens are skipped. Failures throw `Malformed`.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    /// What is left, from the next token on.
    std::string_view rest();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    void expect_end();
    std::string_view take(std::size_t length);
    void skip(std::size_t length) { take(length); }
    /// A label has no places; whoever catches `Malformed` knows which label it is.
    static Place place() { return {}; }
    /// The longest run of word characters and of those in `also`; it may be empty.
    std::string_view word(std::string_view also = {});
    /// The content of the quotation that starts here. Only its own quote is escaped, with a backslash.
    std::string quoted();
    [[noreturn]] void fail(std::string_view expected);

private:
    std::string_view rest_;
};

}  // namespace graft::groove

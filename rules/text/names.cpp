#include "rules/text/names.hpp"

#include <algorithm>
#include <array>

#include "base/parsing/scanner.hpp"
#include "rules/value.hpp"

namespace graft::text {
namespace {

/// Beyond ASCII everything is a letter, but for the blocks of spaces, quotes, dashes, arrows and operators, which
/// come with text that is pasted from a paper.
bool continues_word(char byte) {
    return is_word_byte(byte) || byte == '\'' ||
           (static_cast<unsigned char>(byte) >= 0x80U && byte != '\xC2' && byte != '\xE2');
}

}  // namespace

std::size_t word_length(std::string_view text) {
    if (text.empty() || is_decimal_digit(text.front()) || text.front() == '\'') {
        return 0;
    }
    return static_cast<std::size_t>(std::ranges::find_if_not(text, continues_word) - text.begin());
}

bool is_reserved(std::string_view word, NameUse use) {
    static constexpr std::array<std::string_view, 17> variables{
        "and", "collect", "either", "else", "exists",   "false", "forall", "if",  "is",
        "let", "merge",   "none",   "not",  "optional", "or",    "then",   "true"};
    static constexpr std::array<std::string_view, 7> types{"bool", "exact", "flag", "int", "node", "real", "string"};
    static constexpr std::array<std::string_view, 17> actions{"any",  "atomic", "do",       "else",  "halt",   "if",
                                                              "loop", "merged", "or",       "out",   "repeat", "skip",
                                                              "then", "try",    "unmerged", "until", "while"};
    return word == "_" || (use == NameUse::variable && std::ranges::binary_search(variables, word)) ||
           (use == NameUse::type && std::ranges::binary_search(types, word)) ||
           (use == NameUse::action && std::ranges::binary_search(actions, word));
}

std::string spell(std::string_view name, NameUse use) {
    const bool is_word = !name.empty() && word_length(name) == name.size();
    return is_word && !is_reserved(name, use) ? std::string(name) : quoted_text(name, '`');
}

}  // namespace graft::text

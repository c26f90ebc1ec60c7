#include <algorithm>
#include <array>

#include "base/parsing/scanner.hpp"
#include "gxl/read/control/control_parser.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

// clang-format off
constexpr std::array<std::string_view, 26> control_keywords{
    "alap", "any", "bool", "choice", "do", "else", "false", "function", "halt", "if", "import", "int", "node", "or",
    "other", "out", "package", "priority", "real", "recipe", "string", "true", "try", "until", "user", "while"};
// clang-format on

void require_closed(const TextScanner& in, bool is_closed, const std::string& what) {
    if (!is_closed) {
        throw InputError(in.token_place(), what + " is not closed");
    }
}

void scan_control_token(TextScanner& in) {
    if (in.at("//")) {
        in.take_line();
    } else if (in.at("/*")) {
        require_closed(in, in.take_comment("*/"), "the comment");
    } else if (is_letter(in.peek())) {
        const std::string_view word = in.take_while([](char c) { return is_word_char(c) || c == '-'; });
        in.add(std::ranges::binary_search(control_keywords, word) ? Token::Kind::keyword : Token::Kind::word);
    } else if (in.at("`")) {
        require_closed(in, in.take_comment("`"), "the back quote");
        in.add(Token::Kind::quoted_name, std::string(in.written().substr(1, in.written().size() - 2)));
    } else if (in.take_one_of({"\""})) {
        while (!in.rest().empty() && !in.at("\"") && !in.at("\n")) {
            in.take(in.at("\\") ? 2 : 1);
        }
        require_closed(in, in.take_one_of({"\""}), "the string");
        in.add(Token::Kind::string);
    } else if (!in.take_while(is_decimal_digit).empty()) {
        in.add(Token::Kind::integer);
    } else {
        in.take(in.at(":=") ? 2 : 1);
        in.add(Token::Kind::symbol);
    }
}

}  // namespace

std::vector<Token> control_tokens(const SourceFile& file) {
    TextScanner in(file.text(), file.place(1, 1));
    while (in.skip_to_token()) {
        scan_control_token(in);
    }
    return std::move(in.tokens());
}

}  // namespace graft::groove

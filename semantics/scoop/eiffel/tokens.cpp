#include "graft/semantics/scoop/eiffel/tokens.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>

namespace graft::eiffel {

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return result;
}

std::string upper_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return result;
}

std::string glyph(unsigned code) {
    const bool is_control = code < ' ' && code != '\t' && code != '\n';
    return boost::locale::conv::utf_to_utf<char>(std::u32string(1, is_control ? U'\u2400' + code : code));
}

void refuse(const Place& place, const std::string& construct) {
    throw InputError(place, "unsupported Eiffel construct: " + construct);
}

const Token& Tokens::token(std::size_t position) const {
    return tokens_[std::min(position, tokens_.size() - 1)];
}

bool Tokens::at(std::string_view text, std::size_t ahead) const {
    const Token& next = peek(ahead);
    return (next.kind == Token::Kind::keyword || next.kind == Token::Kind::symbol) && next.text == text;
}

std::string Tokens::text_since(std::size_t position) const {
    std::string text;
    for (std::size_t k = position; k < next_; ++k) {
        if (k > position && token(k).begin > token(k - 1).end) {
            text += ' ';
        }
        text += source_.text().substr(token(k).begin, token(k).end - token(k).begin);
    }
    std::ranges::replace(text, '\n', ' ');
    return text;
}

bool Tokens::accept(std::string_view text) {
    const bool found = at(text);
    next_ += found ? 1 : 0;
    return found;
}

void Tokens::expect(std::string_view text) {
    if (!accept(text)) {
        expected("'" + std::string(text) + "'");
    }
}

Name Tokens::name(const std::string& what) {
    if (!at_name()) {
        expected(what);
    }
    Place here = place();
    return {take().text, std::move(here)};
}

void Tokens::skip_semicolons() {
    while (accept(";")) {
    }
}

void Tokens::refuse_if(std::string_view text, const std::string& construct) const {
    if (at(text)) {
        refuse(place(), construct);
    }
}

void Tokens::expected(const std::string& what) const {
    const Token& next = peek();
    const std::string found = next.kind == Token::Kind::end_of_file ? "the end of the file"
                              : next.kind == Token::Kind::string
                                  ? "a string"
                                  : "'" + std::string(source_.text().substr(next.begin, next.end - next.begin)) + "'";
    throw InputError(place(), "expected " + what + ", found " + found);
}

Tokens::Nested::Nested(Tokens& tokens) : tokens_(tokens) {
    if (++tokens_.depth_ > max_nesting) {
        throw InputError(tokens_.place(), "this nests more than " + std::to_string(max_nesting) + " deep");
    }
}

}  // namespace graft::eiffel

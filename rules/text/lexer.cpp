#include "rules/text/lexer.hpp"

#include <optional>
#include <utility>

#include "base/parsing/scanner.hpp"

namespace graft::text {
namespace {

class Lexer {
public:
    Lexer(std::string_view text, const Place& origin, Diagnostics& diagnostics)
        : in_(text, origin), diagnostics_(diagnostics) {}

    std::vector<Token> run() && {
        while (in_.skip_to_token()) {
            if (in_.peek() != '/' || !skip_comment()) {
                add_documentation();
                const bool is_bracketed = !brackets_.empty() && brackets_.back() != '{';
                read_token().starts_line &= !is_bracketed;
            }
        }
        return std::move(in_.tokens());
    }

private:
    bool skip_comment() {
        if (brackets_.empty() && in_.is_on_new_line() && in_.take_one_of({"/// ", "///"})) {
            documentation_ += std::string(in_.take_line()) + '\n';
        } else if (in_.at("//")) {
            in_.take_line();
        } else if (in_.at("/*") && !in_.take_comment("*/")) {
            diagnostics_.error(in_.token_place(), "this comment has no closing '*/'");
        }
        return !in_.written().empty();
    }

    void add_documentation() {
        if (!documentation_.empty() && word_length(in_.rest()) > 0) {
            documentation_.pop_back();
            in_.tokens().push_back({Token::Kind::documentation, true, true, documentation_, {}, in_.place()});
        }
        documentation_.clear();
    }

    Token& read_token() {
        if (!in_.take(word_length(in_.rest())).empty()) {
            return in_.add(Token::Kind::word);
        }
        if (is_decimal_digit(in_.peek())) {
            return read_number();
        }
        return in_.peek() == '"' || in_.peek() == '`' ? read_quoted() : read_symbol();
    }

    Token& invalid(const std::string& message) {
        diagnostics_.error(in_.token_place(), message);
        return in_.add(Token::Kind::invalid, message);
    }

    /// Takes that many bytes and the digits after them, if there are any.
    void take_digits_after(std::size_t bytes) {
        if (is_decimal_digit(in_.peek(bytes))) {
            in_.take(bytes);
            in_.take_while(is_decimal_digit);
        }
    }

    Token& read_number() {
        const std::string_view whole = in_.take_while(is_decimal_digit);
        take_digits_after(in_.peek() == '.' ? 1 : 0);
        if (in_.peek() == 'e' || in_.peek() == 'E') {
            take_digits_after(in_.peek(1) == '+' || in_.peek(1) == '-' ? 2 : 1);
        }
        return in_.add(in_.written() == whole ? Token::Kind::integer : Token::Kind::real);
    }

    Token& read_quoted() {
        const std::string_view quote = in_.take();
        std::string text;
        while (!in_.take_one_of({quote})) {
            if (in_.rest().empty() || in_.peek() == '\n') {
                return invalid("the closing " + std::string(quote) + " is missing on this line");
            }
            text += in_.peek() == '\\' ? read_escape() : in_.take().front();
        }
        return in_.add(quote == "`" ? Token::Kind::quoted_name : Token::Kind::string, std::move(text));
    }

    char read_escape() {
        constexpr std::string_view escapes = "\\\"`nrt";
        constexpr std::string_view meanings = "\\\"`\n\r\t";
        const std::size_t which = escapes.find(in_.peek(1));
        if (which == std::string_view::npos) {
            diagnostics_.error(in_.place(), "unknown escape; write a backslash as \\\\");
            return in_.take().front();
        }
        in_.take(2);
        return meanings[which];
    }

    Token& read_symbol() {
        constexpr std::string_view singles = "{}()[]<>+-*/%&|^~!?.,:;=$@";
        if (!in_.take_one_of({"->", ":=", "==", "!=", "<=", ">=", "<<", ">>", ".."})) {
            const std::string character(in_.take_character());
            if (singles.find(character) == std::string_view::npos) {
                return invalid("unexpected character '" + character + "'" +
                               (character == "#" ? "; a comment starts with //" : ""));
            }
            track_bracket(character.front());
        }
        mark_arrow(in_.written());
        return in_.add(Token::Kind::symbol);
    }

    /// A path has no `-` in it, so the last one before a `->` is that arrow's tail.
    void mark_arrow(std::string_view symbol) {
        if (symbol == "-") {
            last_dash_ = in_.tokens().size();
        } else if (symbol == "->" && last_dash_) {
            in_.tokens()[*last_dash_].kind = Token::Kind::arrow_tail;
            last_dash_.reset();
        } else if (symbol == "{" || symbol == "}" || symbol == ";") {
            last_dash_.reset();
        }
    }

    void track_bracket(char symbol) {
        if (symbol == '{' || symbol == '(' || symbol == '[') {
            brackets_ += symbol;
        } else if (symbol == '}') {
            const std::size_t opening = brackets_.rfind('{');
            brackets_.resize(opening == std::string::npos ? 0 : opening);
        } else if ((symbol == ')' || symbol == ']') && !brackets_.empty() && brackets_.back() != '{') {
            brackets_.pop_back();
        }
    }

    TextScanner in_;
    Diagnostics& diagnostics_;
    std::string brackets_;
    std::string documentation_;
    std::optional<std::size_t> last_dash_;
};

}  // namespace

std::vector<Token> tokenise(std::string_view text, const Place& origin, Diagnostics& diagnostics) {
    return Lexer(text, origin, diagnostics).run();
}

}  // namespace graft::text

#include "graft/rules/text/lexer.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "graft/rules/value.hpp"

namespace graft::text {
namespace {

bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/// Beyond ASCII everything is a letter, but for the blocks of spaces, quotes, dashes, arrows and operators, which
/// come with text that is pasted from a paper.
bool starts_with_letter(std::string_view text) {
    const char byte = text.empty() ? ' ' : text.front();
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           (static_cast<unsigned char>(byte) >= 0x80U && byte != '\xC2' && byte != '\xE2');
}

std::size_t word_length(std::string_view text) {
    if (!starts_with_letter(text)) {
        return 0;
    }
    std::size_t length = 1;
    while (length < text.size() &&
           (starts_with_letter(text.substr(length)) || is_digit(text[length]) || text[length] == '\'')) {
        ++length;
    }
    return length;
}

class Lexer {
public:
    Lexer(std::string_view text, const Place& origin, Diagnostics& diagnostics)
        : rest_(text), here_(origin), diagnostics_(diagnostics) {}

    std::vector<Token> run() && {
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            begin_token();
            read_token(tokens_.back());
        }
        new_line_ = true;
        brackets_.clear();
        begin_token();
        return std::move(tokens_);
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        for (const char byte : taken) {
            if (byte == '\n') {
                ++here_.line;
                here_.column = 1;
                new_line_ = true;
            } else if (starts_character(byte)) {
                ++here_.column;
            }
        }
        return taken;
    }

    void skip_blanks() {
        constexpr std::string_view no_break_space = "\xC2\xA0";
        while (!rest_.empty()) {
            if (rest_.starts_with("///") && brackets_.empty() && new_line_) {
                take(rest_.starts_with("/// ") ? 4 : 3);
                documentation_ += std::string(take(rest_.find('\n'))) + '\n';
            } else if (rest_.starts_with("//")) {
                take(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                skip_block_comment();
            } else if (rest_.starts_with(no_break_space)) {
                take(no_break_space.size());
            } else if (std::string_view(" \t\n\f").find(rest_.front()) != std::string_view::npos) {
                take(1);
            } else {
                return;
            }
        }
    }

    void skip_block_comment() {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) {
            diagnostics_.error(here_, "this comment has no closing '*/'");
        }
        take(end == std::string_view::npos ? end : end + 2);
    }

    void begin_token() {
        if (!documentation_.empty() && starts_with_letter(rest_)) {
            documentation_.pop_back();
            tokens_.push_back({Token::Kind::documentation, true, here_.line, here_.column, documentation_});
        }
        documentation_.clear();
        const bool starts_line = new_line_ && (brackets_.empty() || brackets_.back() == '{');
        tokens_.push_back({Token::Kind::end, starts_line, here_.line, here_.column, {}});
        new_line_ = false;
    }

    void read_token(Token& token) {
        if (const std::size_t length = word_length(rest_); length > 0) {
            token.kind = Token::Kind::word;
            token.text = take(length);
        } else if (is_digit(rest_.front())) {
            read_number(token);
        } else if (rest_.front() == '"' || rest_.front() == '`') {
            read_quoted(token);
        } else {
            read_symbol(token);
        }
    }

    /// The end of the digits that follow `start`, or `otherwise` if none do.
    [[nodiscard]] std::size_t after_digits(std::size_t start, std::size_t otherwise) const {
        std::size_t end = start;
        while (end < rest_.size() && is_digit(rest_[end])) {
            ++end;
        }
        return end > start ? end : otherwise;
    }

    void read_number(Token& token) {
        const auto is_at = [&](std::size_t position, std::string_view bytes) {
            return position < rest_.size() && bytes.find(rest_[position]) != std::string_view::npos;
        };
        const std::size_t whole = after_digits(0, 0);
        std::size_t end = is_at(whole, ".") ? after_digits(whole + 1, whole) : whole;
        if (is_at(end, "eE")) {
            end = after_digits(end + (is_at(end + 1, "+-") ? 2 : 1), end);
        }
        token.kind = end == whole ? Token::Kind::integer : Token::Kind::real;
        token.text = take(end);
    }

    void read_quoted(Token& token) {
        const Place start = here_;
        const char quote = take(1).front();
        token.kind = quote == '"' ? Token::Kind::string : Token::Kind::quoted_name;
        while (!rest_.starts_with(quote)) {
            if (rest_.empty() || rest_.front() == '\n') {
                diagnostics_.error(start, std::string("the closing ") + quote + " is missing on this line");
                token.kind = Token::Kind::invalid;
                return;
            }
            token.text += rest_.front() == '\\' ? read_escape() : take(1).front();
        }
        take(1);
    }

    char read_escape() {
        constexpr std::string_view escapes = "\\\"`nrt";
        constexpr std::string_view meanings = "\\\"`\n\r\t";
        const std::size_t which = rest_.size() > 1 ? escapes.find(rest_[1]) : std::string_view::npos;
        if (which == std::string_view::npos) {
            diagnostics_.error(here_, "unknown escape; write a backslash as \\\\");
            return take(1).front();
        }
        take(2);
        return meanings[which];
    }

    void read_symbol(Token& token) {
        constexpr std::array<std::string_view, 9> pairs{"->", ":=", "==", "!=", "<=", ">=", "<<", ">>", ".."};
        constexpr std::string_view singles = "{}()[]<>+-*/%&|^~!?.,:;=$";
        token.kind = Token::Kind::symbol;
        if (std::ranges::count(pairs, rest_.substr(0, 2)) > 0) {
            token.text = take(2);
        } else if (singles.find(rest_.front()) != std::string_view::npos) {
            token.text = take(1);
            track_bracket(token.text.front());
        } else {
            const Place start = here_;
            const auto* next = std::find_if(rest_.begin() + 1, rest_.end(), starts_character);
            token.kind = Token::Kind::invalid;
            token.text = take(static_cast<std::size_t>(next - rest_.begin()));
            diagnostics_.error(start, "unexpected character '" + token.text + "'" +
                                          (token.text == "#" ? "; a comment starts with //" : ""));
        }
        mark_arrow(token);
    }

    /// A path has no `-` in it, so the last one before a `->` is that arrow's tail.
    void mark_arrow(const Token& token) {
        if (token.text == "-") {
            last_dash_ = tokens_.size() - 1;
        } else if (token.text == "->" && last_dash_) {
            tokens_[*last_dash_].kind = Token::Kind::arrow_tail;
            last_dash_.reset();
        } else if (token.text == "{" || token.text == "}" || token.text == ";") {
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

    std::string_view rest_;
    Place here_;
    Diagnostics& diagnostics_;
    std::vector<Token> tokens_;
    std::string brackets_;
    std::string documentation_;
    std::optional<std::size_t> last_dash_;
    bool new_line_ = true;
};

}  // namespace

std::vector<Token> tokenise(std::string_view text, const Place& origin, Diagnostics& diagnostics) {
    return Lexer(text, origin, diagnostics).run();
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

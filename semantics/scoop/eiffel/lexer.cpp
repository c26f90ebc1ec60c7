#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <set>

#include "graft/semantics/scoop/eiffel/tokens.hpp"

namespace graft::eiffel {
namespace {

// `all`, `some`, `is` and `assign` are keywords only in context, and programs use them as names.
bool is_keyword(std::string_view word) {
    static const std::set<std::string_view> keywords{
        "across",  "agent",   "alias",    "and",     "as",       "attached",   "attribute", "check",    "class",
        "convert", "create",  "current",  "debug",   "deferred", "detachable", "do",        "else",     "elseif",
        "end",     "ensure",  "expanded", "export",  "external", "false",      "feature",   "from",     "frozen",
        "if",      "implies", "indexing", "inherit", "inspect",  "invariant",  "like",      "local",    "loop",
        "not",     "note",    "obsolete", "old",     "once",     "or",         "precursor", "redefine", "rename",
        "require", "rescue",  "result",   "retry",   "select",   "separate",   "then",      "true",     "undefine",
        "until",   "variant", "void",     "when",    "xor"};
    return keywords.contains(word);
}

constexpr std::array<std::string_view, 20> long_symbols{"|..|", "|<<",  "|>>", "∀",  "∃",  "¦",  "⟳",
                                                        "⟲",    ":=",   "?=",  "/=", "/~", "<=", ">=",
                                                        "//",   "\\\\", "<<",  ">>", "->", ".."};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_part(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

class Lexer {
public:
    Lexer(const SourceFile& source, bool is_library) : source_(source), text_(source.text()), is_library_(is_library) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        do {
            skip_blanks();
            token_ = {Token::Kind::end_of_file, {}, {}, 0, line_, column_, at_, at_};
            if (at_ < text_.size()) {
                token_.kind = scan();
                token_.end = at_;
                token_.text = lower_case(lexeme());
            }
            if (token_.kind == Token::Kind::name && is_keyword(token_.text)) {
                token_.kind = Token::Kind::keyword;
            }
            tokens.push_back(token_);
        } while (token_.kind != Token::Kind::end_of_file);
        return tokens;
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
    [[nodiscard]] std::string_view lexeme() const { return text_.substr(token_.begin, at_ - token_.begin); }
    [[noreturn]] void fail(const std::string& message) const {
        throw InputError(source_.place(token_.line, token_.column), message);
    }

    void skip(std::size_t count = 1) {
        for (; count > 0 && at_ < text_.size(); --count) {
            const char byte = text_[at_++];
            line_ += byte == '\n' ? 1 : 0;
            column_ = byte == '\n' ? 1 : column_ + (starts_character(byte) ? 1 : 0);
        }
    }

    void skip_any_of(std::string_view bytes) { skip(rest().find_first_not_of(bytes)); }
    void skip_line() { skip(rest().find('\n')); }
    void skip_word() {
        while (is_word_part(peek())) {
            skip();
        }
    }

    void skip_blanks() {
        for (skip_any_of(" \t\n\f"); rest().starts_with("--"); skip_any_of(" \t\n\f")) {
            skip_line();
        }
    }

    Token::Kind scan() {
        if (is_digit(peek())) {
            return number();
        }
        if (is_word_part(peek()) && (is_library_ || peek() != '_')) {
            skip_word();
            return Token::Kind::name;
        }
        if (peek() == '"') {
            if (!verbatim_string()) {
                string();
            }
            return Token::Kind::string;
        }
        return peek() == '\'' ? character() : symbol();
    }

    Token::Kind number() {
        skip_word();
        if (peek() == '.' && is_digit(peek(1))) {
            skip();
            skip_word();
            if (lower_case(lexeme()).ends_with('e') && (peek() == '-' || peek() == '+')) {
                skip();
                skip_word();
            }
            return Token::Kind::real;
        }
        std::string digits = lower_case(lexeme());
        std::erase(digits, '_');
        const int base = digits.starts_with("0x")   ? 16
                         : digits.starts_with("0c") ? 8
                         : digits.starts_with("0b") ? 2
                                                    : 10;
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, token_.number, base);
        if (error != std::errc{} || stop != end) {
            fail("'" + std::string(lexeme()) + "' is not an integer of 64 bits");
        }
        return Token::Kind::integer;
    }

    /// `"[` at the end of a line, up to a line that starts with `]"`; likewise with braces.
    bool verbatim_string() {
        const std::size_t after = text_.find_first_not_of(" \t", at_ + 2);
        if ((peek(1) != '[' && peek(1) != '{') || after == std::string_view::npos || text_[after] != '\n') {
            return false;
        }
        const std::string_view closer = peek(1) == '[' ? "]\"" : "}\"";
        const bool is_aligned = peek(1) == '[';
        std::vector<std::string_view> lines;
        std::size_t margin = is_aligned ? std::string_view::npos : 0;
        for (skip(after + 1 - at_);; skip()) {
            const std::string_view line = rest().substr(0, rest().find('\n'));
            skip_any_of(" \t");
            if (rest().starts_with(closer)) {
                break;
            }
            if (rest().empty()) {
                fail("this verbatim string has no end");
            }
            lines.push_back(line);
            margin = std::min(margin, line.find_first_not_of(" \t"));
            skip_line();
        }
        skip(2);
        for (const std::string_view& line : lines) {
            token_.contents.append(&line == &lines.front() ? "" : "\n")
                .append(line.substr(std::min(margin, line.size())));
        }
        return true;
    }

    /// The code of `%N` or `%/10/`, after the `%`.
    unsigned escape() {
        constexpr std::string_view codes = "ABCDFHLNQRSTUV%'\"()<>";
        constexpr std::string_view meanings{"@\b^$\f\\~\n`\r#\t\0|%'\"[]{}", codes.size()};
        if (const std::size_t known = codes.find(peek()); known != std::string_view::npos) {
            skip();
            return static_cast<unsigned char>(meanings[known]);
        }
        std::uint8_t code = 0;
        const std::string_view digits = rest().substr(peek() == '/' ? 1 : 0);
        const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code);
        const auto length = static_cast<std::size_t>(stop - rest().data());
        if (peek() != '/' || error != std::errc{} || peek(length) != '/') {
            fail("after '%', expected a special character such as N or %, or a code up to /255/");
        }
        skip(length + 1);
        return code;
    }

    void string() {
        for (skip(); peek() != '"';) {
            const char next = peek();
            if (next == '\n' || rest().empty()) {
                fail("this string does not end on its line");
            }
            skip();
            if (next != '%') {
                token_.contents += next;
            } else if (peek() == ' ' || peek() == '\t' || peek() == '\n') {
                skip_any_of(" \t\n");  // A string goes on after `%`, a line end and another `%`.
                if (peek() != '%') {
                    fail("a percent sign in a string is written %%");
                }
                skip();
            } else {
                token_.contents += glyph(escape());
            }
        }
        skip();
    }

    Token::Kind character() {
        const char first = peek(1);
        skip(2);
        token_.number = first == '%' ? escape() : static_cast<unsigned char>(first);
        if (peek() != '\'') {
            fail("expected one ASCII character between quotes, such as 'c' or '%N'");
        }
        skip();
        return Token::Kind::character;
    }

    Token::Kind symbol() {
        const auto* found = std::ranges::find_if(long_symbols, [&](auto symbol) { return rest().starts_with(symbol); });
        if (found == long_symbols.end() && std::ispunct(static_cast<unsigned char>(peek())) == 0) {
            fail("outside strings and comments, only ASCII characters are supported");
        }
        skip(found == long_symbols.end() ? 1 : found->size());
        return Token::Kind::symbol;
    }

    const SourceFile& source_;
    std::string_view text_;
    bool is_library_;
    std::size_t at_ = 0;
    int line_ = 1;
    int column_ = 1;
    Token token_;
};

}  // namespace

std::vector<Token> tokenise(const SourceFile& source, bool is_library) {
    return Lexer(source, is_library).run();
}

}  // namespace graft::eiffel

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <charconv>
#include <set>

#include "base/parsing/scanner.hpp"
#include "semantics/scoop/eiffel/parser.hpp"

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

class Lexer : TextScanner {
public:
    Lexer(const SourceFile& source, bool is_library)
        : TextScanner(source.text(), source.place(1, 1)), is_library_(is_library) {}

    std::vector<Token> run() && {
        while (skip_to_token()) {
            if (at("--")) {
                take_line();
            } else if (is_decimal_digit(peek())) {
                number();
            } else if ((is_library_ || peek() != '_') && !take_while(is_word_byte).empty()) {
                const std::string word = lower_case(std::string(written()));
                add(is_keyword(word) ? Token::Kind::keyword : Token::Kind::word, word);
            } else if (peek() == '"') {
                add(Token::Kind::string, at_verbatim_string() ? verbatim_string() : string());
            } else {
                peek() == '\'' ? character() : symbol();
            }
        }
        return std::move(tokens());
    }

private:
    [[noreturn]] void fail(const std::string& message) const { throw InputError(token_place(), message); }
    void take_any_of(std::string_view bytes) { take(rest().find_first_not_of(bytes)); }

    [[nodiscard]] std::string numeral() const {
        std::string digits = lower_case(std::string(written()));
        std::erase(digits, '_');
        return digits;
    }

    void number() {
        take_while(is_word_byte);
        if (peek() == '.' && is_decimal_digit(peek(1))) {
            take();
            take_while(is_word_byte);
            if (numeral().ends_with('e') && take_one_of({"-", "+"})) {
                take_while(is_word_byte);
            }
            add(Token::Kind::real, numeral());
            return;
        }
        const std::string digits = numeral();
        const int base = digits.starts_with("0x")   ? 16
                         : digits.starts_with("0c") ? 8
                         : digits.starts_with("0b") ? 2
                                                    : 10;
        const char* end = digits.data() + digits.size();
        std::uint64_t value = 0;
        const auto [stop, error] = std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, value, base);
        if (error != std::errc{} || stop != end) {
            fail("'" + std::string(written()) + "' is not an integer of 64 bits");
        }
        add(Token::Kind::integer, std::to_string(value));
    }

    /// `"[` at the end of a line, up to a line that starts with `]"`; likewise with braces.
    [[nodiscard]] bool at_verbatim_string() const {
        return (peek(1) == '[' || peek(1) == '{') && peek(rest().find_first_not_of(" \t", 2)) == '\n';
    }

    std::string verbatim_string() {
        const std::string_view closer = peek(1) == '[' ? "]\"" : "}\"";
        const bool is_aligned = peek(1) == '[';
        std::vector<std::string_view> lines;
        std::size_t margin = is_aligned ? std::string_view::npos : 0;
        for (take(rest().find('\n') + 1);; take()) {
            const std::string_view line = rest().substr(0, rest().find('\n'));
            take_any_of(" \t");
            if (rest().starts_with(closer)) {
                break;
            }
            if (rest().empty()) {
                fail("this verbatim string has no end");
            }
            lines.push_back(line);
            margin = std::min(margin, line.find_first_not_of(" \t"));
            take_line();
        }
        take(2);
        std::string contents;
        for (const std::string_view& line : lines) {
            contents.append(&line == &lines.front() ? "" : "\n").append(line.substr(std::min(margin, line.size())));
        }
        return contents;
    }

    /// The code of `%N` or `%/10/`, after the `%`.
    unsigned escape() {
        constexpr std::string_view codes = "ABCDFHLNQRSTUV%'\"()<>";
        constexpr std::string_view meanings{"@\b^$\f\\~\n`\r#\t\0|%'\"[]{}", codes.size()};
        if (const std::size_t known = codes.find(peek()); known != std::string_view::npos) {
            take();
            return static_cast<unsigned char>(meanings[known]);
        }
        constexpr unsigned last_code = 0x10FFFF;
        unsigned code = 0;
        const bool is_hexadecimal = rest().starts_with("/0x") || rest().starts_with("/0X");
        const std::string_view digits = rest().substr(is_hexadecimal ? 3 : peek() == '/' ? 1 : 0);
        const auto [stop, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hexadecimal ? 16 : 10);
        const auto length = static_cast<std::size_t>(stop - rest().data());
        if (peek() != '/' || error != std::errc{} || peek(length) != '/' || code > last_code) {
            fail("after '%', expected a special character such as N or %, or a code such as /65/");
        }
        take(length + 1);
        return code;
    }

    std::string string() {
        std::string contents;
        for (take(); peek() != '"';) {
            const char next = peek();
            if (next == '\n' || rest().empty()) {
                fail("this string does not end on its line");
            }
            take();
            if (next != '%') {
                contents += next;
            } else if (peek() == ' ' || peek() == '\t' || peek() == '\n') {
                take_any_of(" \t\n");  // A string goes on after `%`, a line end and another `%`.
                if (peek() != '%') {
                    fail("a percent sign in a string is written %%");
                }
                take();
            } else {
                contents += glyph(escape());
            }
        }
        take();
        return contents;
    }

    void character() {
        take();
        const std::string_view bytes = take_character();
        const std::u32string decoded = boost::locale::conv::utf_to_utf<char32_t>(std::string(bytes));
        const unsigned code = bytes == "%" ? escape() : decoded.empty() ? 0 : decoded.front();
        if (peek() != '\'' || decoded.size() != 1) {
            fail("expected one character between quotes, such as 'c' or '%N'");
        }
        take();
        add(Token::Kind::character, std::to_string(code));
    }

    void symbol() {
        if (std::string_view("@#|&").find(peek()) != std::string_view::npos) {
            // A free operator, such as `|..|` or `|<<`.
            if (!take_one_of({"|..|"})) {
                take_any_of("@#|&<>=*/\\^~");
                take(written() == "|" && (peek() == '-' || peek() == '+') && peek(1) == '|' ? 2 : 0);
            }
        } else if (!take_one_of({"¦", ":=", "?=", "/=", "/~", "<=", ">=", "//", "\\\\", "<<", ">>", "->", ".."})) {
            const std::string_view bytes = take_character();
            if (!bytes.starts_with(mathematical_lead_byte) &&
                std::ispunct(static_cast<unsigned char>(bytes.front())) == 0) {
                fail("outside strings and comments, only ASCII characters and mathematical symbols may stand");
            }
        }
        add(Token::Kind::symbol);
    }

    bool is_library_;
};

}  // namespace

std::string glyph(unsigned code) {
    const bool is_control = code < ' ' && code != '\t' && code != '\n';
    return boost::locale::conv::utf_to_utf<char>(std::u32string(1, is_control ? U'\u2400' + code : code));
}

std::vector<Token> tokenise(const SourceFile& source, bool is_library) {
    return Lexer(source, is_library).run();
}

}  // namespace graft::eiffel

#include "graft/semantics/promela/text/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

namespace graft::promela {
namespace {

constexpr std::array<std::string_view, 17> paired_symbols{
    "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "??", "!!", "..", "/\\", "\\/"};
/// How far ahead a token is looked for in its source line.
constexpr std::size_t column_search_bytes = 200;

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

class Lexer {
public:
    explicit Lexer(Sources& sources) : sources_(sources) {}

    void add_line(std::string_view line, Tokens& tokens) {
        if (line.starts_with("# ") && line.size() > 2 && is_digit(line[2])) {
            return follow_marker(line);
        }
        original_ = source_ != nullptr ? source_->line(place_.line) : "";
        place_.column = 1;
        bool is_first = true;
        for (std::size_t start = 0; (start = line.find_first_not_of(" \t\r\f\v")) != std::string_view::npos;) {
            line.remove_prefix(start);
            Token token = next_token(line);
            token.follows_space = start > 0 || is_first;
            token.starts_line = std::exchange(is_first, false);
            line.remove_prefix(token.text.size());
            tokens.push_back(std::move(token));
        }
        ++place_.line;
    }

private:
    /// `# 12 "file" flags`
    void follow_marker(std::string_view line) {
        std::from_chars(line.data() + 2, line.data() + line.size(), place_.line);
        const std::size_t open = line.find('"');
        if (open == std::string_view::npos) {
            return;
        }
        std::string name = unquoted(line.substr(open, line.rfind('"') - open + 1));
        while (name.starts_with("./")) {
            name.erase(0, 2);
        }
        if (!sources_.contains(name) && std::filesystem::is_regular_file(name)) {
            sources_.emplace(name, SourceFile::read(name));
        }
        source_ = sources_.contains(name) ? &sources_.at(name) : nullptr;
        place_.file = std::make_shared<const std::string>(name);
    }

    /// The preprocessor drops comments and spaces, so columns come from the source. What a macro made has the column
    /// of the token before it.
    Place place_of(std::string_view text) {
        const std::size_t at = original_.substr(0, column_search_bytes).find(text);
        if (at == std::string_view::npos) {
            return place_;
        }
        const auto characters = [](std::string_view part) {
            return static_cast<int>(std::ranges::count_if(part, starts_character));
        };
        place_.column += characters(original_.substr(0, at));
        Place place = place_;
        place_.column += characters(text);
        original_.remove_prefix(at + text.size());
        return place;
    }

    Token next_token(std::string_view rest) {
        const char first = rest.front();
        Token token{.kind = Token::Kind::symbol};
        std::size_t size = std::ranges::count(paired_symbols, rest.substr(0, 2)) != 0 ? 2 : 1;
        if (is_in_word(first)) {
            token.kind = is_digit(first) ? Token::Kind::number : Token::Kind::word;
            size = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_digit(first) ? is_digit : is_in_word) -
                                            rest.begin());
        } else if (first == '"' || first == '\'') {
            token.kind = first == '"' ? Token::Kind::string : Token::Kind::number;
            while (size < rest.size() && rest[size] != first) {
                size += rest[size] == '\\' ? 2U : 1U;
            }
            if (size++ >= rest.size()) {
                throw InputError(place_of(rest.substr(0, 1)), "this quote is not closed on its line");
            }
        }
        while (size < rest.size() && !starts_character(rest[size])) {
            ++size;
        }
        token.text = rest.substr(0, size);
        token.place = place_of(token.text);
        if (token.kind == Token::Kind::number) {
            token.number = value_of(token);
        }
        return token;
    }

    static std::int64_t value_of(const Token& token) {
        if (token.text.starts_with('\'')) {
            const std::string character = unquoted(token.text);
            if (character.size() != 1) {
                throw InputError(token.place, "expected one ASCII character between the quotes");
            }
            return static_cast<unsigned char>(character.front());
        }
        std::uint32_t value = 0;
        if (std::from_chars(token.text.data(), token.text.data() + token.text.size(), value).ec != std::errc()) {
            throw InputError(token.place, "this number does not fit in 32 bits");
        }
        return static_cast<std::int32_t>(value);
    }

    Sources& sources_;
    const SourceFile* source_ = nullptr;
    std::string_view original_;  ///< The rest of the source line.
    Place place_;
};

}  // namespace

Tokens tokenise(std::string_view preprocessed, Sources& sources) {
    Lexer lexer(sources);
    Tokens tokens;
    while (!preprocessed.empty()) {
        const std::size_t end = std::min(preprocessed.find('\n'), preprocessed.size() - 1);
        lexer.add_line(preprocessed.substr(0, end), tokens);
        preprocessed.remove_prefix(end + 1);
    }
    return tokens;
}

std::string unquoted(std::string_view literal) {
    constexpr std::string_view escapes = "nrtf";
    std::string text;
    for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
        const std::size_t escape = literal[at] == '\\' ? escapes.find(literal[++at]) : std::string_view::npos;
        text += escape != std::string_view::npos ? "\n\r\t\f"[escape] : literal[at];
    }
    return text;
}

}  // namespace graft::promela

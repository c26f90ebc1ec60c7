#include "semantics/promela/text/lexer.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>
#include <utility>

#include "base/parsing/scanner.hpp"

namespace graft::promela {
namespace {

/// How far ahead a token is looked for in its source line.
constexpr std::size_t column_search_bytes = 200;

bool is_embedded_c(std::string_view word) {
    static const std::set<std::string_view> words{"c_code", "c_decl", "c_expr", "c_state", "c_track"};
    return words.contains(word);
}

bool is_reserved(std::string_view word) {
    static const std::set<std::string_view> words{
        "D_proctype", "_",        "_last",    "_nr_pr", "_pid",    "active",       "assert",       "atomic", "bit",
        "bool",       "break",    "byte",     "chan",   "d_step",  "do",           "else",         "empty",  "enabled",
        "eval",       "false",    "fi",       "for",    "full",    "get_priority", "goto",         "hidden", "if",
        "init",       "inline",   "int",      "len",    "local",   "ltl",          "mtype",        "nempty", "never",
        "nfull",      "notrace",  "np_",      "od",     "of",      "pc_value",     "pid",          "printf", "printm",
        "priority",   "proctype", "provided", "return", "run",     "select",       "set_priority", "short",  "show",
        "skip",       "timeout",  "trace",    "true",   "typedef", "unless",       "unsigned",     "xr",     "xs"};
    return words.contains(word);
}

class Lexer {
public:
    Lexer(std::string_view preprocessed, Sources& sources) : in_(preprocessed, {nullptr, 1, 1}), sources_(sources) {}

    Tokens run() && {
        while (in_.skip_to_token()) {
            if (in_.place().column == 1 && in_.at("# ") && is_decimal_digit(in_.peek(2))) {
                follow_marker(in_.take_line());
            } else if (!in_.take_one_of({"*/"})) {  // Spin passes over the end of a comment that was not opened.
                find_column(read_token());
            }
        }
        return std::move(in_.tokens());
    }

private:
    /// `# 12 "file" flags`
    void follow_marker(std::string_view line) {
        constexpr int highest_line = 1'000'000'000;  // `#line` takes any number.
        Place place = in_.place();
        std::from_chars(line.data() + 2, line.data() + line.size(), place.line);
        place.line = std::min(place.line, highest_line) - 1;
        if (const std::size_t open = line.find('"'); open != std::string_view::npos) {
            std::string name = unquoted(line.substr(open, line.rfind('"') - open + 1));
            while (name.starts_with("./")) {
                name.erase(0, 2);
            }
            if (std::error_code ignored; !sources_.contains(name) && std::filesystem::is_regular_file(name, ignored)) {
                sources_.emplace(name, SourceFile::read(name));
            }
            source_ = sources_.contains(name) ? &sources_.at(name) : nullptr;
            place.file = std::make_shared<const std::string>(name);
        }
        in_.set_place(std::move(place));
    }

    /// The preprocessor drops comments and spaces, so columns come from the source. What a macro made has the column
    /// of the token before it.
    void find_column(Token& token) {
        if (token.starts_line) {
            original_ = source_ != nullptr ? source_->line(token.place.line) : "";
            column_ = 1;
        }
        const auto pass = [&](std::size_t bytes) {
            column_ += static_cast<int>(std::ranges::count_if(original_.substr(0, bytes), starts_character));
            original_.remove_prefix(bytes);
        };
        const std::size_t at = original_.substr(0, column_search_bytes).find(token.written);
        const bool is_there = at != std::string_view::npos;
        pass(is_there ? at : 0);
        token.place.column = column_;
        pass(is_there ? token.written.size() : 0);
    }

    Token& read_token() {
        if (!in_.take_while(is_decimal_digit).empty()) {
            std::uint32_t value = 0;
            return std::from_chars(in_.written().data(), in_.rest().data(), value).ec == std::errc()
                       ? in_.add(Token::Kind::integer, std::to_string(static_cast<std::int32_t>(value)))
                       : in_.add(Token::Kind::invalid, "this number does not fit in 32 bits");
        }
        if (const std::string_view word = in_.take_while(is_word_byte); !word.empty()) {
            return is_embedded_c(word)
                       ? in_.add(Token::Kind::invalid, fmt::format("graft does not support embedded C: '{}'", word))
                       : in_.add(is_reserved(word) ? Token::Kind::keyword : Token::Kind::word);
        }
        if (in_.peek() == '"' || in_.peek() == '\'') {
            return read_quoted();
        }
        if (in_.take_one_of({"-->"})) {
            return in_.add(Token::Kind::symbol, "->");
        }
        if (!in_.take_one_of({"::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "??", "!!", "..",
                              "/\\", "\\/"})) {
            in_.take_character();
        }
        return in_.add(Token::Kind::symbol);
    }

    Token& read_quoted() {
        const std::string_view quote = in_.take();
        while (!in_.take_one_of({quote})) {
            if (in_.rest().empty() || in_.peek() == '\n') {
                return in_.add(Token::Kind::invalid, "this quote is not closed on its line");
            }
            in_.take(in_.peek() == '\\' && in_.peek(1) != '\n' ? 2 : 1);
        }
        if (quote != "'") {
            return in_.add(Token::Kind::string);
        }
        const std::string character = unquoted(in_.written());
        return character.size() == 1
                   ? in_.add(Token::Kind::integer, std::to_string(static_cast<unsigned char>(character.front())))
                   : in_.add(Token::Kind::invalid, "expected one ASCII character between the quotes");
    }

    TextScanner in_;
    Sources& sources_;
    const SourceFile* source_ = nullptr;
    std::string_view original_;  ///< The rest of the source line,
    int column_ = 1;             ///< and where that starts.
};

}  // namespace

Tokens tokenise(std::string_view preprocessed, Sources& sources) {
    return Lexer(preprocessed, sources).run();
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

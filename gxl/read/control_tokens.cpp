#include "graft/gxl/read/control_tokens.hpp"

#include <algorithm>
#include <array>

#include "graft/gxl/read/text.hpp"

namespace graft::groove {

namespace {

// clang-format off
constexpr std::array<std::string_view, 26> control_keywords{
    "alap", "any", "bool", "choice", "do", "else", "false", "function", "halt", "if", "import", "int", "node", "or",
    "other", "out", "package", "priority", "real", "recipe", "string", "true", "try", "until", "user", "while"};
// clang-format on

class ControlLexer {
public:
    explicit ControlLexer(const SourceFile& file) : file_(file), text_(file.text()) {}

    ControlToken next() {
        skip_blanks_and_comments();
        start_ = at_;
        if (at_ == text_.size()) {
            return token(ControlToken::Kind::end);
        }
        const char first = text_[at_++];
        if (is_letter(first)) {
            skip_while([](char c) { return is_word_char(c) || c == '-'; });
            const bool is_keyword = std::ranges::count(control_keywords, text_.substr(start_, at_ - start_)) > 0;
            return token(is_keyword ? ControlToken::Kind::keyword : ControlToken::Kind::name);
        }
        if (first == '`') {
            skip_past("`", "the back quote is not closed");
            return {ControlToken::Kind::name, text_.substr(start_ + 1, at_ - start_ - 2), start_};
        }
        if (first == '"') {
            skip_string();
            return token(ControlToken::Kind::literal);
        }
        if (is_digit(first)) {
            skip_while(is_digit);
            return token(ControlToken::Kind::literal);
        }
        at_ += text_.substr(start_).starts_with(":=") ? 1 : 0;
        return token(ControlToken::Kind::symbol);
    }

private:
    [[nodiscard]] ControlToken token(ControlToken::Kind kind) const {
        return {kind, text_.substr(start_, at_ - start_), start_};
    }

    void skip_while(bool (*belongs)(char)) {
        while (at_ < text_.size() && belongs(text_[at_])) {
            ++at_;
        }
    }

    void skip_past(std::string_view closer, const char* otherwise) {
        at_ = text_.find(closer, at_);
        if (at_ == std::string_view::npos) {
            throw InputError(file_.place_at(start_), otherwise);
        }
        at_ += closer.size();
    }

    void skip_string() {
        while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\n') {
            at_ += text_[at_] == '\\' ? 2 : 1;
        }
        if (at_ >= text_.size() || text_[at_++] != '"') {
            throw InputError(file_.place_at(start_), "the string is not closed");
        }
    }

    void skip_blanks_and_comments() {
        for (;;) {
            skip_while([](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\f'; });
            start_ = at_;
            if (text_.substr(at_).starts_with("//")) {
                skip_while([](char c) { return c != '\n' && c != '\r'; });
            } else if (text_.substr(at_).starts_with("/*")) {
                at_ += 2;
                skip_past("*/", "the comment is not closed");
            } else {
                return;
            }
        }
    }

    const SourceFile& file_;
    std::string_view text_;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
};

}  // namespace

std::vector<ControlToken> control_tokens(const SourceFile& file) {
    ControlLexer lexer(file);
    std::vector<ControlToken> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != ControlToken::Kind::end);
    return tokens;
}

}  // namespace graft::groove

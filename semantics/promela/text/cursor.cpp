#include "graft/semantics/promela/text/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace graft::promela {
namespace {

bool is_embedded_c(std::string_view word) {
    static const std::set<std::string_view> words{"c_code", "c_decl", "c_expr", "c_state", "c_track"};
    return words.contains(word);
}

bool is_unsupported(std::string_view word) {
    static const std::set<std::string_view> words{"priority", "get_priority", "set_priority", "_priority",
                                                  "provided", "trace",        "notrace",      "hidden",
                                                  "_last",    "enabled",      "pc_value",     "D_proctype"};
    return words.contains(word) || is_embedded_c(word);
}

bool is_reserved(std::string_view word) {
    static const std::set<std::string_view> words{
        "_",      "_nr_pr",  "_pid", "active",  "assert", "atomic",   "bit",    "bool",   "break",  "byte",  "chan",
        "d_step", "do",      "else", "empty",   "eval",   "false",    "fi",     "for",    "full",   "goto",  "if",
        "init",   "inline",  "int",  "len",     "local",  "ltl",      "mtype",  "nempty", "never",  "nfull", "np_",
        "od",     "of",      "pid",  "printf",  "printm", "proctype", "return", "run",    "select", "short", "show",
        "skip",   "timeout", "true", "typedef", "unless", "unsigned", "xr",     "xs"};
    return words.contains(word) || is_unsupported(word);
}

}  // namespace

Cursor::Cursor(Tokens tokens, const Place& end) : tokens_(std::move(tokens)) {
    Token last{.place = tokens_.empty() ? end : tokens_.back().place};
    last.place.column += tokens_.empty() ? 0 : static_cast<int>(tokens_.back().text.size());
    tokens_.push_back(std::move(last));
}

const Token& Cursor::peek(std::size_t ahead) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

bool Cursor::at_name(std::size_t ahead) const {
    return peek(ahead).kind == Token::Kind::word && !is_reserved(peek(ahead).text);
}

std::string Cursor::text_from(std::size_t start) const {
    std::string text;
    for (std::size_t index = start; index < position_; ++index) {
        text += (index > start && tokens_[index].follows_space ? " " : "") + tokens_[index].text;
    }
    return text;
}

Token Cursor::take() {
    if (at_end()) {
        expected("more");
    }
    return tokens_[position_++];
}

bool Cursor::accept(std::string_view text) {
    const bool found = at(text);
    position_ += found ? 1 : 0;
    return found;
}

void Cursor::expect(std::string_view text) {
    if (!accept(text)) {
        expected(fmt::format("'{}'", text));
    }
}

Token Cursor::expect_name() {
    if (!at_name()) {
        expected("a name");
    }
    return take();
}

Tokens Cursor::take_braces() {
    expect("{");
    Tokens taken{previous()};
    for (int open = 1; open > 0; taken.push_back(take())) {
        if (at_end()) {
            throw InputError(taken.front().place, "this '{' is not closed");
        }
        open += (at("{") ? 1 : 0) - (at("}") ? 1 : 0);
    }
    return taken;
}

void Cursor::expected(const std::string& what) const {
    const Token& found = peek();
    if (is_unsupported(found.text)) {
        throw InputError(found.place, fmt::format("graft does not support {}'{}'",
                                                  is_embedded_c(found.text) ? "embedded C: " : "", found.text));
    }
    throw InputError(found.place,
                     fmt::format("expected {}, found {}", what, at_end() ? "the end" : "'" + found.text + "'"));
}

}  // namespace graft::promela

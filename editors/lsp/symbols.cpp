#include "editors/lsp/symbols.hpp"

#include <algorithm>

#include "rules/text/lexer.hpp"

namespace graft::lsp {
namespace {

using text::Declaration;

Symbol::Kind kind_of(Declaration::Kind kind) {
    switch (kind) {
        case Declaration::Kind::type:
        case Declaration::Kind::extension:
        case Declaration::Kind::enumeration:
            return Symbol::Kind::type;
        case Declaration::Kind::attribute:
            return Symbol::Kind::field;
        case Declaration::Kind::param:
            return Symbol::Kind::constant;
        case Declaration::Kind::path:
            return Symbol::Kind::path;
        case Declaration::Kind::pattern:
        case Declaration::Kind::function:
            return Symbol::Kind::pattern;
        case Declaration::Kind::rule:
            return Symbol::Kind::rule;
        case Declaration::Kind::procedure:
            return Symbol::Kind::procedure;
        default:
            return Symbol::Kind::other;
    }
}

/// The `///` lines right above a line. The parser keeps these only for whole declarations, and not for fields.
std::string comment_above(const SourceFile& source, int line) {
    std::string comment;
    while (true) {
        std::string_view text = source.line(--line);
        text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
        if (!text.starts_with("///")) {
            return comment;
        }
        comment.insert(0, std::string(text.substr(text.starts_with("/// ") ? 4 : 3)) + (comment.empty() ? "" : "\n"));
    }
}

}  // namespace

const std::vector<std::string_view>& declaration_keywords() {
    static const std::vector<std::string_view> words{
        "module",  "import",  "type",      "abstract", "extend",  "enum",      "attribute", "param",
        "setting", "path",    "pattern",   "def",      "rule",    "condition", "forbidden", "invariant",
        "error",   "outcome", "function",  "recipe",   "control", "initial",   "merge",     "garbage",
        "start",   "syntax",  "elaborate", "search",   "test",    "open",      "override"};
    return words;
}

bool is_one_of(const Token& token, std::initializer_list<std::string_view> texts) {
    return std::ranges::any_of(texts, [&](std::string_view text) { return token.is(text); });
}

std::size_t offset_of(const SourceFile& source, int line, int column) {
    const std::string_view text = source.line(std::max(line, 1));
    if (text.data() == nullptr) {
        return source.text().size();
    }
    std::size_t bytes = 0;
    for (int characters = 0; bytes < text.size(); ++bytes) {
        if (starts_character(text[bytes]) && ++characters >= column) {
            break;
        }
    }
    return static_cast<std::size_t>(text.data() - source.text().data()) + bytes;
}

IndexedFile::IndexedFile(SourceFile source, const text::Module& syntax, const std::string& module_name)
    : source_(std::move(source)) {
    Diagnostics ignored;
    tokens_ = text::tokenise(source_.text(), source_.place(1, 1), ignored);
    std::erase_if(tokens_, [](const Token& token) { return token.written.empty(); });
    std::optional<std::size_t> open;
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        enclosing_braces_.push_back(open);
        if (tokens_[position].is("{")) {
            open = position;
        } else if (tokens_[position].is("}") && open) {
            open = enclosing_braces_[*open];
        }
    }
    enclosing_braces_.push_back(open);
    symbols_.push_back(
        {.kind = Symbol::Kind::module, .name = module_name, .signature = "module " + module_name, .file = &source_});
    for (const Declaration& declaration : syntax.declarations) {
        if (declaration.kind == Declaration::Kind::module) {
            symbols_.front().documentation = declaration.documentation;
            symbols_.front().name_span = symbols_.front().whole = span(token_at(declaration.place));
        } else if (declaration.kind != Declaration::Kind::import) {
            add(declaration);
        }
    }
}

void IndexedFile::add(const Declaration& declaration) {
    const std::size_t name = token_at(declaration.place);
    const std::size_t first = declaration_start(name);
    const std::size_t end = declaration_end(name);
    const Symbol::Kind kind = kind_of(declaration.kind);
    std::size_t body = name;
    const char* const opener = declaration.kind == Declaration::Kind::function ? "=" : "{";
    while (body < end && !token(body).is(opener)) {
        ++body;
    }
    symbols_.push_back({.kind = kind,
                        .name = declaration.name.empty() ? token(name).text : declaration.name,
                        .signature = text_between(first, kind == Symbol::Kind::type ? end : body),
                        .documentation = declaration.documentation,
                        .file = &source_,
                        .name_span = span(name),
                        .whole = {span(first).begin, span(end - 1).end}});
    if (kind != Symbol::Kind::type) {
        return;
    }
    for (const text::Term& term : declaration.terms) {
        if (declaration.kind != Declaration::Kind::enumeration) {
            supertypes_.emplace(declaration.name, term.text);
            continue;
        }
        const Span member = span(token_at(term.place));
        symbols_.push_back({Symbol::Kind::constant, term.text, declaration.name, "",
                            term.text + ": " + declaration.name, "", &source_, member, member});
    }
    for (const text::FieldSyntax& field : declaration.fields) {
        const std::size_t label = token_at(field.edge.place);
        std::size_t after = label + 1;
        while (after < end && !token(after).starts_line && !token(after).is(",") && !token(after).is("}")) {
            ++after;
        }
        symbols_.push_back({Symbol::Kind::field,
                            field.edge.label,
                            declaration.name,
                            field.target.name,
                            declaration.name + '.' + text_between(label, after),
                            token(label).starts_line ? comment_above(source_, field.edge.place.line) : "",
                            &source_,
                            span(label),
                            {span(label).begin, span(after - 1).end}});
    }
}

const Token& IndexedFile::token(std::size_t position) const {
    static const Token none{.starts_line = true};
    return position < tokens_.size() ? tokens_[position] : none;
}

Span IndexedFile::span(std::size_t position) const {
    const std::string_view text = source_.text();
    const std::string_view written = position < tokens_.size() ? tokens_[position].written : text.substr(text.size());
    const auto begin = static_cast<std::size_t>(written.data() - text.data());
    return {begin, begin + written.size()};
}

std::size_t IndexedFile::token_after(std::size_t offset) const {
    const auto end_of = [](const Token& each) { return each.written.data() + each.written.size(); };
    return std::ranges::upper_bound(tokens_, source_.text().data() + offset, {}, end_of) - tokens_.begin();
}

std::size_t IndexedFile::token_at(const Place& place) const {
    const auto position_of = [](const Token& each) { return std::pair(each.place.line, each.place.column); };
    return std::ranges::lower_bound(tokens_, std::pair(place.line, place.column), {}, position_of) - tokens_.begin();
}

bool IndexedFile::is_name(std::size_t position) const {
    return token(position).kind == Token::Kind::word || token(position).kind == Token::Kind::quoted_name;
}

std::optional<std::size_t> IndexedFile::enclosing_brace(std::size_t position) const {
    return enclosing_braces_[std::min(position, tokens_.size())];
}

std::string IndexedFile::text_between(std::size_t first, std::size_t end) const {
    return first < end ? std::string(source_.text().substr(span(first).begin, span(end - 1).end - span(first).begin))
                       : std::string();
}

/// A head may go on over several lines with its options, and so may the expression of a `def`.
bool IndexedFile::starts_declaration(std::size_t position) const {
    const Token& first = token(position);
    const Token& before = token(position - 1);
    if (position == 0 || position >= tokens_.size()) {
        return true;
    }
    if (enclosing_brace(position) || first.kind != Token::Kind::word) {
        return false;
    }
    return (first.starts_line || before.is(";") || before.is("}")) && !before.is(",") &&
           !is_one_of(before, {"open", "override", "abstract", "extend"}) &&
           std::ranges::count(declaration_keywords(), first.text) > 0;
}

std::size_t IndexedFile::declaration_start(std::size_t position) const {
    position = std::min(position, tokens_.size() - std::min<std::size_t>(tokens_.size(), 1));
    while (!starts_declaration(position)) {
        --position;
    }
    return position;
}

std::size_t IndexedFile::declaration_end(std::size_t position) const {
    do {
        ++position;
    } while (!starts_declaration(position));
    return token(position - 1).is(";") ? position - 1 : position;
}

std::optional<Symbol> IndexedFile::variable_declared_at(std::size_t position, bool is_in_head) const {
    const Token& name = token(position);
    const Token& before = token(position - 1);
    if (!is_name(position) || before.is(".") ||
        (name.kind == Token::Kind::word && text::is_reserved(name.text, text::NameUse::variable))) {
        return {};
    }
    Symbol variable{.kind = Symbol::Kind::variable, .name = name.text, .file = &source_, .name_span = span(position)};
    // In `a, b: T`, both have the type, unless they are parameters or arguments.
    std::size_t colon = position + 1;
    while (!is_in_head && !before.is("(") && token(colon).is(",") && is_name(colon + 1)) {
        colon += 2;
    }
    if (token(colon).is(":") && !token(colon).starts_line) {
        const std::size_t type = colon + (token(colon + 1).is("exact") ? 2 : 1);
        variable.type = is_name(type) ? token(type).text : "";
        variable.signature = std::string(name.written) + ": " + text_between(colon + 1, type + 1);
        return variable;
    }
    if (before.is("let")) {
        std::size_t end = position + 1;
        while (!token(end).starts_line && !token(end).is(";") && !token(end).is("}") && !token(end).is("{")) {
            ++end;
        }
        variable.signature = text_between(position - 1, end);
        return variable;
    }
    const bool ends_item = token(position + 1).is(",") || token(position + 1).is(")");
    if (ends_item && (before.is("out") || (is_in_head && (before.is("(") || before.is(",") || before.is("in"))))) {
        variable.signature = name.written;
        return variable;
    }
    return {};
}

std::vector<Symbol> IndexedFile::variables_at(std::size_t position) const {
    // For each open brace, how many lie between it and the token. The outermost declaration of a name is the real one:
    // further in, `x: T` only narrows the type.
    std::map<std::optional<std::size_t>, std::size_t> distances;
    for (auto brace = enclosing_brace(position); distances.emplace(brace, distances.size()).second && brace;) {
        brace = enclosing_brace(*brace);
    }
    const std::size_t first = declaration_start(position);
    std::multimap<std::tuple<bool, std::size_t>, Symbol> ranked;
    for (std::size_t each = first + 2, end = declaration_end(first); each < end; ++each) {
        if (std::optional<Symbol> variable = variable_declared_at(each, !enclosing_brace(each))) {
            // A variable of another level is still a better answer than none: `if { x: T } then { x.f }` sees it.
            const auto distance = distances.find(enclosing_brace(each));
            const bool is_bare = variable->signature == token(each).written;
            ranked.emplace(
                std::tuple(is_bare, distance == distances.end() ? SIZE_MAX : distances.size() - distance->second),
                std::move(*variable));
        }
    }
    std::vector<Symbol> variables;
    variables.reserve(ranked.size());
    for (auto& [rank, variable] : ranked) {
        variables.push_back(std::move(variable));
    }
    return variables;
}

}  // namespace graft::lsp

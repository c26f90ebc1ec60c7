#include "editors/lsp/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "base/containers.hpp"
#include "rules/text/loader.hpp"
#include "rules/text/parser.hpp"

namespace graft::lsp {
namespace {

using Kind = Symbol::Kind;
using Keywords = std::vector<std::string_view>;

const Keywords head_keywords{"by",     "prints", "priority", "injective", "no_dangling",
                             "anchor", "policy", "when",     "stuck",     "confluent"};
const Keywords type_keywords{"bool", "int", "real", "string", "node", "exact", "flag", "part", "abstract"};
const Keywords clause_keywords{"not",   "and",  "or",   "exists", "optional", "forall", "either",
                               "if",    "then", "else", "let",    "merge",    "into",   "collect",
                               "count", "is",   "none", "true",   "false"};
const Keywords control_keywords{"any",    "or",     "try",  "if",   "else",   "while",    "until", "loop",
                                "repeat", "atomic", "skip", "halt", "merged", "unmerged", "out"};

}  // namespace

Document::Document(const SourceFile& source, const ReadOptions& options) : options_(options) {
    Diagnostics ignored;
    const text::Module syntax = text::parse_module(source, ignored);
    std::string name = std::filesystem::path(source.name()).stem().string();
    for (const text::Declaration& declaration : syntax.declarations) {
        name = declaration.kind == text::Declaration::Kind::module ? declaration.name : name;
        if (declaration.kind == text::Declaration::Kind::import) {
            imports_.push_back(declaration);
        }
    }
    files_.emplace_back(source, syntax, name);
    if (imports_.empty()) {
        return;
    }
    std::map<std::string, SourceFile> shipped;
    const ReadOptions remembering{.resolver = [&](const std::string& module) {
        std::optional<SourceFile> found = options.resolver(module);
        if (found) {
            shipped.emplace(found->name(), *found);
        }
        return found;
    }};
    // While an import is missing, only this file's own names are known.
    ignored.attempt([&] {
        Diagnostics of_imports;
        for (const text::LoadedModule& loaded : text::load_modules({source}, remembering, of_imports)) {
            if (const std::string& file = loaded.info.file; file != source.name()) {
                files_.emplace_back(shipped.contains(file) ? shipped.at(file) : SourceFile::read(file), loaded.syntax,
                                    loaded.info.name);
            }
        }
    });
}

Span Document::span_at(int line, int column) const {
    const std::size_t offset = offset_of(file().source(), line, column);
    const Span token = file().span(file().token_after(offset));
    return {offset, token.begin <= offset ? token.end : offset};
}

Span Document::import_leading_to(const std::string& other) const {
    const auto module = std::ranges::find(files_, other, [](const IndexedFile& each) { return each.source().name(); });
    const auto named = std::ranges::find_if(imports_, [&](const text::Declaration& wanted) {
        return wanted.names_file ? other.ends_with(wanted.name)
                                 : module != files_.end() && module->symbols().front().name == wanted.name;
    });
    const Place place = named != imports_.end() ? named->place : imports_.empty() ? Place{} : imports_.front().place;
    return span_at(place.line, place.column);
}

std::vector<Problem> Document::problems() const {
    const std::string& own = file().source().name();
    std::vector<Problem> problems;
    try {
        for (const std::string& warning : read_modules({file().source()}, options_).grammar.warnings) {
            int line = 0;
            int column = 0;
            int length = 0;
            // NOLINTNEXTLINE(cert-err34-c): the reader has written these numbers.
            if (warning.starts_with(own) &&
                std::sscanf(&warning[own.size()], ":%d:%d: %n", &line, &column, &length) == 2) {
                problems.push_back({span_at(line, column), warning.substr(own.size() + length), true});
            }
        }
    } catch (const InputError& error) {
        for (const Diagnostic& each : error.diagnostics()) {
            // A module may leave its open points to the modules that it is run with.
            if (each.message.starts_with("no module fills the open point")) {
                continue;
            }
            problems.push_back(
                each.file == own || each.file.empty()
                    ? Problem{span_at(each.line, each.column), each.message}
                    : Problem{import_leading_to(each.file),
                              fmt::format("{}:{}:{}: {}", each.file, each.line, each.column, each.message)});
        }
    }
    return problems;
}

std::vector<Symbol> Document::all(std::initializer_list<Kind> kinds) const {
    std::vector<Symbol> found;
    for (const IndexedFile& each : files_) {
        std::ranges::copy_if(each.symbols(), std::back_inserter(found),
                             [&](const Symbol& symbol) { return std::ranges::count(kinds, symbol.kind) > 0; });
    }
    return found;
}

std::vector<Symbol> Document::fields_of(const std::string& type) const {
    std::set<std::string> owners{type, ""};  // An `attribute` has no owner, and belongs to every node.
    for (std::size_t known = 0; known != owners.size();) {
        known = owners.size();
        for (const IndexedFile& each : files_) {
            for (const auto& [subtype, supertype] : each.supertypes()) {
                if (owners.contains(subtype)) {
                    owners.insert(supertype);
                }
            }
        }
    }
    std::vector<Symbol> fields = all({Kind::field});
    std::erase_if(fields, [&](const Symbol& field) { return !type.empty() && !owners.contains(field.owner); });
    return fields;
}

std::string Document::type_ending_at(std::size_t position) const {
    const IndexedFile& in = file();
    std::size_t first = position;
    while (in.is_name(first) && in.token(first - 1).is(".") && in.is_name(first - 2)) {
        first -= 2;
    }
    if (!in.is_name(first)) {
        return "";
    }
    if (is_one_of(in.token(first - 1), {":", "exact"})) {
        return in.token(first).text;
    }
    const auto type_among = [&](const std::vector<Symbol>& symbols, std::size_t name) {
        const auto found = std::ranges::find(symbols, in.token(name).text, &Symbol::name);
        return found == symbols.end() ? "" : found->type;
    };
    std::string type = type_among(in.variables_at(first), first);
    for (std::size_t field = first + 2; field <= position; field += 2) {
        type = type_among(fields_of(type), field);
    }
    return type;
}

/// An arrow whose head is not typed yet has a plain `-` for its tail, with a blank before it and none after it.
std::optional<std::size_t> Document::arrow_tail_before(std::size_t position) const {
    const IndexedFile& in = file();
    for (std::size_t each = position; each-- > 0 && !is_one_of(in.token(each), {"->", "{", "}", ";"});) {
        const Token& token = in.token(each);
        const bool is_unfinished = token.is("-") && each + 1 == position && token.follows_space && !token.starts_line &&
                                   in.is_name(each - 1) && in.source().text().substr(in.span(each).end, 1) != " ";
        if (token.kind == Token::Kind::arrow_tail || is_unfinished) {
            return each;
        }
        if (token.starts_line) {
            break;
        }
    }
    return {};
}

Completions Document::candidates(std::size_t position, bool is_on_new_line) const {
    const IndexedFile& in = file();
    const Token& before = in.token(position - 1);
    const std::optional<std::size_t> brace = in.enclosing_brace(position);
    if (!brace && (position == 0 || is_on_new_line || is_one_of(before, {";", "}", "open", "override", "abstract"}))) {
        return {{}, declaration_keywords()};
    }
    std::size_t keyword = in.declaration_start(position - 1);
    keyword += is_one_of(in.token(keyword), {"open", "override", "abstract", "extend"}) ? 1 : 0;
    const Token& declared = in.token(keyword);
    if (declared.is("import")) {
        return {all({Kind::module})};
    }
    if (!is_on_new_line && (is_one_of(before, {":", "exact", "is"}) || declared.is("type"))) {
        return {all({Kind::type}), type_keywords};
    }
    if (const std::optional<std::size_t> tail = is_on_new_line ? std::nullopt : arrow_tail_before(position)) {
        Completions labels{fields_of(*tail + 1 == position ? type_ending_at(*tail - 1) : "")};
        append(labels.symbols, all({Kind::path}));
        return labels;
    }
    if (declared.is("path")) {
        return {all({Kind::field, Kind::path})};
    }
    if (before.is(".")) {
        return {fields_of(type_ending_at(position - 2))};
    }
    const bool starts_item = is_on_new_line || is_one_of(before, {"{", ","});
    if (brace && starts_item && *brace > keyword + 3 && is_one_of(in.token(*brace - 2), {":", "exact"})) {
        return {fields_of(in.token(*brace - 1).text)};
    }
    const bool is_control = is_one_of(declared, {"function", "recipe", "control", "initial", "merge"});
    Completions found{in.variables_at(position - 1), !brace && !declared.is("def") ? head_keywords
                                                     : is_control                  ? control_keywords
                                                                                   : clause_keywords};
    append(found.symbols,
           is_control ? all({Kind::rule, Kind::procedure, Kind::constant}) : all({Kind::pattern, Kind::constant}));
    return found;
}

std::vector<Symbol> Document::declarations_at(std::size_t offset) const {
    const IndexedFile& in = file();
    std::size_t position = in.token_after(offset);
    if ((!in.is_name(position) || in.span(position).begin > offset) && in.span(position - 1).end == offset) {
        --position;
    }
    if (in.span(position).begin > offset) {
        return {};
    }
    for (const text::Declaration& wanted : imports_) {
        if (wanted.place.line == in.token(position).place.line &&
            wanted.place.column <= in.token(position).place.column) {
            std::vector<Symbol> modules = all({Kind::module});
            std::erase_if(modules, [&](const Symbol& module) {
                return wanted.names_file ? !module.file->name().ends_with(wanted.name) : module.name != wanted.name;
            });
            return modules;
        }
    }
    if (!in.is_name(position)) {
        return {};
    }
    const auto named = [&](std::vector<Symbol> symbols) {
        std::erase_if(symbols, [&](const Symbol& symbol) { return symbol.name != in.token(position).text; });
        symbols.resize(!symbols.empty() && symbols.front().kind == Kind::variable ? 1 : symbols.size());
        return symbols;
    };
    const auto own = std::ranges::find(in.symbols(), in.span(position).end,
                                       [](const Symbol& symbol) { return symbol.name_span.end; });
    if (own != in.symbols().end()) {
        return own->kind == Kind::field || own->kind == Kind::other ? std::vector{*own} : named(all({own->kind}));
    }
    const bool is_new_line = in.token(position).starts_line;
    if (std::vector<Symbol> found = named(candidates(position, is_new_line).symbols); !found.empty()) {
        return found;
    }
    if (in.token(position).kind == Token::Kind::word && !in.token(position - 1).is(".") &&
        (in.declaration_start(position) == position ||
         text::is_reserved(in.token(position).text, text::NameUse::variable))) {
        return {};
    }
    // The node may have been narrowed to a subtype, or the name may stand where the tokens do not show its kind.
    std::vector<Symbol> others = in.token(position - 1).is(".") ? std::vector<Symbol>() : in.variables_at(position);
    append(others,
           all({Kind::field, Kind::type, Kind::path, Kind::pattern, Kind::constant, Kind::rule, Kind::procedure}));
    return named(std::move(others));
}

Completions Document::completions_at(std::size_t offset) const {
    const IndexedFile& in = file();
    const std::string_view text = in.source().text();
    std::size_t position = offset == 0 ? 0 : in.token_after(offset - 1);
    const bool is_in_token = in.span(position).begin < offset && offset <= in.span(position).end;
    if (is_in_token && in.token(position).kind == Token::Kind::string && offset < in.span(position).end) {
        return {};
    }
    position += is_in_token && !in.is_name(position) ? 1 : 0;
    const std::size_t gap_begin = position == 0 ? 0 : in.span(position - 1).end;
    const std::string_view gap = text.substr(gap_begin, std::min(offset, in.span(position).begin) - gap_begin);
    if (gap.substr(gap.rfind('\n') + 1).find("//") != std::string_view::npos) {
        return {};
    }
    Completions found = candidates(position, gap.find('\n') != std::string_view::npos);
    std::set<std::string> seen;
    std::erase_if(found.symbols, [&](const Symbol& symbol) { return !seen.insert(symbol.name).second; });
    return found;
}

}  // namespace graft::lsp

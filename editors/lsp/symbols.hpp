#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/parsing/token.hpp"
#include "base/source.hpp"
#include "rules/text/syntax.hpp"

namespace graft::lsp {

/// Bytes of a source's text.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Something that a module declares.
struct Symbol {
    enum class Kind : std::uint8_t { module, type, field, constant, path, pattern, rule, procedure, other, variable };

    Kind kind = Kind::other;
    std::string name;
    std::string owner;      ///< The type that has this field or member.
    std::string type;       ///< The node type that a field or variable refers to.
    std::string signature;  ///< Its declaration without a body.
    std::string documentation;
    const SourceFile* file = nullptr;
    Span name_span;
    Span whole;
};

/// The tokens of one file and what it declares. The text may have any errors.
class IndexedFile {
public:
    IndexedFile(SourceFile source, const text::Module& syntax, const std::string& module_name);
    IndexedFile(const IndexedFile&) = delete;  // Its symbols point to its source.
    IndexedFile& operator=(const IndexedFile&) = delete;

    [[nodiscard]] const SourceFile& source() const { return source_; }
    /// The module first, and then in the order of the text. Each field follows its type.
    [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
    /// Pairs of a type and a direct supertype.
    [[nodiscard]] const std::multimap<std::string, std::string>& supertypes() const { return supertypes_; }

    /// A token without text if the position is out of range, so that callers can look around freely.
    [[nodiscard]] const Token& token(std::size_t position) const;
    [[nodiscard]] Span span(std::size_t position) const;
    /// The position of the first token that ends after the offset.
    [[nodiscard]] std::size_t token_after(std::size_t offset) const;
    [[nodiscard]] bool is_name(std::size_t position) const;
    /// The position of the innermost `{` that is open before a token.
    [[nodiscard]] std::optional<std::size_t> enclosing_brace(std::size_t position) const;
    /// The position of the first token of the declaration that a token is part of.
    [[nodiscard]] std::size_t declaration_start(std::size_t position) const;
    /// The variables of the declaration around a token. Of those with one name, the one that the token sees is first.
    [[nodiscard]] std::vector<Symbol> variables_at(std::size_t position) const;

private:
    void add(const text::Declaration& declaration);
    [[nodiscard]] std::size_t token_at(const Place& place) const;
    [[nodiscard]] bool starts_declaration(std::size_t position) const;
    [[nodiscard]] std::size_t declaration_end(std::size_t position) const;
    [[nodiscard]] std::string text_between(std::size_t first, std::size_t end) const;
    [[nodiscard]] std::optional<Symbol> variable_declared_at(std::size_t position, bool is_in_head) const;

    SourceFile source_;
    std::vector<Token> tokens_;
    std::vector<std::optional<std::size_t>> enclosing_braces_;  ///< For each token, and for the end of the text.
    std::vector<Symbol> symbols_;
    std::multimap<std::string, std::string> supertypes_;
};

/// The words with which a declaration can start.
const std::vector<std::string_view>& declaration_keywords();

bool is_one_of(const Token& token, std::initializer_list<std::string_view> texts);

/// The offset in the source's text of a place, whose column counts characters.
std::size_t offset_of(const SourceFile& source, int line, int column);

}  // namespace graft::lsp

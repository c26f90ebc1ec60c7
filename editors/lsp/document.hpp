#pragma once

#include <list>

#include "editors/lsp/symbols.hpp"
#include "rules/reader.hpp"

namespace graft::lsp {

struct Problem {
    Span span;
    std::string message;
    bool is_warning = false;
};

struct Completions {
    std::vector<Symbol> symbols;
    std::vector<std::string_view> keywords;
};

/// One version of a file that is being edited, with the modules that it imports.
class Document {
public:
    /// `options` must outlive this.
    Document(const SourceFile& source, const ReadOptions& options);

    [[nodiscard]] const IndexedFile& file() const { return files_.front(); }

    /// What the reader of grammars finds. An error in another module stands at the import that leads to it.
    [[nodiscard]] std::vector<Problem> problems() const;
    /// The declarations of the name at an offset. There may be several, as of an open point and what fills it.
    [[nodiscard]] std::vector<Symbol> declarations_at(std::size_t offset) const;
    [[nodiscard]] Completions completions_at(std::size_t offset) const;

private:
    /// What may stand at a token, by the tokens before it. `is_on_new_line` is about the place that is asked for.
    [[nodiscard]] Completions candidates(std::size_t position, bool is_on_new_line) const;
    [[nodiscard]] std::vector<Symbol> all(std::initializer_list<Symbol::Kind> kinds) const;
    /// All fields, if the type is empty.
    [[nodiscard]] std::vector<Symbol> fields_of(const std::string& type) const;
    /// The node type of the variable, declaration or chain of fields that ends at a token. Empty if it is not known.
    [[nodiscard]] std::string type_ending_at(std::size_t position) const;
    [[nodiscard]] std::optional<std::size_t> arrow_tail_before(std::size_t position) const;
    [[nodiscard]] Span span_at(int line, int column) const;
    [[nodiscard]] Span import_leading_to(const std::string& other) const;

    const ReadOptions& options_;
    std::list<IndexedFile> files_;  ///< This one first.
    std::vector<text::Declaration> imports_;
};

}  // namespace graft::lsp

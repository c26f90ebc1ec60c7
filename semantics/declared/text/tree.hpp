#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "semantics/declared/text/syntax.hpp"

namespace graft::declared {

using PhraseId = std::uint32_t;
inline constexpr PhraseId no_phrase = ~PhraseId{0};

/// Some bytes of a program's text, and the line and column of the first.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    int line = 0;
    int column = 0;
};

/// What one item of a production has read.
struct Filler {
    const Item* item = nullptr;
    PhraseId child = no_phrase;
    Value value;  ///< A reference's is the name, as a string.
    Span span;
};

struct Phrase {
    ProductionId production = 0;
    PhraseId parent = no_phrase;
    Span span;
    /// In the order of the text. The head of a table's column also has that column's entries, after its own fillers.
    std::vector<Filler> fillers;
};

/// A program without its brackets and layout. The first phrase is the root, and each comes after its parent.
using SyntaxTree = std::vector<Phrase>;

/// The phrases that head the columns of a table's row.
inline std::vector<PhraseId> column_heads(const Phrase& table, const Item& row) {
    std::vector<PhraseId> heads;
    for (const Filler& filler : table.fillers) {
        if (filler.item->kind == Item::Kind::child && filler.item->field == row.field) {
            heads.push_back(filler.child);
        }
    }
    return heads;
}

inline constexpr std::size_t longest_excerpt = 60;

/// Some source text on one line. If it is longer than `longest_excerpt`, it loses its middle.
std::string excerpt(std::string_view text);

/// The text of a program, which reads back as the same tree if the syntax is not ambiguous.
std::string print_program(const Syntax& syntax, const SyntaxTree& tree);
/// The same on one line.
std::string print_phrase(const Syntax& syntax, const SyntaxTree& tree);

/// One node for each phrase and each implicit name, with references resolved to edges. Throws `InputError` for a name
/// that is missing or declared twice.
///
/// A node that has a name in the program has it in the graph. With a `source`, each other node is named by its text and
/// place, as `x = 1 (count.act:3:5)`, so that whatever shows nodes speaks in the program's terms.
HostGraph program_graph(const Syntax& syntax, const SyntaxTree& tree, const SourceFile* source = nullptr);

/// The reverse, for the term below one node. Empty if some part of it has no production that fits, or if it is no tree.
std::optional<SyntaxTree> term_tree(const Syntax& syntax, const HostGraph& graph, NodeIndex root);

}  // namespace graft::declared

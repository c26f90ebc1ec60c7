#pragma once

#include <limits>
#include <map>
#include <set>
#include <unordered_map>

#include "semantics/declared/search/choices.hpp"
#include "semantics/declared/text/tree.hpp"

namespace graft::declared {

/// The programs of a syntax, as far as its `search` blocks let them through. Threads may share it.
class ProgramSpace {
public:
    /// The size of what cannot be written at all.
    static constexpr unsigned impossible = std::numeric_limits<unsigned>::max() / 8;

    /// What the syntax and the hints say about one item of a production.
    struct Bounds {
        bool is_excluded = false;
        bool is_fresh = false;
        std::vector<Value> values;              ///< The literals or names to choose from.
        std::vector<ProductionId> productions;  ///< Of a child.
        unsigned fewest = 0;                    ///< Of a repetition, or of a column's entries.
        unsigned most = impossible;
        unsigned least_size = impossible;
        std::vector<std::string> named_types;  ///< Those that a reference may lead to.
        std::vector<const Item*> rows;         ///< Of the table whose columns this child heads.
        bool fills_node = false;               ///< It does, or an item inside it.
        bool has_row = false;
        /// It is the element of a list whose order means nothing, so the largest elements can come first.
        bool can_be_sorted = false;
    };

    /// The names that generated programs give to the nodes of one type.
    struct NamePool {
        std::vector<std::string> fixed;  ///< They mean something, so renaming them gives another program.
        std::vector<std::string> free;
        std::size_t in_use = 0;  ///< How many of the free ones a reference may bring into play.
    };

    /// Throws `InputError` for a hint that does not fit the syntax, or that leaves infinitely many programs of one
    /// size.
    ProgramSpace(const ConcreteSyntax& declared, const TypeGraph& types);

    /// A program of just that size; empty if these choices lead to none. Its names are resolved only later.
    [[nodiscard]] std::optional<SyntaxTree> generate(unsigned size, Choices& choices) const;
    /// Equal for programs that differ only in free names, in fresh values and in the order of unordered lists.
    [[nodiscard]] std::string canonical_form(const SyntaxTree& tree) const;
    [[nodiscard]] unsigned size_of(const SyntaxTree& tree) const;
    /// The hints, in words: what a search has left out.
    [[nodiscard]] const std::vector<std::string>& restrictions() const { return restrictions_; }

    /// With a production for each hole, `?T` and `?T*`.
    Syntax syntax;
    std::vector<unsigned> weights;      ///< Per production.
    std::vector<unsigned> least_sizes;  ///< Per production.
    std::unordered_map<const Item*, Bounds> bounds;
    std::map<std::string, NamePool, std::less<>> pools;
    std::vector<ProductionId> roots;
    std::optional<SyntaxTree> program_template;
    /// For the production of a hole: the productions that may fill it, and whether any number of phrases may.
    std::map<ProductionId, std::pair<std::vector<ProductionId>, bool>> holes;
    unsigned least_size = 0;  ///< Of a program.

private:
    class Reader;

    std::vector<std::string> restrictions_;
};

/// The phrase, from this one outwards, within which a name of the type is looked up first; `no_phrase` for the program.
inline PhraseId scope_of_name(const Syntax& syntax, const SyntaxTree& tree, const NamedType& type, PhraseId phrase) {
    if (type.scope.scope.empty()) {
        return no_phrase;
    }
    while (phrase != no_phrase &&
           !syntax.hierarchy.is_subtype(syntax.productions[tree[phrase].production].type, type.scope.scope)) {
        phrase = tree[phrase].parent;
    }
    return phrase;
}

}  // namespace graft::declared

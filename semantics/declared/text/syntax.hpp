#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/model/type_hierarchy.hpp"
#include "semantics/declared/text/lexicon.hpp"

namespace graft::declared {

using ProductionId = std::uint32_t;
using NonterminalId = std::uint32_t;

/// The field through which the nodes of an ordered list hang together.
inline constexpr std::string_view successor_field = "next";

/// A part of a production, with its names looked up.
struct Item {
    enum class Kind : std::uint8_t {
        layout,     ///< Only printed: `text` is blanks and line ends, or empty to leave no blank.
        literal,    ///< `terminal`, printed as `text`
        token,      ///< `terminal`, whose value is dropped
        constant,   ///< A literal that gives `field` the value `constant`, or sets it if it is a flag.
        value,      ///< `terminal`, whose value of sort `sort` goes to `field`
        own_name,   ///< The same, and the value is the node's name. `field` may be empty.
        reference,  ///< `terminal`, the name of a node of type `type`, to which `field` leads
        child,      ///< A phrase of `nonterminal`, to whose node `field` leads.
        inner,      ///< A phrase of `nonterminal` that stands for the whole production.
        row,        ///< For each node in `field`, an optional child `parts[0]`, with `parts[1]` between them.
        sequence,
        choice,
        repeat,  ///< `parts[0]`, separated by `parts[1]` if there is one
    };

    Kind kind = Kind::sequence;
    std::string text;
    TerminalId terminal = 0;
    NonterminalId nonterminal = 0;
    std::string field;
    std::string type;
    std::string qualifier;
    Sort sort = Sort::string;
    std::optional<Value> constant;
    bool is_chained = false;    ///< The field leads to the first of several children, and each to its successor.
    bool is_unordered = false;  ///< The field leads to each of several nodes or values.
    bool may_be_absent = false;
    bool may_repeat = false;
    std::vector<Item> parts;
    Place place;

    [[nodiscard]] bool is_phrase() const { return kind == Kind::child || kind == Kind::inner; }
    /// Whether the tree records it.
    [[nodiscard]] bool fills_node() const { return kind >= Kind::constant && kind <= Kind::inner; }
};

/// Calls `visit` on an item and on all its parts.
template <typename SomeItem, typename Visit>
void for_each_item(SomeItem& item, const Visit& visit) {
    visit(item);
    for (auto& part : item.parts) {
        for_each_item(part, visit);
    }
}

/// A production, with its names looked up.
struct Form {
    std::string type;
    Item body;
    bool is_bracket = false;
    Place place;
};

/// A type whose nodes have names.
struct NamedType {
    NameScope scope;
    const Item* name = nullptr;  ///< Its `own_name` item.
};

/// A concrete syntax that has been checked against its types. Items keep their addresses.
class Syntax {
public:
    /// Throws `InputError` with all the flaws of the syntax.
    Syntax(const ConcreteSyntax& declared, TypeGraph type_graph);
    Syntax(const Syntax&) = delete;
    Syntax& operator=(const Syntax&) = delete;

    /// The productions whose phrases may stand for a node of the type.
    [[nodiscard]] std::vector<ProductionId> productions_of(std::string_view type) const;
    /// The named types that a reference to the type may mean.
    [[nodiscard]] std::vector<std::string> named_subtypes(std::string_view type) const;

    TypeGraph types;
    TypeHierarchy hierarchy;
    Lexicon lexicon;
    std::vector<Form> productions;
    /// Each is a sorted set of productions: those of a type, less those that priorities rule out. The first is the
    /// program's.
    std::vector<std::vector<ProductionId>> nonterminals;
    std::map<std::string, NamedType, std::less<>> named_types;
};

}  // namespace graft::declared

#pragma once

// What modules say about the text of their language's programs, as it was written. `semantics/declared` checks it
// against the types, and parses, prints and enumerates programs by it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rules/grammar.hpp"

namespace graft {

/// A part of a production's right-hand side.
struct SyntaxItem {
    enum class Kind : std::uint8_t {
        literal,   ///< `"text"`. Blanks and line ends around the text only lay out what is printed.
        word,      ///< `field`, `field:form` or `field:"text"`; or a token that fills no field
        name,      ///< `@field`, which declares or refers to a name; `field` may be empty
        inner,     ///< `_`, the phrase that a pair of brackets stands for
        row,       ///< `field.column by "text"`: one more entry for the list `column` of each node in `field`
        sequence,  ///< of `parts`
        choice,    ///< among `parts`
        repeat,    ///< `parts[0]`, separated by `parts[1]` if there is one
    };

    Kind kind = Kind::sequence;
    std::string field;
    std::string form;  ///< A token, or a subtype of the field's type.
    std::optional<std::string> text;
    std::string column;
    std::string qualifier;  ///< Of a name: the field that refers to the scope in which it is looked up.
    bool may_be_absent = false;
    bool may_repeat = false;
    std::vector<SyntaxItem> parts;
    Place place;
};

struct Production {
    std::string type;
    SyntaxItem body;
    Place place;
};

struct TokenDefinition {
    std::string name;
    std::string pattern;  ///< A regular expression. Its first group, if it has one, is the token's value.
    bool is_caseless = false;
    std::string format = "{}";  ///< How a value is printed.
    Place place;
};

enum class Associativity : std::uint8_t { none, left, right };

struct PriorityLevel {
    Associativity associativity = Associativity::none;
    std::vector<std::string> types;
    Place place;
};

/// How the names of a type are resolved. By default each must be declared once in the whole program.
struct NameScope {
    std::string type;
    std::string scope;  ///< The type of the enclosing nodes that each have names of their own; empty for the program.
    bool is_implicit = false;  ///< The first mention of a name creates its node.
    Place place;
};

/// A line of a `search` block: `word type.field = values`.
struct SearchHint {
    std::string word;
    std::string type;
    std::string field;
    std::vector<Value> values;
    Place place;
};

struct ConcreteSyntax {
    std::vector<Production> productions;  ///< A program is a phrase of the first one's type.
    std::vector<TokenDefinition> tokens;
    /// How each kind of comment starts and ends. With an empty end, it runs to the end of the line.
    std::vector<std::pair<std::string, std::string>> comments;
    std::vector<std::vector<PriorityLevel>> priorities;  ///< Each chain from its tightest level to its loosest.
    std::vector<NameScope> scopes;
    std::vector<std::pair<std::string, Place>> newline_texts;  ///< The literals for which a line end may stand.
    bool is_caseless = false;                                  ///< Of the literals.
    /// The members of the enumeration that a field holds, by the declaring type and the field's label.
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> enumerations;

    /// Its control program turns a parsed program into a start graph.
    std::optional<Grammar> elaboration;

    std::vector<SearchHint> search_hints;
    /// Error rules. A search passes over the programs in whose start graph one matches.
    std::vector<Rule> search_filters;
};

}  // namespace graft

#pragma once

// A module as it was written: no name is resolved yet.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rules/expectation.hpp"
#include "rules/model/concrete_syntax.hpp"

namespace graft::text {

struct TypeSyntax {
    enum class Kind : std::uint8_t { missing, node, value, flag, label_variable };

    Kind kind = Kind::missing;
    Sort sort = Sort::integer;
    bool exact = false;
    std::string name;  ///< Of a node type, empty for `node`; or of a label variable.
    Place place;
};

/// An expression, path or clause.
struct Term {
    enum class Kind : std::uint8_t {
        literal,      ///< `text`, of `sort`
        name,         ///< `text`; that of a label variable starts with `$`
        anything,     ///< `_`
        nothing,      ///< `none`
        declaration,  ///< `text: type { parts }`, each an initialiser
        initialiser,  ///< `text = parts[0]`, or a flag
        field,        ///< `parts[0].text`
        present,      ///< `parts[0] != none`
        operation,    ///< `op` on `parts`
        call,         ///< `text(parts)`
        count,        ///< `count { parts }`
        chain,        ///< `parts[0] -parts[1]-> parts[2] ...`
        is,           ///< `parts[0] is parts[1]`
        label,        ///< Of `label_kind`, among the names `parts` unless `negated`; `text` is its variable.
        path,         ///< `path_kind` of `parts`
        level,        ///< `quantifier text { parts }`
        conditional,  ///< `if parts[0] then parts[1] else parts[2]`, three levels
        create,       ///< `+ parts[0]`
        erase,        ///< `- parts[0]`
        assign,       ///< `parts[0] := parts[1]`
        let,          ///< `let text = parts[0]`
        merge,        ///< `merge parts[0] into parts[1]`
        collect,      ///< `collect parts[0] = op(parts[1])`
        out,          ///< The argument `out text`
        repetition,   ///< `for text in parts[0]..parts[1] { parts[2] ... }`
    };

    Kind kind = Kind::nothing;
    Operator op = Operator::add;
    Sort sort = Sort::integer;
    Quantifier quantifier = Quantifier::exists;
    LabelKind label_kind = LabelKind::edge;
    Path::Kind path_kind = Path::Kind::empty;
    bool negated = false;
    int depth = 0;
    std::string text;
    std::shared_ptr<const TypeSyntax> type;
    std::vector<Term> parts;
    std::vector<Term> indices;  ///< Of a name or declaration in a start graph: `text[i, j]`.
    Place place;

    [[nodiscard]] bool is_operation(Operator which) const { return kind == Kind::operation && op == which; }
    [[nodiscard]] bool is_logical() const {
        return is_operation(Operator::logical_not) || is_operation(Operator::logical_and) ||
               is_operation(Operator::logical_or);
    }
    [[nodiscard]] bool is_plain_label() const {
        return kind == Kind::label && parts.size() == 1 && !negated && text.empty();
    }
};

struct StatementSyntax {
    Statement::Kind kind = Statement::Kind::sequence;
    Statement::Steps steps = Statement::Steps::all;
    bool is_default_group = false;
    std::vector<StatementSyntax> children;
    std::string callee;
    std::vector<Term> arguments;
    Place place;
};

struct ParameterSyntax {
    std::string name;
    std::optional<Direction> direction;
    TypeSyntax type;
    Place place;
};

struct FieldSyntax {
    EdgeType edge;  ///< Without its source, target and range.
    TypeSyntax target;
    std::vector<Term> range;  ///< None, or both ends.
};

struct Declaration {
    enum class Kind : std::uint8_t {
        // clang-format off
        module, import, type, extension, attribute, param, setting, path, pattern, rule, procedure, control,
        initial, merge, start, function, enumeration, garbage, syntax, elaboration, search, test,
        // clang-format on
    };

    Kind kind = Kind::module;
    std::string name;
    Place place;
    std::string documentation;
    bool is_open = false;
    bool is_override = false;
    bool is_abstract = false;
    bool names_file = false;  ///< Of an import.
    bool has_body = false;
    bool has_syntax_error = false;

    std::vector<ParameterSyntax> parameters;
    /// Clauses, a value, a path, the names of supertypes or of what may be merged.
    std::vector<Term> terms;
    std::vector<FieldSyntax> fields;
    StatementSyntax statement;

    /// The options that need no lookup, in the shape that they will have.
    Rule rule;
    Procedure procedure;
    std::vector<Term> label;
    std::vector<Term> output;
    std::vector<Term> anchors;
    std::optional<Term> owner;

    TypeSyntax result_type;  ///< Of a function's case, whose clauses are in `terms`.
    std::optional<Term> result;

    std::shared_ptr<ConcreteSyntax> syntax;  ///< Of a `syntax` or `search` block.
    std::vector<Declaration> parts;          ///< The filters of a `search`, or the results that a test expects.
    std::shared_ptr<Expectation> test;
    bool has_start = false;  ///< Of a test: `terms` is its start graph.
    std::optional<StatementSyntax> applied;
};

struct Module {
    std::vector<Declaration> declarations;
    /// The names in text that could not be parsed. They may be declared there, so they are not reported as unknown.
    std::vector<std::string> unparsed_names;
};

}  // namespace graft::text

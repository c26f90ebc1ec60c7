#pragma once

// A recursive-descent parser. Each function reads one phrase at the cursor.

#include <optional>
#include <vector>

#include "rules/text/cursor.hpp"

namespace graft::text {

Module parse_module(const SourceFile& source, Diagnostics& diagnostics);

/// Expressions and conditions are one phrase.
Term parse_expression(Cursor& in);
/// `a else b`, the rest of a value that starts with `if condition then`.
Term parse_branches(Cursor& in, Term condition, const Place& place);
/// A variable and the fields read from it.
Term parse_field_chain(Cursor& in);
/// A string with `{expressions}` in it.
std::vector<Term> parse_template(Cursor& in);
TypeSyntax parse_type(Cursor& in);

Term parse_path(Cursor& in);
/// A label of the kind `otherwise`, unless `?` or `:` says which.
Term parse_label(Cursor& in, LabelKind otherwise);

/// `{ clauses }`
std::vector<Term> parse_clauses(Cursor& in);
/// A level that starts with `exists`, `forall` or `either`. Empty at any other word.
std::optional<Term> parse_quantified(Cursor& in);
/// `name { clauses }`, after the quantifier.
Term parse_level(Cursor& in, Quantifier quantifier, const Place& place);

/// `{ statements }`
StatementSyntax parse_statements(Cursor& in);
/// A statement, or a choice among several.
StatementSyntax parse_control_statement(Cursor& in);

/// The body of `syntax` or `search`.
void parse_syntax_block(Cursor& in, Declaration& declaration);
void parse_test_block(Cursor& in, Declaration& declaration);

/// `a..b`, whose ends become the next parts of `whole`.
void parse_range(Cursor& in, Term& whole);

/// Adds a part to a term, within the limit on nesting.
void attach(Cursor& in, Term& whole, Term part);

template <typename... Parts>
Term compose(Cursor& in, Term whole, Parts... parts) {
    (attach(in, whole, std::move(parts)), ...);
    return whole;
}

/// A term of kind `name`.
Term parse_name(Cursor& in, std::string_view what, NameUse use);

}  // namespace graft::text

#include <algorithm>
#include <utility>

#include "base/parsing/infix.hpp"
#include "rules/operators.hpp"
#include "rules/text/parser.hpp"
#include "rules/text/precedence.hpp"

namespace graft::text {
namespace {

Term parse_at(Cursor& in, Precedence loosest);

Term operation_at(Operator op, const Place& place) {
    return {.kind = Term::Kind::operation, .op = op, .place = place};
}

Term parse_literal(Cursor& in, Sort sort, const std::string& sign = {}) {
    Term literal{.kind = Term::Kind::literal, .sort = sort, .place = in.place()};
    literal.text = sign + in.take().text;
    return literal;
}

bool at_number(const Cursor& in) {
    return in.at(Token::Kind::integer) || in.at(Token::Kind::real);
}

Term parse_numeral(Cursor& in, const std::string& sign = {}) {
    return parse_literal(in, in.at(Token::Kind::integer) ? Sort::integer : Sort::real, sign);
}

/// `: type { initialisers }`
Term parse_typed(Cursor& in, std::string name, const Place& place) {
    Term declaration{.kind = Term::Kind::declaration, .text = std::move(name), .place = place};
    in.expect(":");
    declaration.type = std::make_shared<const TypeSyntax>(parse_type(in));
    const auto initialiser = [&] {
        Term field = parse_name(in, "a field", NameUse::label);
        field.kind = Term::Kind::initialiser;
        if (in.accept("=")) {
            attach(in, field, parse_expression(in));
        } else if (in.continues(":") || in.continues(":=")) {
            in.expected("'='");
        }
        attach(in, declaration, std::move(field));
    };
    if (in.continues("{")) {
        in.block(initialiser, ",");
    }
    return declaration;
}

Term parse_named(Cursor& in) {
    if (in.at("count") && in.continues("{", 1)) {
        const Place place = in.place();
        in.take();
        Term count = parse_level(in, Quantifier::forall, place);
        count.kind = Term::Kind::count;
        return count;
    }
    Term term = parse_name(in, "an expression", NameUse::variable);
    if (in.accept_on_line("[")) {
        in.list([&] { term.indices.push_back(parse_expression(in)); }, "]");
    }
    if (in.continues(":")) {
        Term declaration = parse_typed(in, term.text, term.place);
        declaration.indices = std::move(term.indices);
        return declaration;
    }
    if (term.indices.empty() && in.accept_on_line("(")) {
        term.kind = Term::Kind::call;
        in.list([&] { attach(in, term, parse_expression(in)); }, ")");
    }
    return term;
}

Term parse_primary(Cursor& in) {
    const Place place = in.place();
    if (at_number(in)) {
        return parse_numeral(in);
    }
    if (in.at(Token::Kind::string) || in.at("true") || in.at("false")) {
        return parse_literal(in, in.at(Token::Kind::string) ? Sort::string : Sort::boolean);
    }
    if (in.accept("(")) {
        Term inner = parse_expression(in);
        in.expect(")");
        return inner;
    }
    if (in.accept("$")) {
        return {.kind = Term::Kind::name, .text = "$" + in.name("a label variable"), .place = place};
    }
    if (in.accept("none")) {
        return {.kind = Term::Kind::nothing, .place = place};
    }
    if (in.accept("_") && !in.continues(":")) {
        return {.kind = Term::Kind::anything, .place = place};
    }
    return in.at(":") ? parse_typed(in, "", place) : parse_named(in);
}

Term parse_fields(Cursor& in, Term term) {
    while (in.accept_on_line(".")) {
        Term field = parse_name(in, "a field", NameUse::label);
        field.kind = Term::Kind::field;
        term = compose(in, std::move(field), std::move(term));
    }
    return term;
}

/// The condition that a level does not hold.
Term negated_level(Cursor& in, Term level, const Place& place) {
    if (level.quantifier == Quantifier::exists) {
        level.quantifier = Quantifier::none;
        return level;
    }
    return compose(in, {.kind = Term::Kind::level, .quantifier = Quantifier::none, .place = place}, std::move(level));
}

Term parse_prefix(Cursor& in) {
    const Place place = in.place();
    if (in.accept("if")) {
        Term condition = parse_expression(in);
        in.expect("then");
        return parse_branches(in, std::move(condition), place);
    }
    if (in.accept("not")) {
        if (std::optional<Term> level = parse_quantified(in)) {
            return negated_level(in, std::move(*level), place);
        }
        if (in.at("{") || (in.at_name() && !in.at("count") && !in.at("not") && in.continues("{", 1))) {
            return parse_level(in, Quantifier::none, place);
        }
        return compose(in, operation_at(Operator::logical_not, place), parse_at(in, Precedence::negation));
    }
    // As an operand, a level is a condition like any other: it has no effects, and under `forall` it selects.
    if (in.at("{", 1) || (in.at("forall") && in.at("+", 1) && in.at("{", 2))) {
        if (std::optional<Term> level = parse_quantified(in)) {
            return compose(in, operation_at(Operator::logical_not, place), negated_level(in, std::move(*level), place));
        }
    }
    if (in.at("{")) {
        in.expected("an expression", "; as a condition, clauses are written 'exists { }'");
    }
    if (in.accept("-")) {
        return at_number(in) ? parse_numeral(in, "-")
                             : compose(in, operation_at(Operator::negate, place), parse_at(in, Precedence::unary));
    }
    if (in.at("!") || in.at("&") || in.at("|")) {
        in.expected("an expression", "; conditions are joined by the words 'not', 'and' and 'or'");
    }
    if (in.accept("~")) {
        return compose(in, operation_at(Operator::bit_not, place), parse_at(in, Precedence::unary));
    }
    return parse_fields(in, parse_primary(in));
}

Term parse_chain(Cursor& in, Term first) {
    const Place place = first.place;
    Term chain = compose(in, {.kind = Term::Kind::chain, .place = place}, std::move(first));
    while (in.at(Token::Kind::arrow_tail)) {
        in.take();
        attach(in, chain, parse_path(in));
        in.expect("->");
        attach(in, chain, parse_at(in, tighter(Precedence::comparison)));
    }
    return chain;
}

/// A comparison with `none` asks whether a field is present.
Term infix_term(Cursor& in, Term operation, Term left, Term right) {
    const bool is_equality = operation.op == Operator::equal || operation.op == Operator::not_equal;
    if (!is_equality || right.kind != Term::Kind::nothing) {
        return compose(in, std::move(operation), std::move(left), std::move(right));
    }
    Term present = compose(in, {.kind = Term::Kind::present, .place = operation.place}, std::move(left));
    return operation.op == Operator::not_equal
               ? present
               : compose(in, operation_at(Operator::logical_not, operation.place), std::move(present));
}

/// `<-a-` or `<-a+-`, without blanks.
bool at_left_arrow(const Cursor& in) {
    const std::size_t tail = in.at("+", 3) || in.at("*", 3) ? 4 : 3;
    return in.continues("<") && in.at("-", 1) && in.at("-", tail) &&
           in.peek(tail).place.column == in.place().column + static_cast<int>(tail - 1 + in.peek(2).text.size());
}

std::optional<InfixOperator<Operator>> infix_at(const Cursor& in) {
    if (!in.at(Token::Kind::symbol) && !in.at("and") && !in.at("or")) {
        return {};
    }
    for (const auto& [op, precedence] : infix_operators) {
        const bool is_logical = precedence < Precedence::negation;
        if ((is_logical ? in.at(name_of(op)) : in.continues(name_of(op))) && !at_left_arrow(in)) {
            return {{op, static_cast<int>(precedence), is_logical ? Grouping::any : Grouping::left}};
        }
    }
    return {};
}

Term parse_at(Cursor& in, Precedence loosest) {
    const Nesting nesting = in.nest();
    const auto operand = [&](int power) { return parse_at(in, static_cast<Precedence>(power)); };
    const auto join = [&](Operator op, const Place& place, Term left, Term right) {
        return infix_term(in, operation_at(op, place), std::move(left), std::move(right));
    };
    const auto next_operator = [&] { return infix_at(in); };
    Term term = parse_prefix(in);
    while (true) {
        term = with_infixes(in, std::move(term), static_cast<int>(loosest), next_operator, operand, join);
        const Place& place = in.place();
        if (loosest <= Precedence::comparison && in.at(Token::Kind::arrow_tail)) {
            term = parse_chain(in, std::move(term));
        } else if (loosest <= Precedence::comparison && in.accept_on_line("is")) {
            Term label = parse_label(in, LabelKind::type);
            term = compose(in, {.kind = Term::Kind::is, .place = place}, std::move(term), std::move(label));
        } else if (loosest <= Precedence::comparison && in.accept_on_line("in")) {
            term = compose(in, operation_at(Operator::within, place), std::move(term));
            parse_range(in, term);
        } else if (at_left_arrow(in)) {
            throw InputError(place, "arrows point to the right; an edge against the arrow is written 'x -~label-> y'");
        } else {
            return term;
        }
    }
}

/// Reads the expression that starts after the `{` at `opening` in a string, and returns the position of its `}`.
std::size_t parse_placeholder(Cursor& in, std::size_t opening, const Place& place, std::vector<Term>& parts) {
    const std::string& text = in.peek().text;
    std::size_t closing = opening + 1;
    bool in_string = false;
    for (int braces = 0; closing < text.size() && (in_string || braces > 0 || text[closing] != '}'); ++closing) {
        in_string = in_string != (text[closing] == '"');
        braces += in_string ? 0 : static_cast<int>(text[closing] == '{') - static_cast<int>(text[closing] == '}');
        closing += text[closing] == '\\' ? 1 : 0;
    }
    if (closing >= text.size()) {
        throw InputError(place, "expected an expression and '}'; write a brace itself as '{{'");
    }
    Cursor inner(std::string_view(text).substr(opening + 1, closing - opening - 1), place, in.diagnostics());
    parts.push_back(parse_expression(inner));
    if (!inner.at_end()) {
        inner.expected("'}'");
    }
    return closing;
}

}  // namespace

void attach(Cursor& in, Term& whole, Term part) {
    whole.depth = std::max(whole.depth, part.depth + 1);
    check_nesting(whole.depth, in.place());
    whole.parts.push_back(std::move(part));
}

Term parse_name(Cursor& in, std::string_view what, NameUse use) {
    Term term{.kind = Term::Kind::name, .place = in.place()};
    term.text = in.name(what, use);
    return term;
}

Term parse_expression(Cursor& in) {
    return parse_at(in, Precedence::conditional);
}

void parse_range(Cursor& in, Term& whole) {
    attach(in, whole, parse_at(in, tighter(Precedence::comparison)));
    in.expect("..");
    attach(in, whole, parse_at(in, tighter(Precedence::comparison)));
}

Term parse_branches(Cursor& in, Term condition, const Place& place) {
    Term term = compose(in, operation_at(Operator::if_then_else, place), std::move(condition), parse_expression(in));
    in.expect("else");
    return compose(in, std::move(term), parse_expression(in));
}

Term parse_field_chain(Cursor& in) {
    return parse_fields(in, parse_name(in, "a variable", NameUse::variable));
}

std::vector<Term> parse_template(Cursor& in) {
    if (!in.at(Token::Kind::string)) {
        in.expected("a string");
    }
    const std::string& text = in.peek().text;
    std::vector<Term> parts;
    bool in_literal = false;
    Place inside = in.place();  // Just after the byte `counted`.
    inside.column += 2;
    std::size_t counted = 0;
    for (std::size_t position = 0; position < text.size(); ++position) {
        const bool is_doubled = text.compare(position, 2, "{{") == 0 || text.compare(position, 2, "}}") == 0;
        if (text[position] == '{' && !is_doubled) {
            inside.column += static_cast<int>(std::count_if(&text[counted], &text[position], starts_character));
            counted = position;
            position = parse_placeholder(in, position, inside, parts);
            in_literal = false;
            continue;
        }
        if (!std::exchange(in_literal, true)) {
            parts.push_back({.kind = Term::Kind::literal, .sort = Sort::string, .place = in.place()});
        }
        parts.back().text += text[position];
        position += is_doubled ? 1 : 0;
    }
    if (parts.empty()) {
        parts.push_back({.kind = Term::Kind::literal, .sort = Sort::string, .place = in.place()});
    }
    in.take();
    return parts;
}

TypeSyntax parse_type(Cursor& in) {
    TypeSyntax type{.kind = TypeSyntax::Kind::node, .exact = in.accept("exact"), .place = in.place()};
    const std::optional<Sort> sort = in.at(Token::Kind::word) ? sort_named(in.peek().text) : std::nullopt;
    if (sort && !type.exact) {
        in.take();
        type.kind = TypeSyntax::Kind::value;
        type.sort = *sort;
    } else if (!type.exact && in.accept("$")) {
        type.kind = TypeSyntax::Kind::label_variable;
        type.name = "$" + in.name("a label variable");
    } else if (!in.accept("node")) {
        type.name = in.name("a type", NameUse::type);
    }
    return type;
}

}  // namespace graft::text

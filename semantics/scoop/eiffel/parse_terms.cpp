#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/parsing/infix.hpp"
#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

bool at_free_operator(const Tokens& tokens) {
    const std::string& text = tokens.peek().text;
    return tokens.at(Token::Kind::symbol) &&
           (text.find_first_of("@#|&") == 0 ||
            (text.starts_with(mathematical_lead_byte) && text != "∀" && text != "∃" && text != "⟳" && text != "⟲"));
}

std::optional<InfixOperator<std::string_view>> infix_at(const Tokens& tokens) {
    static const std::map<std::string_view, int> powers{
        {"implies", 1}, {"or", 2}, {"xor", 2}, {"and", 3},  {"=", 4},  {"/=", 4}, {"~", 4},
        {"/~", 4},      {"<", 4},  {"<=", 4},  {">", 4},    {">=", 4}, {"+", 5},  {"-", 5},
        {"*", 6},       {"/", 6},  {"//", 6},  {"\\\\", 6}, {"^", 7},
    };
    if (at_free_operator(tokens)) {
        constexpr int tightest = 8;
        return {{tokens.peek().text, tightest, Grouping::left, 1U}};
    }
    const auto found = powers.find(tokens.peek().text);
    if (found == powers.end() || !tokens.at(found->first)) {
        return {};
    }
    // The strict operators are evaluated lazily too.
    const bool has_two_words = (tokens.at("and") && tokens.at("then", 1)) || (tokens.at("or") && tokens.at("else", 1));
    return {{found->first, found->second, tokens.at("^") ? Grouping::right : Grouping::left, has_two_words ? 2U : 1U}};
}

void add_operand(Term& term, Term operand) {
    term.height = std::max(term.height, operand.height + 1);
    check_nesting(term.height, term.place);
    term.operands.push_back(std::move(operand));
}

Term applied(Term term, Term operand) {
    add_operand(term, std::move(operand));
    return term;
}

void parse_operands(Tokens& tokens, Term& term, std::string_view closer) {
    if (!tokens.at(closer)) {
        do {
            add_operand(term, parse_term(tokens));
        } while (tokens.accept(","));
    }
    tokens.expect(closer);
}

Term with_arguments(Tokens& tokens, Term term) {
    if (tokens.accept("(")) {
        parse_operands(tokens, term, ")");
    }
    return term;
}

std::optional<TypeText> parse_braced_type(Tokens& tokens) {
    if (!tokens.accept("{")) {
        return std::nullopt;
    }
    TypeText type = parse_type(tokens);
    tokens.expect("}");
    return type;
}

Term parse_literal(Tokens& tokens) {
    Term term{.place = tokens.place()};
    switch (tokens.peek().kind) {
        case Token::Kind::integer:
            term.kind = Term::Kind::integer;
            term.number = static_cast<std::int64_t>(std::stoull(tokens.peek().text));
            term.is_above_int64 = term.number < 0;
            term.is_bit_pattern = tokens.peek().written.find_first_of("xXcCbB") == 1;
            break;
        case Token::Kind::character:
            term.kind = Term::Kind::character;
            term.number = tokens.peek().number();
            break;
        case Token::Kind::string:
            term.kind = Term::Kind::string;
            term.name = tokens.peek().text;
            break;
        case Token::Kind::real:
            term.kind = Term::Kind::real;
            term.name = tokens.peek().text;
            break;
        default:
            if (tokens.at("true") || tokens.at("false")) {
                term.kind = Term::Kind::boolean;
                term.number = tokens.at("true") ? 1 : 0;
            } else if (tokens.at("current")) {
                term.kind = Term::Kind::current;
            } else if (!tokens.at("void")) {
                tokens.expected("an expression");
            }
    }
    tokens.take();
    return term;
}

Term parse_primary(Tokens& tokens);
Term parse_unary(Tokens& tokens);

/// `{INTEGER_64} 10`, `{STRING} ?`, or `{INTEGER}` alone.
Term parse_typed(Tokens& tokens) {
    Term typed{.kind = Term::Kind::type, .place = tokens.place(), .type = parse_braced_type(tokens)};
    const Token::Kind kind = tokens.peek(tokens.at("-") || tokens.at("+") ? 1 : 0).kind;
    if ((kind == Token::Kind::word || kind == Token::Kind::keyword || kind == Token::Kind::symbol) && !tokens.at("?") &&
        !tokens.at("<<") && !tokens.at("true") && !tokens.at("false")) {
        return typed;
    }
    Term literal = tokens.at("-") || tokens.at("+") ? parse_unary(tokens) : parse_primary(tokens);
    literal.type = std::move(typed.type);
    return literal;
}

bool at_inline_agent(const Tokens& tokens) {
    if (tokens.at("(")) {
        return tokens.at(Token::Kind::word, 1) && (tokens.at(":", 2) || tokens.at(",", 2));
    }
    return !tokens.at_name() && !tokens.at("current") && !tokens.at("result") && !tokens.at("{");
}

Term parse_agent(Tokens& tokens, const Place& place) {
    const Nesting nesting = tokens.nest();
    Term call = at_inline_agent(tokens) ? with_arguments(tokens, {Term::Kind::name, place, parse_inline_agent(tokens)})
                                        : parse_chain(tokens);
    if (call.kind != Term::Kind::name && call.kind != Term::Kind::call) {
        throw InputError(place, "expected a call after 'agent'");
    }
    return applied({Term::Kind::agent, place}, std::move(call));
}

/// After `if` or `elseif`, and up to `end`.
Term parse_conditional_term(Tokens& tokens) {
    const Nesting nesting = tokens.nest();
    const Place place = tokens.place();
    Term term = applied({Term::Kind::conditional, place}, parse_term(tokens));
    tokens.expect("then");
    add_operand(term, parse_term(tokens));
    if (tokens.accept("elseif")) {
        return applied(std::move(term), parse_conditional_term(tokens));
    }
    tokens.expect("else");
    add_operand(term, parse_term(tokens));
    tokens.expect("end");
    return term;
}

Term quantified(Term::Kind kind, const Place& place, Loop loop, Term condition) {
    Term term{kind, place, loop.cursor.text, loop.cursor_is_element ? 1 : 0};
    return applied(applied(std::move(term), std::move(loop.across).value()), std::move(condition));
}

Term parse_quantifier(Tokens& tokens, const Place& place) {
    Loop loop = parse_iteration(tokens);
    const std::size_t begin = tokens.position();
    const bool has_invariant = tokens.accept("invariant");
    if (has_invariant) {
        parse_assertion(tokens);
    }
    const std::optional<Term> until = tokens.accept("until") ? std::optional(parse_term(tokens)) : std::nullopt;
    if (!tokens.at("all") && !tokens.at("some")) {
        tokens.expected("'all' or 'some'");
    }
    const Term::Kind kind = tokens.take().text == "all" ? Term::Kind::for_all : Term::Kind::for_some;
    Term condition = parse_term(tokens);
    const bool has_variant = tokens.accept("variant");
    if (has_variant) {
        parse_assertion(tokens);
    }
    settle_cursor(tokens, begin, loop);
    tokens.expect("end");
    if (has_invariant || until || has_variant) {
        return {Term::Kind::unsupported, place, "'invariant', 'until' or 'variant' in an 'across' expression"};
    }
    return quantified(kind, place, std::move(loop), std::move(condition));
}

Term skip_inspect_term(Tokens& tokens, const Place& place) {
    do {
        parse_term(tokens);
    } while (tokens.accept("when") || tokens.accept(",") || tokens.accept("..") || tokens.accept("then") ||
             tokens.accept("else"));
    tokens.expect("end");
    return {Term::Kind::unsupported, place, "'inspect' as an expression"};
}

Term parse_precursor(Tokens& tokens, const Place& place) {
    return with_arguments(tokens, {.kind = Term::Kind::precursor, .place = place, .type = parse_braced_type(tokens)});
}

Term parse_primary(Tokens& tokens) {
    const Place place = tokens.place();
    if (tokens.accept("inspect")) {
        return skip_inspect_term(tokens, place);
    }
    if (tokens.accept("once")) {
        return {Term::Kind::name, place, parse_once_string(tokens)};
    }
    if (tokens.accept("$")) {
        parse_unary(tokens);
        return {Term::Kind::unsupported, place, "an address ('$')"};
    }
    if (tokens.at_name()) {
        return with_arguments(tokens, {Term::Kind::name, place, tokens.take().text});
    }
    if (tokens.accept("result")) {
        return {Term::Kind::name, place, "result"};
    }
    if (tokens.accept("(")) {
        Term inner = parse_term(tokens);
        tokens.expect(")");
        return inner;
    }
    if (tokens.accept("precursor")) {
        return parse_precursor(tokens, place);
    }
    if (tokens.accept("if")) {
        return parse_conditional_term(tokens);
    }
    if (tokens.accept("across")) {
        return parse_quantifier(tokens, place);
    }
    if (tokens.at("∀") || tokens.at("∃")) {
        const Term::Kind kind = tokens.take().text == "∀" ? Term::Kind::for_all : Term::Kind::for_some;
        Loop loop = parse_symbolic_iteration(tokens);
        return quantified(kind, place, std::move(loop), parse_term(tokens));
    }
    if (tokens.at("create")) {
        Term creation = parse_creation_type(tokens);
        if (!creation.type) {
            tokens.expected("'{' and the type to create");
        }
        parse_creation_call(tokens, creation);
        return creation;
    }
    if (tokens.at("<<") || tokens.at("[")) {
        Term manifest{tokens.take().text == "[" ? Term::Kind::tuple : Term::Kind::array, place};
        parse_operands(tokens, manifest, manifest.kind == Term::Kind::tuple ? "]" : ">>");
        return manifest;
    }
    if (tokens.accept("agent")) {
        return parse_agent(tokens, place);
    }
    if (tokens.accept("?")) {
        return {Term::Kind::placeholder, place};
    }
    return tokens.at("{") ? parse_typed(tokens) : parse_literal(tokens);
}

Term with_sign(const Term& integer, bool is_negated, const Place& place) {
    const auto magnitude = static_cast<std::uint64_t>(integer.number);
    if (is_negated && integer.is_above_int64 && magnitude != std::uint64_t{1} << 63U) {
        throw InputError(place, "this is not an integer of 64 bits");
    }
    return {.kind = Term::Kind::integer,
            .place = place,
            .number = static_cast<std::int64_t>(is_negated ? 0 - magnitude : magnitude),
            .is_above_int64 = integer.is_above_int64 && !is_negated};
}

Term parse_unary(Tokens& tokens) {
    const Nesting nesting = tokens.nest();
    const Place place = tokens.place();
    if (tokens.at("not") || tokens.at("-") || tokens.at("+") || at_free_operator(tokens)) {
        Term unary{Term::Kind::unary, place, tokens.take().text};
        Term operand = parse_unary(tokens);
        if (operand.kind == Term::Kind::integer && !operand.type && (unary.name == "-" || unary.name == "+")) {
            return with_sign(operand, unary.name == "-", place);
        }
        if (operand.kind == Term::Kind::real && !operand.type && unary.name == "-" && !operand.name.starts_with('-')) {
            return {Term::Kind::real, place, "-" + operand.name};
        }
        return applied(std::move(unary), std::move(operand));
    }
    if (tokens.accept("old")) {
        return applied({Term::Kind::old, place}, parse_unary(tokens));
    }
    if (tokens.accept("attached")) {
        Term test{.kind = Term::Kind::object_test, .place = place, .type = parse_braced_type(tokens)};
        add_operand(test, parse_unary(tokens));
        if (tokens.accept("as")) {
            test.name = tokens.name("a name for the object").text;
        }
        return test;
    }
    return parse_chain(tokens);
}

Term binary_term(std::string_view name, const Place& /*of_operator*/, Term left, Term right) {
    Term binary{Term::Kind::binary, left.place, std::string(name)};
    return applied(applied(std::move(binary), std::move(left)), std::move(right));
}

Term parse_binary(Tokens& tokens, int loosest) {
    const auto operand = [&](int power) {
        const Nesting nesting = tokens.nest();
        return parse_binary(tokens, power);
    };
    const auto next_operator = [&] { return infix_at(tokens); };
    return with_infixes(tokens, parse_unary(tokens), loosest, next_operator, operand, binary_term);
}

void add_generic(TypeText& type, TypeText generic) {
    type.size += generic.size;
    check_type_size(type.size, type.name.place);
    type.generics.push_back(std::move(generic));
}

/// `TUPLE [a, b: INTEGER; c: STRING]`, after the bracket. Reads nothing if the items have no labels.
void parse_labelled_items(Tokens& tokens, TypeText& tuple) {
    std::size_t ahead = 1;
    while (tokens.at(",", ahead)) {
        ahead += 2;
    }
    for (const bool has_labels = tokens.at(":", ahead); has_labels && tokens.at_name(); tokens.skip_semicolons()) {
        do {
            tuple.labels.push_back(tokens.name("a label").text);
        } while (tokens.accept(","));
        tokens.expect(":");
        const TypeText item = parse_type(tokens);
        while (tuple.generics.size() < tuple.labels.size()) {
            add_generic(tuple, item);
        }
    }
}

}  // namespace

TypeText parse_type(Tokens& tokens) {
    const Nesting nesting = tokens.nest();
    TypeText type;
    if (!tokens.accept("attached") && !tokens.accept("!")) {
        type.is_detachable = tokens.accept("detachable") || tokens.accept("?");
    }
    type.is_separate = tokens.accept("separate");
    type.is_expanded = tokens.accept("expanded");
    if (tokens.accept("like")) {
        type.is_anchored = true;
        const Place place = tokens.place();
        if (std::optional<TypeText> anchor = parse_braced_type(tokens)) {
            type.name.place = place;
            add_generic(type, std::move(*anchor));
        } else {
            type.name = tokens.accept("current") ? Name{"current", place} : tokens.name("an anchor");
        }
        while (tokens.accept(".")) {
            type.labels.push_back(tokens.name("a feature name").text);
        }
        return type;
    }
    type.name = tokens.name("a type");
    type.name.text = upper_case(type.name.text);
    if (tokens.accept("[")) {
        if (type.name.text == "TUPLE") {
            parse_labelled_items(tokens, type);
        }
        for (bool more = !tokens.at("]"); more; more = tokens.accept(",")) {
            add_generic(type, parse_type(tokens));
        }
        tokens.expect("]");
    }
    return type;
}

bool at_term(const Tokens& tokens) {
    static constexpr std::array<std::string_view, 21> starters{
        "(",      "<<",   "{",        "[",         "-",      "+",     "not",    "old", "true", "false", "current",
        "result", "void", "attached", "precursor", "create", "agent", "across", "if",  "∀",    "∃"};
    const Token::Kind kind = tokens.peek().kind;
    return (kind != Token::Kind::keyword && kind != Token::Kind::symbol && kind != Token::Kind::end) ||
           std::ranges::any_of(starters, [&](std::string_view starter) { return tokens.at(starter); });
}

Term parse_term(Tokens& tokens) {
    return parse_binary(tokens, 0);
}

Term parse_chain(Tokens& tokens) {
    Term term = parse_primary(tokens);
    while (tokens.at(".") || tokens.at("[")) {
        if (tokens.accept(".")) {
            Name name = tokens.name("a feature name");
            term = with_arguments(tokens, applied({Term::Kind::call, name.place, name.text}, std::move(term)));
        } else {
            term = applied({Term::Kind::call, tokens.place(), "[]"}, std::move(term));
            tokens.take();
            parse_operands(tokens, term, "]");
        }
    }
    return term;
}

Term parse_creation_type(Tokens& tokens) {
    Term creation{Term::Kind::creation, tokens.place()};
    tokens.expect("create");
    creation.is_passive = tokens.accept("<");
    if (creation.is_passive) {
        tokens.expect("none");
        tokens.expect(">");
    }
    creation.type = parse_braced_type(tokens);
    return creation;
}

void parse_creation_call(Tokens& tokens, Term& creation) {
    if (tokens.accept(".")) {
        creation.name = tokens.name("a creation procedure").text;
        creation = with_arguments(tokens, std::move(creation));
    }
}

Assertion parse_assertion(Tokens& tokens) {
    const auto at_tag = [&] { return tokens.at_name() && tokens.at(":", 1); };
    Assertion assertion;
    for (tokens.skip_semicolons(); at_term(tokens); tokens.skip_semicolons()) {
        std::string tag;
        if (at_tag()) {
            tag = tokens.take().text;
            tokens.take();
        }
        // A tag may have only a comment after it.
        if (at_term(tokens) && !at_tag()) {
            const std::size_t begin = tokens.position();
            Term condition = parse_term(tokens);
            assertion.push_back({std::move(tag), tokens.text_since(begin), std::move(condition)});
        }
    }
    return assertion;
}

}  // namespace graft::eiffel

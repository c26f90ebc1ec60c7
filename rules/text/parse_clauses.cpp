#include "rules/text/parser.hpp"
#include "rules/text/words.hpp"

namespace graft::text {
namespace {

Term parse_alternatives(Cursor& in, const Place& place) {
    Term either{.kind = Term::Kind::level, .quantifier = Quantifier::any_of, .place = place};
    do {
        attach(in, either, parse_level(in, Quantifier::exists, in.place()));
    } while (in.accept("or"));
    return either;
}

Term parse_conditional(Cursor& in) {
    const Nesting nesting = in.nest();
    Term conditional{.kind = Term::Kind::conditional, .place = in.place()};
    in.expect("if");
    const bool is_braced = in.at("{");
    Term condition = is_braced ? parse_level(in, Quantifier::exists, in.place()) : parse_expression(in);
    in.expect("then");
    if (!is_braced && !in.at("{")) {
        return parse_branches(in, std::move(condition), conditional.place);
    }
    const Term block{.kind = Term::Kind::level, .place = condition.place};
    attach(in, conditional, is_braced ? std::move(condition) : compose(in, block, std::move(condition)));
    attach(in, conditional, parse_level(in, Quantifier::exists, in.place()));
    Term otherwise{.kind = Term::Kind::level, .place = in.place()};
    if (in.accept("else")) {
        otherwise = in.at("if") ? compose(in, std::move(otherwise), parse_conditional(in))
                                : parse_level(in, Quantifier::exists, in.place());
    }
    return compose(in, std::move(conditional), std::move(otherwise));
}

Term parse_collect(Cursor& in, const Place& place) {
    Term collect =
        compose(in, {.kind = Term::Kind::collect, .place = place}, parse_name(in, "a variable", NameUse::variable));
    in.expect("=");
    if (in.accept("count")) {
        return compose(in, std::move(collect), Term{.kind = Term::Kind::literal, .text = "1", .place = place});
    }
    const std::optional<Operator> op = fold_words.meaning(in.peek().text);
    if (!op) {
        in.expected("count, " + fold_words.listing());
    }
    in.take();
    collect.op = *op;
    in.expect("(");
    attach(in, collect, parse_expression(in));
    in.expect(")");
    return collect;
}

std::optional<Term> parse_keyword_clause(Cursor& in) {
    const Place place = in.place();
    if (std::optional<Term> level = parse_quantified(in)) {
        if (in.at("and") || in.at("or")) {
            throw InputError(place, "to join this level with 'and' or 'or', put it in parentheses");
        }
        return level;
    }
    if (in.accept("optional")) {
        return parse_level(in, Quantifier::optional, place);
    }
    if (in.at("if")) {
        return parse_conditional(in);
    }
    if (in.accept("collect")) {
        return parse_collect(in, place);
    }
    if (in.at("for") && in.at_name(NameUse::variable, 1) && in.continues("in", 2)) {
        in.take();
        Term repetition = parse_name(in, "a variable", NameUse::variable);
        repetition.kind = Term::Kind::repetition;
        in.take();
        parse_range(in, repetition);
        for (Term& clause : parse_clauses(in)) {
            attach(in, repetition, std::move(clause));
        }
        return repetition;
    }
    if (in.accept("let")) {
        Term let = parse_name(in, "a variable", NameUse::variable);
        let.kind = Term::Kind::let;
        in.expect("=");
        return compose(in, std::move(let), parse_expression(in));
    }
    if (in.accept("merge")) {
        Term from = parse_expression(in);
        in.expect("into");
        return compose(in, {.kind = Term::Kind::merge, .place = place}, std::move(from), parse_expression(in));
    }
    return std::nullopt;
}

/// In `a, b: T`, both have the type.
void share_types(std::vector<Term>& items) {
    constexpr int deepest_shared = 6;  // Each level of shared initialisers multiplies the number of copies.
    for (std::size_t index = items.size() - 1; index > 0; --index) {
        Term& before = items[index - 1];
        if (before.kind == Term::Kind::name && items[index].kind == Term::Kind::declaration &&
            !items[index].text.empty()) {
            if (items[index].depth > deepest_shared) {
                throw InputError(before.place, "these fields are too intricate to share; declare each node by itself");
            }
            before.kind = Term::Kind::declaration;
            before.type = items[index].type;
            before.parts = items[index].parts;
            before.depth = items[index].depth;
        }
    }
}

void parse_clause(Cursor& in, std::vector<Term>& clauses) {
    if (std::optional<Term> clause = parse_keyword_clause(in)) {
        clauses.push_back(std::move(*clause));
        return;
    }
    std::optional<Term::Kind> effect;
    if (in.at("+") || in.at("-")) {
        effect = in.take().text == "+" ? Term::Kind::create : Term::Kind::erase;
    }
    std::vector<Term> items;
    do {
        Term item = parse_expression(in);
        if (const Place place = in.place(); !effect && in.accept_on_line(":=")) {
            item = compose(in, {.kind = Term::Kind::assign, .place = place}, std::move(item), parse_expression(in));
        }
        items.push_back(std::move(item));
    } while (in.accept_on_line(","));
    share_types(items);
    for (Term& item : items) {
        const Place place = item.place;
        clauses.push_back(effect ? compose(in, {.kind = *effect, .place = place}, std::move(item)) : std::move(item));
    }
}

}  // namespace

std::vector<Term> parse_clauses(Cursor& in) {
    std::vector<Term> clauses;
    in.block([&] { parse_clause(in, clauses); });
    return clauses;
}

std::optional<Term> parse_quantified(Cursor& in) {
    const Place place = in.place();
    if (in.accept("forall")) {
        return parse_level(in, in.accept("+") ? Quantifier::forall_nonempty : Quantifier::forall, place);
    }
    if (in.accept("exists")) {
        return parse_level(in, Quantifier::exists, place);
    }
    return in.accept("either") ? std::optional(parse_alternatives(in, place)) : std::nullopt;
}

Term parse_level(Cursor& in, Quantifier quantifier, const Place& place) {
    Term level{.kind = Term::Kind::level, .quantifier = quantifier, .place = place};
    if (in.at_name() && in.at("{", 1)) {
        level.text = in.take().text;
    }
    for (Term& clause : parse_clauses(in)) {
        attach(in, level, std::move(clause));
    }
    return level;
}

}  // namespace graft::text

#include "semantics/promela/lowering/term.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "rules/operators.hpp"

namespace graft::promela {
namespace {

using text::Precedence;

std::string operand_text(const Term& term, Precedence least) {
    return term.precedence < least ? "(" + term.text + ")" : term.text;
}

Term infix(Operator op, const Term& left, const Term& right) {
    const Precedence precedence = std::ranges::find(text::infix_operators, op, &text::Infix::op)->precedence;
    const auto spelt = [&](Operator symbol) {
        return fmt::format("{} {} {}", operand_text(left, precedence), name_of(symbol),
                           operand_text(right, text::tighter(precedence)));
    };
    const std::optional<Operator> opposite = opposite_comparison(op);
    return {.text = spelt(op),
            .precedence = precedence,
            .is_truth = precedence <= Precedence::comparison,
            .is_static = left.is_static && right.is_static,
            .negation = opposite ? spelt(*opposite) : ""};
}

}  // namespace

Term Term::of(std::int64_t number) {
    // At the start of a clause, a minus would delete.
    return {.text = number < 0 ? fmt::format("({})", number) : std::to_string(number),
            .constant = number,
            .is_static = true};
}

Term Term::of_truth(bool truth) {
    return {.text = truth ? "true" : "false", .is_truth = true, .constant = truth ? 1 : 0, .is_static = true};
}

Term as_truth(const Term& term) {
    return term.is_truth ? term : apply(Operator::not_equal, term, Term::of(0));
}

Term as_number(const Term& term) {
    return term.is_truth ? choose(term, Term::of(1), Term::of(0)) : term;
}

Term negated(const Term& term) {
    Term truth = as_truth(term);
    if (truth.constant) {
        return Term::of_truth(truth.is_zero());
    }
    if (truth.negation.empty()) {
        truth.negation = operand_text(truth, Precedence::primary);
        truth.text = "not " + truth.negation;
        truth.precedence = Precedence::negation;
    } else {
        std::swap(truth.text, truth.negation);
    }
    return truth;
}

Term apply(Operator op, const Term& left, const Term& right) {
    if (op == Operator::logical_and || op == Operator::logical_or) {
        const bool deciding = op == Operator::logical_or;
        for (const auto& [known, other] : {std::pair{&left, &right}, std::pair{&right, &left}}) {
            if (known->constant) {
                return known->is_nonzero() == deciding ? Term::of_truth(deciding) : as_truth(*other);
            }
        }
        return infix(op, as_truth(left), as_truth(right));
    }
    if (left.constant && right.constant) {
        // Whoever divides has made a zero divisor a fault, so that this value is never used.
        const std::int64_t result = compute(op, {*left.constant, *right.constant}).value_or(0);
        return opposite_comparison(op) ? Term::of_truth(result != 0) : Term::of(result);
    }
    if (op == Operator::add && left.is_zero()) {
        return as_number(right);
    }
    if ((op == Operator::add || op == Operator::subtract) && right.is_zero()) {
        return as_number(left);
    }
    if (op == Operator::minimum || op == Operator::maximum) {
        return Term::named(fmt::format("{}({}, {})", name_of(op), as_number(left).text, as_number(right).text),
                           left.is_static && right.is_static);
    }
    return infix(op, as_number(left), as_number(right));
}

Term both(const Term& left, const Term& right) {
    return apply(Operator::logical_and, left, right);
}

Term equal(const Term& left, const Term& right) {
    return apply(Operator::equal, left, right);
}

Term join(Operator op, std::vector<Term> terms) {
    if (terms.size() < 2) {
        const Term only = terms.empty() ? Term::of(op == Operator::logical_and ? 1 : 0) : terms.front();
        return op == Operator::add ? as_number(only) : as_truth(only);
    }
    const auto middle = terms.begin() + (std::ssize(terms) + 1) / 2;
    return apply(op, join(op, {terms.begin(), middle}), join(op, {middle, terms.end()}));
}

Term choose(const Term& condition, const Term& then, const Term& otherwise) {
    if (condition.constant) {
        return as_number(condition.is_nonzero() ? then : otherwise);
    }
    return Term::named(fmt::format("(if {} then {} else {})", as_truth(condition).text, as_number(then).text,
                                   as_number(otherwise).text),
                       condition.is_static && then.is_static && otherwise.is_static);
}

Term truncated(const Term& term, const Interval& range, const Scalar& type) {
    if (term.constant) {
        return Term::of(type.truncate(*term.constant));
    }
    if (range.is_within(Interval::of(type))) {
        return as_number(term);
    }
    if (type.modulus() > std::numeric_limits<std::int32_t>::max() / 2) {
        return apply(Operator::bit_and, term, Term::of(type.highest()));
    }
    // By remainders, since GROOVE has no bit operators.
    const Term modulus = Term::of(type.modulus());
    const bool is_near = range.is_within({-type.modulus(), Interval::all().high - 2 * type.modulus()});
    const Term near = is_near || (range.low >= 0 && !type.is_signed) ? term : apply(Operator::modulo, term, modulus);
    const Term natural = apply(Operator::add, near, Term::of((range.low < 0 ? type.modulus() : 0) - type.lowest()));
    return apply(Operator::subtract, apply(Operator::modulo, natural, modulus), Term::of(-type.lowest()));
}

}  // namespace graft::promela

#include "graft/engine/match/terms.hpp"

namespace graft::engine {

TermId compile_term(const Expression& expression, const std::function<Register(VariableId)>& register_of, Code& code,
                    ValueTable& constants, Algebra algebra) {
    Term term;
    if (expression.kind == Expression::Kind::constant) {
        term.source = code.constant(constants.intern(in_algebra(expression.constant, algebra)));
    } else if (expression.kind == Expression::Kind::variable) {
        term.source = register_of(expression.variable);
    } else {
        term.op = expression.op;
        for (const Expression& operand : expression.operands) {
            term.operands.at(term.arity++) = compile_term(operand, register_of, code, constants, algebra);
        }
    }
    return code.terms.add(term);
}

Evaluator::Evaluator(const Code& code, ValueTable& values, Algebra algebra)
    : code_(code),
      values_(values),
      algebra_(algebra),
      truth_(values.intern(in_algebra(true, algebra))),
      registers_(code.constants.size() + static_cast<std::size_t>(code.registers), nothing) {
    for (std::size_t index = 0; index < code.constants.size(); ++index) {
        registers()[~static_cast<Register>(index)] = code.constants[index];
    }
}

Word Evaluator::operate(const Term& term) {
    const Word first = value(term.operands[0]);
    if (tag_of(first) == Tag::special) {
        return nothing;
    }
    switch (term.op) {
        case Operator::logical_and:
            return first == truth_ ? value(term.operands[1]) : first;
        case Operator::logical_or:
            return first == truth_ ? first : value(term.operands[1]);
        case Operator::if_then_else:
            return value(term.operands[first == truth_ ? 1 : 2]);
        default:
            break;
    }
    std::array<Word, 3> operands{first};
    for (std::size_t index = 1; index < term.arity; ++index) {
        operands[index] = value(term.operands[index]);
    }
    return apply(term.op, {operands.data(), term.arity});
}

Word Evaluator::apply(Operator op, std::span<const Word> operands) {
    const Tag tag = tag_of(operands[0]);
    if (std::ranges::count(operands, Tag::special, tag_of) != 0) {
        return nothing;
    }
    const bool is_data = tag != Tag::node && tag != Tag::label;
    // Equal words are equal values and the reverse, except that reals have their own idea of equality.
    if ((op == Operator::equal || op == Operator::not_equal) && tag != Tag::real &&
        !(is_data && algebra_ == Algebra::point)) {
        return boolean_word(((operands[0] == operands[1]) == (op == Operator::equal)) ==
                            (truth_ == boolean_word(true)));
    }
    if (algebra_ != Algebra::point) {
        if (op == Operator::logical_not) {
            return boolean_word(operands[0] != truth_);
        }
        if (operands.size() == 2 && tag == Tag::small_integer && tag_of(operands[1]) == Tag::small_integer) {
            if (const Word result = apply_to_integers(op, integer_of(operands[0]), integer_of(operands[1]));
                result != nothing) {
                return result;
            }
        }
    }
    std::array<Value, 3> values;
    std::ranges::transform(operands, values.begin(), [&](Word word) { return values_.value(word); });
    const std::optional<Value> result = evaluate(op, {values.data(), operands.size()}, algebra_);
    return result ? values_.intern(*result) : nothing;
}

/// The cases on which all algebras agree, without leaving words; `nothing` for the others.
Word Evaluator::apply_to_integers(Operator op, std::int64_t left, std::int64_t right) {
    const auto if_narrow = [](std::int64_t result) {
        return result == static_cast<std::int32_t>(result) ? integer_word(result) : nothing;
    };
    switch (op) {
        case Operator::add:
            return if_narrow(left + right);
        case Operator::subtract:
            return if_narrow(left - right);
        case Operator::multiply: {
            std::int64_t product = 0;
            return __builtin_mul_overflow(left, right, &product) ? nothing : if_narrow(product);
        }
        case Operator::divide:
            return left >= 0 && right > 0 ? integer_word(left / right) : nothing;
        case Operator::modulo:
            return left >= 0 && right > 0 ? integer_word(left % right) : nothing;
        case Operator::less:
            return boolean_word(left < right);
        case Operator::less_equal:
            return boolean_word(left <= right);
        case Operator::greater:
            return boolean_word(left > right);
        case Operator::greater_equal:
            return boolean_word(left >= right);
        default:
            return nothing;
    }
}

}  // namespace graft::engine

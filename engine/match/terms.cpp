#include "engine/match/terms.hpp"

#include "engine/match/watched_operation.hpp"

namespace graft::engine {
namespace {

constexpr unsigned cache_index_bits = 12;
constexpr std::uint8_t fewest_cached_operations = 3;

/// The cases that need no `Value`; `nothing` for the others. Integers that are not `wide` have 32 bits.
[[gnu::always_inline]] inline Word apply_to_integers(Operator op, std::int64_t left, std::int64_t right, bool wide) {
    const auto if_narrow = [wide](std::int64_t result) {
        return result == static_cast<std::int32_t>(result) || (wide && fits_small_integer(result))
                   ? integer_word(result)
                   : nothing;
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
        case Operator::bit_and:
            return if_narrow(left & right);
        case Operator::bit_or:
            return if_narrow(left | right);
        case Operator::bit_xor:
            return if_narrow(left ^ right);
        case Operator::minimum:
            return integer_word(std::min(left, right));
        case Operator::maximum:
            return integer_word(std::max(left, right));
        case Operator::equal:
            return boolean_word(left == right);
        case Operator::not_equal:
            return boolean_word(left != right);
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

}  // namespace

TermId compile_term(const Expression& expression, const std::function<Register(VariableId)>& register_of, Code& code,
                    ValueTable& constants, Algebra algebra) {
    Term term;
    if (expression.kind == Expression::Kind::constant) {
        term.source = code.constant(constants.intern(in_algebra(expression.constant, algebra)));
    } else if (expression.kind == Expression::Kind::variable) {
        term.source = register_of(expression.variable);
    } else if (expression.is_call()) {
        const TermId none = code.terms.add({.source = code.constant(boolean_word(false))});
        term = {2, Operator::call, code.function_numbers.at(expression.function()), {none, none}};
        for (std::size_t index = expression.operands.size(); index-- != 0;) {
            const TermId argument = compile_term(expression.operands[index], register_of, code, constants, algebra);
            term.operands = {argument, index + 1 == expression.operands.size() ? none : code.terms.add(term)};
        }
    } else if (expression.op == Operator::within) {
        const std::vector<Expression>& parts = expression.operands;
        const Expression bounds = Expression::of_operation(
            Operator::logical_and, {Expression::of_operation(Operator::less_equal, {parts[1], parts[0]}),
                                    Expression::of_operation(Operator::less_equal, {parts[0], parts[2]})});
        return compile_term(bounds, register_of, code, constants, algebra);
    } else {
        term.op = expression.op;
        for (const Expression& operand : expression.operands) {
            term.operands.at(term.arity++) = compile_term(operand, register_of, code, constants, algebra);
        }
    }
    return code.terms.add(term);
}

RegisterFile::RegisterFile(const Code& code)
    : cells_(static_cast<std::size_t>(code.cells)),
      below_zero_(code.constants.size() + cells_),
      words_(below_zero_ + static_cast<std::size_t>(code.registers), nothing) {
    for (std::size_t index = 0; index < code.constants.size(); ++index) {
        words_[code.constants.size() - 1 - index] = code.constants[index];
    }
}

[[gnu::always_inline]] inline Word Arithmetic::apply_inline(Operator op, Word left, Word right) {
    if (tag_of(left) == Tag::small_integer && tag_of(right) == Tag::small_integer && algebra_ != Algebra::point) {
        if (const Word result = apply_to_integers(op, integer_of(left), integer_of(right), algebra_ != Algebra::int32);
            result != nothing) {
            return result;
        }
    }
    if (op == Operator::equal && tag_of(left) == Tag::string && tag_of(right) == Tag::string &&
        algebra_ != Algebra::point) {
        return boolean_word(left == right);
    }
    return apply(op, std::array{left, right});
}

Word Arithmetic::apply(Operator op, Word left, Word right) {
    return apply_inline(op, left, right);
}

void Evaluator::set_up_cache() {
    while (inputs_.size() < code_.terms.size()) {
        const Term& term = code_.terms[inputs_.size()];  // Its operands come before it.
        Inputs own{.count = static_cast<std::uint8_t>(term.arity != 0 && term.op == Operator::call ? 3 : 0)};
        const auto add = [&](Register source) {
            if (own.count == 0) {
                own.registers = {source, source};
                own.count = 1;
            } else if (own.count < 3 && source != own.registers[0] && source != own.registers[1]) {
                own.registers[1] = source;
                ++own.count;
            }
        };
        if (term.arity == 0 && !code_.is_constant(term.source)) {
            add(term.source);
        }
        int operations = term.arity == 0 ? 0 : 1;
        for (const TermId id : std::span(term.operands).first(term.arity)) {
            const Inputs& operand = inputs_.at(id);
            operations += operand.operations;
            own.count = operand.count > 2 ? operand.count : own.count;
            if (operand.count != 0) {
                std::ranges::for_each(operand.registers, add);
            }
        }
        own.operations = static_cast<std::uint8_t>(std::min<int>(operations, fewest_cached_operations));
        inputs_.push_back(own);
    }
    cache_.resize(std::size_t{1} << cache_index_bits);
}

template <bool MayLookUp>
Word Evaluator::compute(const Term& term) {
    const auto value = [this](TermId id) {
        const Term& operand = code_.terms[id];
        return operand.arity == 0 ? registers_[operand.source] : MayLookUp ? operate(operand) : compute<false>(operand);
    };
    if (term.op == Operator::call) [[unlikely]] {
        return call(term);
    }
    const Word first = value(term.operands[0]);
    if (is_lazy(term.op)) {
        const std::size_t deciding = deciding_operand(term.op, first);
        return tag_of(first) == Tag::special ? nothing : (deciding == 0 ? first : value(term.operands[deciding]));
    }
    if (term.arity == 2) {
        return apply_inline(term.op, first, value(term.operands[1]));
    }
    std::array<Word, 3> operands{first};
    for (std::size_t index = 1; index < term.arity; ++index) {
        operands[index] = value(term.operands[index]);
    }
    return apply(term.op, {operands.data(), term.arity});
}

Word Evaluator::operate(const Term& term) {
    if (cache_.empty()) {
        if (code_.cells != 0 && --operations_before_caching_ == 0) [[unlikely]] {
            set_up_cache();
        }
        return compute<false>(term);
    }
    const auto id = static_cast<std::size_t>(&term - &code_.terms[0]);
    const Inputs& inputs = inputs_[id];
    if (inputs.operations < fewest_cached_operations || inputs.count == 0) {
        return compute<false>(term);
    }
    if (inputs.count > 2) {
        return compute<true>(term);
    }
    const std::array<Word, 2> words{registers_[inputs.registers[0]], registers_[inputs.registers[1]]};
    const std::uint64_t hash = (((id << 20U) + words[0]) * 0x9e3779b97f4a7c15U + words[1]) * 0x9e3779b97f4a7c15U;
    CachedResult& cached = cache_[hash >> (64 - cache_index_bits)];
    if (cached.term == &term && cached.inputs[0] == words[0] && cached.inputs[1] == words[1]) {
        return cached.result;
    }
    const Word result = compute<false>(term);
    // Other words change their meaning with the table of values, and a failure has to be met each time.
    const auto is_plain = [](Word word) { return tag_of(word) == Tag::small_integer || tag_of(word) == Tag::boolean; };
    if (is_plain(words[0]) && is_plain(words[1]) && is_plain(result) && !failure) {
        cached = {&term, words, result};
    }
    return result;
}

Word Arithmetic::apply(Operator op, std::span<const Word> operands) {
    const Tag tag = tag_of(operands[0]);
    if (std::ranges::count(operands, Tag::special, tag_of) != 0) {
        return std::ranges::any_of(operands, is_symbol) ? apply_to_symbols(op, operands) : nothing;
    }
    const bool is_data = tag != Tag::node && tag != Tag::label;
    // Equal words are equal values and the reverse, except that reals have their own idea of equality.
    if ((op == Operator::equal || op == Operator::not_equal) && tag != Tag::real &&
        !(is_data && algebra_ == Algebra::point)) {
        return boolean_word(((operands[0] == operands[1]) == (op == Operator::equal)) ==
                            (truth_ == boolean_word(true)));
    }
    if (algebra_ != Algebra::point && op == Operator::logical_not) {
        return boolean_word(operands[0] != truth_);
    }
    std::array<Value, 3> values;
    std::ranges::transform(operands, values.begin(), [&](Word word) { return values_.value(word); });
    const std::span<const Value> arguments(values.data(), operands.size());
    const std::optional<Value> result = watchdog_ != nullptr
                                            ? evaluate_watched(op, arguments, algebra_, reals_, *watchdog_)
                                            : evaluate(op, arguments, algebra_, reals_);
    if (!result) {
        failure = {op, {operands[0], operands.size() > 1 ? operands[1] : nothing}};
    }
    return result ? values_.intern(*result) : nothing;
}

}  // namespace graft::engine

#include <array>
#include <bit>
#include <limits>

#include "engine/flat/commands.hpp"

namespace graft::engine {
namespace {

struct Interval {
    std::int64_t least = 0;
    std::int64_t most = 0;
};

constexpr Interval narrow_integers{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};

/// Empty unless it holds only integers of 32 bits, on which no operation overflows 64.
std::optional<Interval> interval_of(WordRange values) {
    const WordRange narrow =
        WordRange::between(integer_word(narrow_integers.least), integer_word(narrow_integers.most));
    return narrow.covers(values) ? std::optional(Interval{integer_of(values.lowest), integer_of(values.highest())})
                                 : std::nullopt;
}

/// Empty if the operator is not known here. A divisor must be positive.
std::optional<Interval> interval_result(Operator op, Interval left, Interval right) {
    const auto at_corners = [&](const auto& apply) {
        const auto [least, most] = std::minmax({apply(left.least, right.least), apply(left.least, right.most),
                                                apply(left.most, right.least), apply(left.most, right.most)});
        return Interval{least, most};
    };
    const bool are_natural = left.least >= 0 && right.least >= 0;
    switch (op) {
        case Operator::add:
            return at_corners(std::plus{});
        case Operator::subtract:
            return at_corners(std::minus{});
        case Operator::multiply:
            return at_corners(std::multiplies{});
        case Operator::divide:
            return left.least >= 0 ? at_corners(std::divides{})
                                   : Interval{left.least, std::max<std::int64_t>(left.most, 0)};
        case Operator::modulo:
            return left.least >= 0 ? Interval{0, std::min(left.most, right.most - 1)}
                                   : Interval{1 - right.most, right.most - 1};
        case Operator::negate:
            return Interval{-left.most, -left.least};
        case Operator::minimum:
            return Interval{std::min(left.least, right.least), std::min(left.most, right.most)};
        case Operator::maximum:
            return Interval{std::max(left.least, right.least), std::max(left.most, right.most)};
        case Operator::bit_and:
            if (left.least < 0 && right.least < 0) {
                return narrow_integers;
            }
            return Interval{0,
                            are_natural ? std::min(left.most, right.most) : (left.least < 0 ? right.most : left.most)};
        case Operator::bit_or:
        case Operator::bit_xor: {
            const auto ceiling =
                std::bit_ceil(static_cast<std::uint64_t>(are_natural ? (left.most | right.most) + 1 : 0));
            return are_natural ? Interval{0, static_cast<std::int64_t>(ceiling) - 1} : narrow_integers;
        }
        default:
            return {};
    }
}

TermBounds integer_bounds(Operator op, WordRange left, WordRange right, Algebra algebra) {
    const std::optional<Interval> first = interval_of(left);
    const std::optional<Interval> second = interval_of(right);
    const bool wraps = algebra == Algebra::int32 || algebra == Algebra::int64;
    const WordRange whole = algebra == Algebra::int32 ? WordRange::between(integer_word(narrow_integers.least),
                                                                           integer_word(narrow_integers.most))
                                                      : any_integer;
    if ((op == Operator::divide || op == Operator::modulo) && !(second && second->least > 0)) {
        return {whole, false};
    }
    const std::optional<Interval> result = first && second ? interval_result(op, *first, *second) : std::nullopt;
    if (!result || result->least < narrow_integers.least || result->most > narrow_integers.most) {
        return {whole, wraps || result};
    }
    return {WordRange::between(integer_word(result->least), integer_word(result->most)), true};
}

}  // namespace

TermBounds bounds_of(TermId id, const Command& command, const GuardedCommands& all, Algebra algebra) {
    const Term& term = all.code.terms[id];
    if (term.arity == 0) {
        const WordRange values = all.code.is_constant(term.source)
                                     ? WordRange{all.code.constant_in(term.source)}
                                     : all.values_before(command, all.code.cell_in(term.source));
        return {values, tag_of(values.highest()) != Tag::special};
    }
    std::array<WordRange, 3> operands;
    bool is_defined = true;
    for (std::size_t index = 0; index < term.arity; ++index) {
        const TermBounds operand = bounds_of(term.operands[index], command, all, algebra);
        operands[index] = operand.values;
        is_defined &= operand.is_defined;
    }
    if (term.op >= Operator::equal && term.op <= Operator::logical_or) {
        return {WordRange::between(boolean_word(false), boolean_word(true)), is_defined};
    }
    if (term.op == Operator::if_then_else) {
        return {WordRange::between(std::min(operands[1].lowest, operands[2].lowest),
                                   std::max(operands[1].highest(), operands[2].highest())),
                is_defined};
    }
    const WordRange right = operands[term.arity - 1];
    if (term.op > Operator::shift_right || !any_integer.covers(operands[0]) || !any_integer.covers(right)) {
        return {};
    }
    const TermBounds result = integer_bounds(term.op, operands[0], right, algebra);
    return {result.values, is_defined && result.is_defined && term.op < Operator::shift_left};
}

}  // namespace graft::engine

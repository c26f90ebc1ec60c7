#include "semantics/promela/bounds/interval.hpp"

#include <bit>
#include <cstdlib>

namespace graft::promela {
namespace {

/// For an operation that is monotone in each operand.
template <typename Operation>
Interval at_corners(const Interval& left, const Interval& right, Operation operation) {
    Interval result;
    if (!right.is_empty()) {
        for (const std::int64_t one : {left.low, left.high}) {
            result =
                result.with(Interval::of(operation(one, right.low))).with(Interval::of(operation(one, right.high)));
        }
    }
    return result;
}

Interval unwrapped_results(Operator op, const Interval& left, const Interval& right) {
    const bool are_natural = left.low >= 0 && right.low >= 0;
    const bool is_plain_shift = right.is_within({0, 31});
    switch (op) {
        case Operator::add:
            return at_corners(left, right, std::plus<>());
        case Operator::subtract:
            return at_corners(left, right, std::minus<>());
        case Operator::multiply:
            return at_corners(left, right, std::multiplies<>());
        case Operator::divide:
            return at_corners(left, right.within({1, right.high}), std::divides<>())
                .with(at_corners(left, right.within({right.low, -1}), std::divides<>()));
        case Operator::modulo: {
            const std::int64_t largest = std::max(std::abs(right.low), std::abs(right.high)) - 1;
            return left.with(Interval::of(0)).within({-largest, largest});
        }
        case Operator::bit_and:
            if (left.low >= 0 || right.low >= 0) {
                return {0, are_natural ? std::min(left.high, right.high) : (left.low >= 0 ? left : right).high};
            }
            return Interval::all();
        case Operator::bit_or:
        case Operator::bit_xor:
            if (are_natural) {
                const auto largest = static_cast<std::uint64_t>(std::max(left.high, right.high));
                return {0, static_cast<std::int64_t>(std::bit_ceil(largest + 1) - 1)};
            }
            return Interval::all();
        case Operator::shift_left:
            return is_plain_shift ? at_corners(left, right, [](auto a, auto b) { return a << b; }) : Interval::all();
        case Operator::shift_right:
            return is_plain_shift ? at_corners(left, right, [](auto a, auto b) { return a >> b; }) : Interval::all();
        default:
            return {those_that(left, opposite_comparison(op).value(), right).is_empty() ? 1 : 0,
                    those_that(left, op, right).is_empty() ? 0 : 1};
    }
}

}  // namespace

Interval Interval::stored_in(const Scalar& type) const {
    if (is_within(of(type))) {
        return *this;
    }
    return low == high ? of(type.truncate(low)) : of(type);
}

Interval results_of(Operator op, const Interval& left, const Interval& right) {
    if (left.is_empty() || right.is_empty()) {
        return {};
    }
    const Interval results = unwrapped_results(op, left, right);
    return results.is_within(Interval::all()) ? results : Interval::all();
}

Interval those_that(const Interval& left, Operator comparison, const Interval& right) {
    switch (comparison) {
        case Operator::equal:
            return left.within(right);
        case Operator::less:
            return left.within({left.low, right.high - 1});
        case Operator::less_equal:
            return left.within({left.low, right.high});
        case Operator::greater:
            return left.within({right.low + 1, left.high});
        case Operator::greater_equal:
            return left.within({right.low, left.high});
        default:
            return {left.low + (right == Interval::of(left.low) ? 1 : 0),
                    left.high - (right == Interval::of(left.high) ? 1 : 0)};
    }
}

}  // namespace graft::promela

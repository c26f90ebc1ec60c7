#include "rules/value.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

#include "rules/algebra/algebra.hpp"
#include "rules/operators.hpp"

namespace graft {
namespace {

std::int64_t wrapped(std::uint64_t bits, Algebra algebra) {
    return algebra == Algebra::int32 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}

/// Its boolean is true, so that every test on data holds.
Value point_of(Sort sort) {
    const std::array<Value, 4> points{true, std::int64_t{0}, 0.0, std::string()};
    return points.at(static_cast<std::size_t>(sort));
}

std::optional<Value> evaluate_point(Operator op, std::span<const Value> operands) {
    std::vector<Sort> sorts(operands.size());
    std::ranges::transform(operands, sorts.begin(), sort_of);
    const std::optional<Sort> sort = result_sort(op, sorts);
    return sort ? std::optional(point_of(*sort)) : std::nullopt;
}

std::optional<Value> evaluate_boolean(Operator op, bool left, bool right) {
    switch (op) {
        case Operator::logical_not:
            return !left;
        case Operator::logical_and:
            return left && right;
        case Operator::logical_or:
            return left || right;
        default:
            return algebra::compare(op, left <=> right);
    }
}

/// Whether the exact result needs more than 64 bits. A shift by a count outside 0..63 has no result that fits.
bool overflows(Operator op, std::int64_t left, std::int64_t right) {
    constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
    const bool is_bad_count = right < 0 || right >= 64;
    std::int64_t result = 0;
    switch (op) {
        case Operator::add:
            return __builtin_add_overflow(left, right, &result);
        case Operator::subtract:
            return __builtin_sub_overflow(left, right, &result);
        case Operator::multiply:
            return __builtin_mul_overflow(left, right, &result);
        case Operator::divide:
            return left == least && right == -1;
        case Operator::negate:
        case Operator::absolute:
            return left == least;
        case Operator::shift_left:
            return is_bad_count || (left << right) >> right != left;
        case Operator::shift_right:
            return is_bad_count;
        default:
            return false;
    }
}

std::optional<Value> evaluate_integer(Operator op, std::int64_t left, std::int64_t right, Algebra algebra) {
    const auto a = static_cast<std::uint64_t>(left);
    const auto b = static_cast<std::uint64_t>(right);
    const std::uint64_t shift = b % (algebra == Algebra::int32 ? 32 : 64);
    if ((right == 0 && (op == Operator::divide || op == Operator::modulo)) ||
        (algebra == Algebra::checked && overflows(op, left, right))) {
        return std::nullopt;
    }
    switch (op) {
        case Operator::add:
            return wrapped(a + b, algebra);
        case Operator::subtract:
            return wrapped(a - b, algebra);
        case Operator::multiply:
            return wrapped(a * b, algebra);
        case Operator::divide:
            return right == -1 ? wrapped(-a, algebra) : left / right;
        case Operator::modulo:
            return right == -1 ? 0 : left % right;
        case Operator::negate:
            return wrapped(-a, algebra);
        case Operator::absolute:
            return wrapped(left < 0 ? -a : a, algebra);
        case Operator::minimum:
            return std::min(left, right);
        case Operator::maximum:
            return std::max(left, right);
        case Operator::bit_and:
            return left & right;
        case Operator::bit_or:
            return left | right;
        case Operator::bit_xor:
            return left ^ right;
        case Operator::bit_not:
            return ~left;
        case Operator::shift_left:
            return wrapped(a << shift, algebra);
        case Operator::shift_right:
            return left >> shift;
        case Operator::to_real:
            return static_cast<double>(left);
        default:
            return algebra::compare(op, left <=> right);
    }
}

/// Rounds towards zero and saturates.
std::int64_t truncated(double real, Algebra algebra) {
    const std::int64_t largest =
        algebra == Algebra::int32 ? std::numeric_limits<std::int32_t>::max() : std::numeric_limits<std::int64_t>::max();
    if (std::abs(real) > static_cast<double>(largest) || real == static_cast<double>(largest)) {
        return real > 0 ? largest : -largest - 1;
    }
    return std::isnan(real) ? 0 : static_cast<std::int64_t>(std::max(real, -static_cast<double>(largest) - 1));
}

std::optional<Value> evaluate_real(Operator op, double left, double right, Algebra algebra, Reals reals) {
    constexpr double tolerance = 1e-7;
    constexpr double integer_bound = 0x1p63;
    // A state cannot hold a value that differs from itself.
    const auto number = [](double real) { return std::isnan(real) ? std::nullopt : std::optional<Value>(real); };
    const bool left_is_less = left < right || (left == right && std::signbit(left));
    switch (op) {
        case Operator::add:
            return number(left + right);
        case Operator::subtract:
            return number(left - right);
        case Operator::multiply:
            return number(left * right);
        case Operator::divide:
            return (reals == Reals::exact ? right == 0 : std::isinf(left / right)) ? std::nullopt
                                                                                   : number(left / right);
        case Operator::negate:
            return -left;
        case Operator::absolute:
            return std::abs(left);
        case Operator::minimum:
            return left_is_less ? left : right;
        case Operator::maximum:
            return left_is_less ? right : left;
        case Operator::to_int:
            if (algebra == Algebra::checked && (left < -integer_bound || left >= integer_bound)) {
                return std::nullopt;
            }
            return truncated(left, algebra);
        default:
            const bool close = reals != Reals::exact &&
                               std::abs(left - right) <= (std::abs(left) + std::abs(right) + tolerance) * tolerance;
            return algebra::compare(op, close ? std::partial_ordering::equivalent : left <=> right);
    }
}

/// Whether 64-bit arithmetic gives the unbounded result.
bool is_small(Operator op, std::span<const Value> operands) {
    return op != Operator::shift_left && op != Operator::shift_right && op != Operator::to_real &&
           std::ranges::all_of(operands, [](const Value& value) {
               const auto* integer = std::get_if<std::int64_t>(&value);
               return integer != nullptr && *integer == static_cast<std::int32_t>(*integer);
           });
}

}  // namespace

std::optional<Value> algebra::compare(Operator op, std::partial_ordering order) {
    switch (op) {
        case Operator::equal:
            return std::is_eq(order);
        case Operator::not_equal:
            return std::is_neq(order);
        case Operator::less:
            return std::is_lt(order);
        case Operator::less_equal:
            return std::is_lteq(order);
        case Operator::greater:
            return std::is_gt(order);
        case Operator::greater_equal:
            return std::is_gteq(order);
        default:
            return std::nullopt;
    }
}

std::string algebra::real_text(double real) {
    if (!std::isfinite(real)) {
        return std::string(real < 0 ? "-" : "") + (std::isnan(real) ? "NaN" : "Infinity");
    }
    const bool is_plain = real == 0 || (std::abs(real) >= 1e-3 && std::abs(real) < 1e7);
    std::array<char, 40> buffer{};
    const std::chars_format format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
    const std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), real, format).ptr);
    const std::size_t exponent = text.find('e');
    const std::string mantissa = text.substr(0, exponent) + (text.find('.') == std::string::npos ? ".0" : "");
    return is_plain ? mantissa : mantissa + "E" + std::to_string(std::stoi(text.substr(exponent + 1)));
}

Sort sort_of(const Value& value) {
    const auto* big = std::get_if<BigNumber>(&value);
    return big != nullptr ? big->sort : static_cast<Sort>(value.index());
}

std::string to_text(const Value& value) {
    if (const auto* big = std::get_if<BigNumber>(&value)) {
        return big->digits;
    }
    switch (sort_of(value)) {
        case Sort::boolean:
            return std::get<bool>(value) ? "true" : "false";
        case Sort::integer:
            return std::to_string(std::get<std::int64_t>(value));
        case Sort::real:
            return algebra::real_text(std::get<double>(value));
        default:
            return std::get<std::string>(value);
    }
}

std::string to_literal(const Value& value) {
    const std::string text = to_text(value);
    if (sort_of(value) == Sort::string) {
        return quoted_text(text, '"');
    }
    const bool looks_whole = sort_of(value) == Sort::real && text.find_first_not_of("-0123456789") == std::string::npos;
    return looks_whole ? text + "E0" : text;
}

std::string quoted_text(std::string_view text, char quote) {
    constexpr std::string_view special = "\\\n\r\t";
    constexpr std::string_view escapes = "\\nrt";
    std::string result(1, quote);
    for (const char byte : text) {
        const std::size_t position = special.find(byte);
        if (position != std::string_view::npos || byte == quote) {
            result += '\\';
        }
        result += position == std::string_view::npos ? byte : escapes[position];
    }
    return result + quote;
}

std::optional<Value> parse_machine_number(std::string_view text, Sort sort) {
    std::optional<Value> number = parse_number(text, sort);
    if (!number || sort != Sort::real) {
        return number;
    }
    return std::copysign(std::get<double>(in_algebra(*number, Algebra::int64)), text.starts_with('-') ? -1.0 : 1.0);
}

Value in_algebra(const Value& literal, Algebra algebra) {
    if (algebra == Algebra::point) {
        return point_of(sort_of(literal));
    }
    if (algebra == Algebra::big) {
        return sort_of(literal) == Sort::real ? parse_number(to_text(literal), Sort::real).value_or(literal) : literal;
    }
    if (const auto* big = std::get_if<BigNumber>(&literal)) {
        return in_algebra(algebra::to_machine_number(*big), algebra);
    }
    const auto* integer = std::get_if<std::int64_t>(&literal);
    return integer != nullptr ? wrapped(static_cast<std::uint64_t>(*integer), algebra) : literal;
}

std::optional<Value> evaluate(Operator op, std::span<const Value> operands, Algebra algebra, Reals reals) {
    if (algebra == Algebra::point) {
        return evaluate_point(op, operands);
    }
    const Value& first = operands.front();
    const Value& last = operands.back();
    if (op == Operator::if_then_else) {
        return std::get<bool>(first) ? operands[1] : last;
    }
    if (op == Operator::within) {
        return evaluate(Operator::less_equal, std::array{operands[1], first}, algebra, reals) == Value(true) &&
               evaluate(Operator::less_equal, std::array{first, last}, algebra, reals) == Value(true);
    }
    if (op == Operator::to_string) {
        return to_text(first);
    }
    const Sort sort = sort_of(first);
    if (sort == Sort::boolean) {
        return evaluate_boolean(op, std::get<bool>(first), std::get<bool>(last));
    }
    if (sort == Sort::string) {
        return algebra::evaluate_string(op, operands, algebra);
    }
    if (algebra == Algebra::big && !is_small(op, operands)) {
        return algebra::evaluate_big(op, operands, reals);
    }
    return sort == Sort::integer
               ? evaluate_integer(op, std::get<std::int64_t>(first), std::get<std::int64_t>(last), algebra)
               : evaluate_real(op, std::get<double>(first), std::get<double>(last), algebra, reals);
}

}  // namespace graft

// Unbounded integers, and decimals that keep their scale as Java's BigDecimal does: 1.0 and 1.00 are different
// values that compare equal. A decimal is stored as a double exactly when that double is spelt the same.

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "rules/algebra/algebra.hpp"

namespace graft {
namespace {

using BigInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// Beyond this exponent or shift a number is undefined, since a short text could otherwise fill the memory.
constexpr std::int64_t largest_scale = 100'000;

/// `unscaled / 10^scale`
struct Decimal {
    BigInteger unscaled;
    std::int64_t scale = 0;
};

bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    return negative;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<Decimal> parse_decimal(std::string_view text) {
    const bool negative = take_sign(text);
    Decimal result;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        std::string_view exponent = text.substr(mark + 1);
        const bool is_small = take_sign(exponent);
        if (!is_digits(exponent) || std::from_chars(exponent.begin(), exponent.end(), result.scale).ec != std::errc{} ||
            result.scale > largest_scale) {
            return std::nullopt;
        }
        result.scale *= is_small ? 1 : -1;
        text = text.substr(0, mark);
    }
    std::string digits(text);
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        result.scale += static_cast<std::int64_t>(digits.size() - point);
    }
    if (!is_digits(digits)) {
        return std::nullopt;
    }
    digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));  // Boost would read octal.
    result.unscaled = negative ? -BigInteger(digits) : BigInteger(digits);
    return result;
}

std::string spelling(const Decimal& decimal) {
    std::string digits = abs(decimal.unscaled).str();
    const std::int64_t exponent = std::ssize(digits) - 1 - decimal.scale;
    if (decimal.scale < 0 || exponent < -6) {
        digits.insert(1, digits.size() > 1 ? "." : "");
        digits += (exponent >= 0 ? "E+" : "E") + std::to_string(exponent);
    } else if (decimal.scale > 0) {
        digits.insert(0, static_cast<std::size_t>(std::max<std::int64_t>(0, -exponent)), '0');
        digits.insert(digits.size() - static_cast<std::size_t>(decimal.scale), ".");
    }
    return (decimal.unscaled < 0 ? "-" : "") + digits;
}

double nearest_double(const std::string& text) {
    double real = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), real).ec == std::errc{}) {
        return real;
    }
    const bool is_tiny = text.find("E-") != std::string::npos;
    return std::copysign(is_tiny ? 0 : std::numeric_limits<double>::infinity(), text.starts_with('-') ? -1 : 1);
}

Value integer_value(const BigInteger& integer) {
    if (integer < std::numeric_limits<std::int64_t>::min() || integer > std::numeric_limits<std::int64_t>::max()) {
        return BigNumber{Sort::integer, integer.str()};
    }
    return integer.convert_to<std::int64_t>();
}

std::optional<Value> real_value(const Decimal& decimal) {
    if (std::abs(decimal.scale) > largest_scale) {
        return std::nullopt;
    }
    std::string text = spelling(decimal);
    const double real = nearest_double(text);
    return algebra::real_text(real) == text ? Value(real) : BigNumber{Sort::real, std::move(text)};
}

BigInteger power_of_ten(std::int64_t exponent) {
    return pow(BigInteger(10), static_cast<unsigned>(exponent));
}

Decimal decimal_sum(const Decimal& left, const Decimal& right) {
    const std::int64_t scale = std::max(left.scale, right.scale);
    return {left.unscaled * power_of_ten(scale - left.scale) + right.unscaled * power_of_ten(scale - right.scale),
            scale};
}

/// Undefined unless the quotient has finitely many digits.
std::optional<Value> exact_quotient(const Decimal& left, const Decimal& right) {
    if (right.unscaled == 0) {
        return std::nullopt;
    }
    Decimal scaled{left.unscaled, left.scale - right.scale};
    // Each further digit cancels a factor 2 and a factor 5, and the divisor has fewer of those than bits.
    for (auto tries = msb(abs(right.unscaled)) + 1; tries > 0; --tries) {
        if (scaled.unscaled % right.unscaled == 0) {
            return real_value({scaled.unscaled / right.unscaled, scaled.scale});
        }
        scaled = {scaled.unscaled * 10, scaled.scale + 1};
    }
    return std::nullopt;
}

std::optional<Value> evaluate_decimal(Operator op, const Decimal& left, const Decimal& right, Reals reals) {
    constexpr double tolerance = 1e-30;
    const Decimal difference = decimal_sum(left, {-right.unscaled, right.scale});
    const auto size = [](const Decimal& decimal) { return std::abs(nearest_double(spelling(decimal))); };
    switch (op) {
        case Operator::add:
            return real_value(decimal_sum(left, right));
        case Operator::subtract:
            return real_value(difference);
        case Operator::multiply:
            return real_value({left.unscaled * right.unscaled, left.scale + right.scale});
        case Operator::divide:
            return exact_quotient(left, right);
        case Operator::negate:
            return real_value({-left.unscaled, left.scale});
        case Operator::absolute:
            return real_value({abs(left.unscaled), left.scale});
        case Operator::minimum:
            return real_value(difference.unscaled <= 0 ? left : right);
        case Operator::maximum:
            return real_value(difference.unscaled >= 0 ? left : right);
        case Operator::to_int:
            return integer_value(left.scale < 0 ? left.unscaled * power_of_ten(-left.scale)
                                                : left.unscaled / power_of_ten(left.scale));
        default:
            const bool close =
                reals != Reals::exact && size(difference) < (size(left) + size(right) + tolerance) * tolerance;
            return algebra::compare(op, (close ? 0 : difference.unscaled.sign()) <=> 0);
    }
}

std::optional<Value> shifted(Operator op, const BigInteger& integer, const BigInteger& count) {
    if (count < 0 || count > largest_scale) {
        return std::nullopt;
    }
    const BigInteger factor = pow(BigInteger(2), count.convert_to<unsigned>());
    return integer_value(op == Operator::shift_left ? integer * factor
                                                    : (integer < 0 ? integer - factor + 1 : integer) / factor);
}

std::optional<Value> evaluate_unbounded(Operator op, const BigInteger& left, const BigInteger& right) {
    switch (op) {
        case Operator::add:
            return integer_value(left + right);
        case Operator::subtract:
            return integer_value(left - right);
        case Operator::multiply:
            return integer_value(left * right);
        case Operator::divide:
            return right == 0 ? std::nullopt : std::optional(integer_value(left / right));
        case Operator::modulo:
            return right == 0 ? std::nullopt : std::optional(integer_value(left % right));
        case Operator::negate:
            return integer_value(-left);
        case Operator::absolute:
            return integer_value(abs(left));
        case Operator::minimum:
            return integer_value(std::min(left, right));
        case Operator::maximum:
            return integer_value(std::max(left, right));
        case Operator::bit_and:
            return integer_value(left & right);
        case Operator::bit_or:
            return integer_value(left | right);
        case Operator::bit_xor:
            return integer_value(left ^ right);
        case Operator::bit_not:
            return integer_value(-left - 1);
        case Operator::shift_left:
        case Operator::shift_right:
            return shifted(op, left, right);
        case Operator::to_real:
            return real_value({left, 0});
        default:
            return algebra::compare(op, left.compare(right) <=> 0);
    }
}

}  // namespace

std::optional<Value> parse_number(std::string_view text, Sort sort) {
    if (sort == Sort::integer) {
        std::int64_t small = 0;
        if (const auto [end, error] = std::from_chars(text.begin(), text.end(), small);
            error == std::errc{} && end == text.end()) {
            return small;
        }
        if (text.find_first_of(".eE") != std::string_view::npos) {
            return std::nullopt;
        }
    }
    const std::optional<Decimal> decimal = parse_decimal(text);
    if (!decimal) {
        return std::nullopt;
    }
    return sort == Sort::integer ? integer_value(decimal->unscaled) : real_value(*decimal);
}

std::optional<Value> algebra::evaluate_big(Operator op, std::span<const Value> operands, Reals reals) {
    const std::optional<Decimal> left = parse_decimal(to_text(operands.front()));
    const std::optional<Decimal> right = parse_decimal(to_text(operands.back()));
    if (!left || !right) {
        return std::nullopt;
    }
    return sort_of(operands.front()) == Sort::integer ? evaluate_unbounded(op, left->unscaled, right->unscaled)
                                                      : evaluate_decimal(op, *left, *right, reals);
}

Value algebra::to_machine_number(const BigNumber& number) {
    if (number.sort == Sort::real) {
        return nearest_double(number.digits);
    }
    std::string_view digits = number.digits;
    const bool negative = take_sign(digits);
    std::uint64_t bits = 0;
    for (const char digit : digits) {
        bits = bits * 10 + static_cast<std::uint64_t>(digit - '0');
    }
    return static_cast<std::int64_t>(negative ? -bits : bits);
}

}  // namespace graft

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace graft {

enum class Sort : std::uint8_t { boolean, integer, real, string };

/// What numbers mean in a grammar.
enum class Algebra : std::uint8_t {
    int32,    ///< Integers wrap at 32 bits; reals are doubles.
    int64,    ///< Integers wrap at 64 bits; reals are doubles.
    big,      ///< Integers are unbounded; reals are decimal.
    point,    ///< Each sort has one value, so data is abstracted away.
    checked,  ///< Integers have 64 bits, and an operation that overflows is undefined; reals are doubles.
};

/// How reals are compared.
enum class Reals : std::uint8_t {
    exact,
    tolerant,  ///< As in GROOVE: doubles are equal if they differ by less than about one part in ten million.
    mixed,     ///< Tolerant, except that the matcher may look up an attribute that must equal a known value.
};

/// A number of the `big` algebra that the machine's types cannot hold, in its one normal spelling.
struct BigNumber {
    Sort sort = Sort::integer;
    std::string digits;

    auto operator<=>(const BigNumber&) const = default;
};

/// An attribute value. An integer that fits `int64_t` is never a `BigNumber`.
using Value = std::variant<bool, std::int64_t, double, std::string, BigNumber>;

/// Operators are overloaded on the sorts of their operands.
enum class Operator : std::uint8_t {
    // clang-format off
    add, subtract, multiply, divide, modulo, negate, absolute, minimum, maximum,
    bit_and, bit_or, bit_xor, bit_not, shift_left, shift_right,
    equal, not_equal, less, less_equal, greater, greater_equal,
    logical_not, logical_and, logical_or, if_then_else,
    concatenate, length, substring, suffix, index_of,
    is_bool, is_int, is_real, to_bool, to_int, to_real, to_string,
    within,  ///< `x in a..b`. It gives a value to a variable `x` that has none: each in turn.
    call,    ///< Of one of the grammar's functions; see `Expression::of_call`.
    // clang-format on
};

Sort sort_of(const Value& value);

/// The value as a label shows it: a string has no quotes, a real always has a fraction.
std::string to_text(const Value& value);

/// The value as a program writes it: like `to_text`, but a string is quoted and escaped.
std::string to_literal(const Value& value);

/// `text` between two `quote`s, with those, backslashes, tabs and line ends escaped.
std::string quoted_text(std::string_view text, char quote);

/// The exact integer or real that a decimal spelling denotes, before `in_algebra`. Empty if it is not one.
std::optional<Value> parse_number(std::string_view text, Sort sort);

/// Like `parse_number`, but for an algebra whose reals are doubles: a real is the nearest double, and `-0.0` keeps its
/// sign.
std::optional<Value> parse_machine_number(std::string_view text, Sort sort);

/// What a literal denotes in an algebra: wrapped, converted or collapsed as that algebra requires.
Value in_algebra(const Value& literal, Algebra algebra);

/// Applies an operator to well-sorted operands. Empty where it is undefined, as for division by zero.
std::optional<Value> evaluate(Operator op, std::span<const Value> operands, Algebra algebra,
                              Reals reals = Reals::exact);

}  // namespace graft

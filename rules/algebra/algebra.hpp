#pragma once

// The parts of `evaluate`, by the kind of operand. The results are those of GROOVE, and so of Java's classes.

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rules/value.hpp"

namespace graft::algebra {

/// The result of a comparison operator, or empty for any other.
std::optional<Value> compare(Operator op, std::partial_ordering order);

/// The shortest spelling that reads back, with an exponent outside [0.001, 10^7).
std::string real_text(double real);

/// For a first operand that is a string.
std::optional<Value> evaluate_string(Operator op, std::span<const Value> operands, Algebra algebra);

/// For numbers of the `big` algebra.
std::optional<Value> evaluate_big(Operator op, std::span<const Value> operands, Reals reals);

/// An integer's lowest 64 bits, or the double nearest to a real.
Value to_machine_number(const BigNumber& number);

}  // namespace graft::algebra

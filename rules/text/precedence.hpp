#pragma once

#include <array>
#include <cstdint>

#include "rules/value.hpp"

namespace graft::text {

/// How tightly a phrase binds, loosest first.
enum class Precedence : std::uint8_t {
    // clang-format off
    conditional, disjunction, conjunction, negation, comparison, bit_or, bit_xor, bit_and, shift, sum, product, unary,
    primary,
    // clang-format on
};

constexpr Precedence tighter(Precedence precedence) {
    return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct Infix {
    Operator op;
    Precedence precedence;
};

inline constexpr std::array<Infix, 19> infix_operators{{
    {Operator::logical_or, Precedence::disjunction}, {Operator::logical_and, Precedence::conjunction},
    {Operator::equal, Precedence::comparison},       {Operator::not_equal, Precedence::comparison},
    {Operator::less, Precedence::comparison},        {Operator::less_equal, Precedence::comparison},
    {Operator::greater, Precedence::comparison},     {Operator::greater_equal, Precedence::comparison},
    {Operator::bit_or, Precedence::bit_or},          {Operator::bit_xor, Precedence::bit_xor},
    {Operator::bit_and, Precedence::bit_and},        {Operator::shift_left, Precedence::shift},
    {Operator::shift_right, Precedence::shift},      {Operator::add, Precedence::sum},
    {Operator::concatenate, Precedence::sum},        {Operator::subtract, Precedence::sum},
    {Operator::multiply, Precedence::product},       {Operator::divide, Precedence::product},
    {Operator::modulo, Precedence::product},
}};

inline constexpr std::array<Operator, 14> function_operators{
    Operator::absolute, Operator::minimum,  Operator::maximum, Operator::length,    Operator::substring,
    Operator::suffix,   Operator::index_of, Operator::is_bool, Operator::is_int,    Operator::is_real,
    Operator::to_bool,  Operator::to_int,   Operator::to_real, Operator::to_string,
};

}  // namespace graft::text

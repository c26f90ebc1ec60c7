#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/value.hpp"

namespace graft::groove {

/// A data expression as GROOVE writes it, with names and overloading not yet resolved.
struct Term {
    enum class Kind : std::uint8_t { constant, name, call };

    Kind kind = Kind::constant;
    Value constant;
    std::string owner;  ///< The `a` of `a.x`.
    std::string name;   ///< Of a variable or field, or of the operator as `signatures` has it.
    std::vector<Term> operands;
    std::optional<Sort> prefix;  ///< The `int` of `int:x`. For a call, the sort that declares the operator.
    int height = 0;
};

struct Assignment {
    std::string field;
    Term value;
};

/// These all throw `Malformed`.
Term parse_term(std::string_view text);
/// What follows `test:`, where `x = 1` also means `x == 1`.
Term parse_test(std::string_view text);
/// What follows `let:`.
Assignment parse_assignment(std::string_view text);
/// What follows `int:` and the like in a host graph.
Value parse_constant(Sort sort, std::string_view text);

}  // namespace graft::groove

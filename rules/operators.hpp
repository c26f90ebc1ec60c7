#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "graft/rules/value.hpp"

namespace graft {

/// `bool`, `int`, `real` or `string`.
std::string_view name_of(Sort sort);
std::optional<Sort> sort_named(std::string_view name);

/// The operator's symbol or function name in a `.graft` file.
std::string_view name_of(Operator op);

/// Empty if the operator does not take operands of these sorts.
std::optional<Sort> result_sort(Operator op, std::span<const Sort> operands);

}  // namespace graft

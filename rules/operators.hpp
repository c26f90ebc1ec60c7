#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rules/value.hpp"

namespace graft {

/// `bool`, `int`, `real` or `string`.
std::string_view name_of(Sort sort);
std::optional<Sort> sort_named(std::string_view name);

/// The operator's symbol or function name in a `.graft` file.
std::string_view name_of(Operator op);

/// Empty if the operator does not take operands of these sorts.
std::optional<Sort> result_sort(Operator op, std::span<const Sort> operands);

/// Like `result_sort`, on the names of sorts, among which are `node` and `label`.
std::string_view result_sort_name(Operator op, std::span<const std::string_view> operands);

/// The message for an operator that does not take such operands.
std::string misapplication(Operator op, std::span<const std::string_view> operands);

}  // namespace graft

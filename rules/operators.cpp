#include "rules/operators.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace graft {
namespace {

constexpr std::array<std::string_view, 4> sort_names{"bool", "int", "real", "string"};

struct OperatorSignatures {
    std::string_view name;
    /// Each overload as the initials of its operands' sorts and then of its result's.
    std::array<std::string_view, 4> overloads;
};

/// In the order of `Operator`.
constexpr std::array<OperatorSignatures, static_cast<std::size_t>(Operator::call) + 1> operator_table{{
    {"+", {"iii", "rrr", "sss"}},
    {"-", {"iii", "rrr"}},
    {"*", {"iii", "rrr"}},
    {"/", {"iii", "rrr"}},
    {"%", {"iii"}},
    {"-", {"ii", "rr"}},
    {"abs", {"ii", "rr"}},
    {"min", {"iii", "rrr"}},
    {"max", {"iii", "rrr"}},
    {"&", {"iii"}},
    {"|", {"iii"}},
    {"^", {"iii"}},
    {"~", {"ii"}},
    {"<<", {"iii"}},
    {">>", {"iii"}},
    {"==", {"bbb", "iib", "rrb", "ssb"}},
    {"!=", {"bbb", "iib", "rrb", "ssb"}},
    {"<", {"iib", "rrb", "ssb"}},
    {"<=", {"iib", "rrb", "ssb"}},
    {">", {"iib", "rrb", "ssb"}},
    {">=", {"iib", "rrb", "ssb"}},
    {"not", {"bb"}},
    {"and", {"bbb"}},
    {"or", {"bbb"}},
    {"if", {"bbbb", "biii", "brrr", "bsss"}},
    {"+", {"sss"}},
    {"length", {"si"}},
    {"substring", {"siis"}},
    {"suffix", {"sis"}},
    {"index_of", {"ssi"}},
    {"is_bool", {"sb"}},
    {"is_int", {"sb"}},
    {"is_real", {"sb"}},
    {"to_bool", {"sb"}},
    {"to_int", {"ri", "si"}},
    {"to_real", {"ir", "sr"}},
    {"to_string", {"bs", "is", "rs", "ss"}},
    {"in", {"iiib"}},
    {"def", {}},
}};

Sort sort_with_initial(char initial) {
    return static_cast<Sort>(std::string_view("birs").find(initial));
}

}  // namespace

std::string_view name_of(Sort sort) {
    return sort_names.at(static_cast<std::size_t>(sort));
}

std::optional<Sort> sort_named(std::string_view name) {
    const auto* found = std::ranges::find(sort_names, name);
    return found == sort_names.end() ? std::nullopt : std::optional(static_cast<Sort>(found - sort_names.begin()));
}

std::string_view name_of(Operator op) {
    return operator_table.at(static_cast<std::size_t>(op)).name;
}

std::optional<Sort> result_sort(Operator op, std::span<const Sort> operands) {
    for (const std::string_view overload : operator_table.at(static_cast<std::size_t>(op)).overloads) {
        if (!overload.empty() &&
            std::ranges::equal(overload.substr(0, overload.size() - 1), operands, {}, sort_with_initial)) {
            return sort_with_initial(overload.back());
        }
    }
    return std::nullopt;
}

std::string_view result_sort_name(Operator op, std::span<const std::string_view> operands) {
    if ((op == Operator::equal || op == Operator::not_equal) && operands.size() == 2 && operands[0] == operands[1]) {
        return name_of(Sort::boolean);
    }
    std::vector<Sort> sorts;
    for (const std::string_view operand : operands) {
        const std::optional<Sort> sort = sort_named(operand);
        if (!sort) {
            return {};
        }
        sorts.push_back(*sort);
    }
    const std::optional<Sort> result = result_sort(op, sorts);
    return result ? name_of(*result) : std::string_view();
}

std::string misapplication(Operator op, std::span<const std::string_view> operands) {
    std::string sorts;
    for (const std::string_view operand : operands) {
        sorts += (sorts.empty() ? "" : ", ") + std::string(operand);
    }
    return "'" + std::string(name_of(op)) + "' does not apply to (" + sorts + ")";
}

}  // namespace graft

#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"

namespace graft::checks {

std::string_view sort_name(const Expression& expression, std::span<const Variable> variables,
                           const std::function<void(const std::string&)>& complain) {
    if (expression.kind == Expression::Kind::constant) {
        return name_of(sort_of(expression.constant));
    }
    if (expression.kind == Expression::Kind::variable) {
        const Variable& variable = variables[expression.variable];
        return graft::sort_name(variable.kind, variable.sort);
    }
    std::vector<std::string_view> operands;
    for (const Expression& operand : expression.operands) {
        if (operands.emplace_back(sort_name(operand, variables, complain)).empty()) {
            return {};
        }
    }
    if (expression.is_call()) {
        return expression.result_sort ? name_of(*expression.result_sort) : "node";
    }
    const std::string_view result = result_sort_name(expression.op, operands);
    if (result.empty()) {
        complain(misapplication(expression.op, operands));
    }
    return result;
}

}  // namespace graft::checks

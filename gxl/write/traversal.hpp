#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "rules/model/traversal.hpp"

namespace graft::gps_writer {

/// Whether `chosen` holds for some variable of the expression.
template <typename Predicate>
bool mentions(const Expression& expression, const Predicate& chosen) {
    bool found = false;
    for_each_variable(expression, [&](VariableId variable) { found = found || chosen(variable); });
    return found;
}

template <typename Range, typename Element, typename Projection = std::identity>
bool holds(const Range& range, const Element& element, Projection projection = {}) {
    return std::ranges::find(range, element, projection) != range.end();
}

inline bool is_variable(const Expression& expression) {
    return expression.kind == Expression::Kind::variable;
}

inline bool is_operation(const Expression& expression, Operator op) {
    return expression.kind == Expression::Kind::operation && expression.op == op;
}

template <typename... Operands>
Expression call(Operator op, Operands... operands) {
    return Expression::of_operation(op, {std::move(operands)...});
}

inline Expression integer(std::int64_t value) {
    return Expression::of_constant(value);
}

inline VariableId add_variable(Rule& rule, Variable variable) {
    rule.variables.push_back(std::move(variable));
    return static_cast<VariableId>(rule.variables.size() - 1);
}

inline VariableId add_value_variable(Rule& rule, Level& level, Sort sort) {
    return level.variables.emplace_back(add_variable(rule, {.kind = Variable::Kind::value, .sort = sort}));
}

}  // namespace graft::gps_writer

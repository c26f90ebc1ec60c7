#pragma once

#include <functional>
#include <optional>
#include <span>

#include "rules/model/rule.hpp"

namespace graft::gps_writer {

/// Of an expression that stands for a value.
Sort expression_sort(const Expression& expression, std::span<const Variable> variables);

/// Whether the expression is `equal` or `not_equal` on nodes.
bool compares_nodes(const Expression& expression, std::span<const Variable> variables);

/// The same operation in terms of those that GROOVE has for the sorts of its operands, which are left as they are.
Expression with_known_operator(Expression operation, std::span<const Variable> variables);

struct Definition {
    VariableId variable = 0;
    const Expression* value = nullptr;
};

/// The variable without a value, if any, to which the test gives one.
std::optional<Definition> as_definition(const Expression& test, const std::function<bool(VariableId)>& lacks_value);

/// GROOVE evaluates every operand, keeps the outcome of a division by zero as a value, and compares nodes only
/// through edges. Afterwards every expression of the rule is total, nodes are compared only by whole tests, and
/// each aggregate is a numeric fold into a variable of its parent.
/// With `stores_undefined`, a created attribute may stay undefined.
void lower_expressions(Rule& rule, bool stores_undefined);

}  // namespace graft::gps_writer

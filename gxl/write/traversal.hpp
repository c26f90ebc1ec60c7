#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "rules/model/control.hpp"

namespace graft::gps_writer {

/// Calls `visit` on a level or statement and then on all below it.
template <typename Tree, typename Visit>
void visit_tree(Tree& tree, const Visit& visit) {
    visit(tree);
    for (auto& child : tree.children) {
        visit_tree(child, visit);
    }
}

/// Calls `visit` on an expression or path and then on all its parts.
template <typename Term, typename Visit>
void visit_term(Term& term, const Visit& visit) {
    visit(term);
    for (auto& operand : term.operands) {
        visit_term(operand, visit);
    }
}

/// Calls `visit` on each whole expression that stands in the level itself.
template <typename SomeLevel, typename Visit>
void visit_expressions(SomeLevel& level, const Visit& visit) {
    for (auto* edges : {&level.edges, &level.created_edges}) {
        for (auto& edge : *edges) {
            if (edge.target) {
                visit(*edge.target);
            }
        }
    }
    std::ranges::for_each(level.tests, visit);
    for (auto& aggregate : level.aggregates) {
        visit(aggregate.operand);
    }
}

/// Whether `chosen` holds for some variable of the expression.
template <typename Predicate>
bool mentions(const Expression& expression, const Predicate& chosen) {
    bool found = false;
    visit_term(expression, [&](const Expression& part) {
        found = found || (part.kind == Expression::Kind::variable && chosen(part.variable));
    });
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

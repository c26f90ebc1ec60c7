#include "gxl/write/expressions.hpp"

#include "gxl/write/notation.hpp"
#include "gxl/write/traversal.hpp"
#include "rules/operators.hpp"

namespace graft::gps_writer {
namespace {

Expression negation(Expression test) {
    return call(Operator::logical_not, std::move(test));
}

/// The tests under which an expression is defined.
using Guards = std::vector<Expression>;

void add_guards_if(const Expression& needed, const Guards& conditional, Guards& guards) {
    for (const Expression& guard : conditional) {
        guards.push_back(call(Operator::logical_or, negation(needed), guard));
    }
}

class ExpressionLowering {
public:
    ExpressionLowering(Rule& rule, Level& level, bool stores_undefined)
        : rule_(rule), level_(level), stores_undefined_(stores_undefined) {}

    void run() {
        for (Level& child : level_.children) {
            for (Aggregate& aggregate : child.aggregates) {
                receive(aggregate);
            }
        }
        for (Expression& test : std::exchange(level_.tests, {})) {
            add_test(std::move(test));
        }
        Guards guards;
        std::vector<Edge> created = std::exchange(level_.created_edges, {});
        for_each_expression(level_, [&](Expression& expression) { expression = total(std::move(expression), guards); });
        for (Edge& edge : created) {
            if (edge.target) {
                edge.target = total(std::move(*edge.target), guards, stores_undefined_);
            }
        }
        level_.created_edges = std::move(created);
        level_.tests.insert(level_.tests.end(), comparisons_.begin(), comparisons_.end());
        level_.tests.insert(level_.tests.end(), guards.begin(), guards.end());
    }

private:
    void add_test(Expression test) {
        if (is_operation(test, Operator::logical_and)) {
            for (Expression& operand : test.operands) {
                add_test(std::move(operand));
            }
        } else if (is_operation(test, Operator::logical_not) && compares_nodes(test.operands[0], rule_.variables)) {
            Expression& comparison = comparisons_.emplace_back(std::move(test.operands[0]));
            comparison.op = comparison.op == Operator::equal ? Operator::not_equal : Operator::equal;
        } else {
            (compares_nodes(test, rule_.variables) ? comparisons_ : level_.tests).push_back(std::move(test));
        }
    }

    /// GROOVE folds booleans only over a level that has a match, so those are counted instead.
    void receive(Aggregate& aggregate) {
        const bool is_all = aggregate.op == Operator::logical_and;
        const bool is_boolean = is_all || aggregate.op == Operator::logical_or;
        if (!is_boolean && holds(level_.variables, aggregate.result)) {
            return;
        }
        const Expression result = Expression::of_variable(aggregate.result);
        const Sort sort = is_boolean ? Sort::integer : rule_.variables[aggregate.result].sort;
        aggregate.result = add_value_variable(rule_, level_, sort);
        Expression outcome = Expression::of_variable(aggregate.result);
        if (is_boolean) {
            aggregate.op = Operator::add;
            aggregate.operand =
                call(Operator::if_then_else, aggregate.operand, integer(is_all ? 0 : 1), integer(is_all ? 1 : 0));
            outcome = call(is_all ? Operator::equal : Operator::greater, outcome, integer(0));
        }
        level_.tests.push_back(call(Operator::equal, result, outcome));
    }

    /// With `may_be_undefined`, a division whose result is always needed is left to give GROOVE's error value.
    Expression total(Expression expression, Guards& guards, bool may_be_undefined = false) {
        if (expression.kind != Expression::Kind::operation) {
            if (is_variable(expression) && rule_.variables[expression.variable].kind == Variable::Kind::label) {
                throw Inexpressible("a label variable in an expression");
            }
            return expression;
        }
        if (compares_nodes(expression, rule_.variables)) {
            return counted(std::move(expression));
        }
        total_operands(expression, guards, may_be_undefined);
        if (!may_be_undefined && (expression.op == Operator::divide || expression.op == Operator::modulo)) {
            guard_divisor(expression.operands[1], guards);
        }
        return with_known_operator(std::move(expression), rule_.variables);
    }

    void total_operands(Expression& operation, Guards& guards, bool may_be_undefined) {
        std::vector<Expression>& operands = operation.operands;
        const Operator op = operation.op;
        const bool is_lazy = op == Operator::logical_and || op == Operator::logical_or || op == Operator::if_then_else;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (is_variable(operands[i]) && rule_.variables[operands[i].variable].kind == Variable::Kind::node) {
                throw Inexpressible("an expression that chooses between nodes");
            }
            const bool is_conditional = is_lazy && i > 0;
            Guards conditional;
            operands[i] = total(std::move(operands[i]), is_conditional ? conditional : guards,
                                may_be_undefined && !is_conditional);
            if (!conditional.empty()) {
                const bool when_false = op == Operator::logical_or || i == 2;
                add_guards_if(when_false ? negation(operands[0]) : operands[0], conditional, guards);
            }
        }
    }

    void guard_divisor(Expression& divisor, Guards& guards) const {
        const bool is_real = expression_sort(divisor, rule_.variables) == Sort::real;
        const Expression zero = is_real ? Expression::of_constant(0.0) : integer(0);
        if (divisor.kind == Expression::Kind::constant && divisor != zero) {
            return;
        }
        guards.push_back(call(Operator::not_equal, divisor, zero));
        divisor =
            call(Operator::if_then_else, guards.back(), divisor, is_real ? Expression::of_constant(1.0) : integer(1));
    }

    /// The truth of a comparison of nodes, as the number of matches of a level that has only that test.
    Expression counted(Expression comparison) {
        const VariableId count = add_value_variable(rule_, level_, Sort::integer);
        level_.children.push_back({.quantifier = Quantifier::forall,
                                   .tests = {std::move(comparison)},
                                   .aggregates = {{count, Operator::add, integer(1)}}});
        return call(Operator::greater, Expression::of_variable(count), integer(0));
    }

    Rule& rule_;
    Level& level_;
    bool stores_undefined_;
    std::vector<Expression> comparisons_;  ///< The tests that compare two nodes.
};

}  // namespace

Sort expression_sort(const Expression& expression, std::span<const Variable> variables) {
    if (expression.kind != Expression::Kind::operation) {
        return is_variable(expression) ? variables[expression.variable].sort : sort_of(expression.constant);
    }
    std::vector<Sort> operands;
    for (const Expression& operand : expression.operands) {
        operands.push_back(expression_sort(operand, variables));
    }
    // The default is for a choice between nodes, which is refused elsewhere.
    return result_sort(expression.op, operands).value_or(Sort::boolean);
}

bool compares_nodes(const Expression& expression, std::span<const Variable> variables) {
    return (is_operation(expression, Operator::equal) || is_operation(expression, Operator::not_equal)) &&
           std::ranges::all_of(expression.operands, [&](const Expression& operand) {
               return is_variable(operand) && variables[operand.variable].kind == Variable::Kind::node;
           });
}

Expression with_known_operator(Expression operation, std::span<const Variable> variables) {
    const std::vector<Expression>& operands = operation.operands;
    const Sort sort = expression_sort(operands.back(), variables);
    const Operator op = operation.op;
    const bool is_cast =
        op == Operator::to_bool || op == Operator::to_int || op == Operator::to_real || op == Operator::to_string;
    if (is_cast && sort == expression_sort(operation, variables)) {
        return operands[0];
    }
    if (sort == Sort::string && op == Operator::add) {
        operation.op = Operator::concatenate;
    } else if (sort == Sort::string && (op == Operator::minimum || op == Operator::maximum)) {
        const Operator first = op == Operator::minimum ? Operator::less : Operator::greater;
        return call(Operator::if_then_else, Expression::of_operation(first, operands), operands[0], operands[1]);
    } else if (sort == Sort::boolean && op == Operator::if_then_else) {
        return call(Operator::logical_or, call(Operator::logical_and, operands[0], operands[1]),
                    call(Operator::logical_and, negation(operands[0]), operands[2]));
    } else if (sort == Sort::boolean && op == Operator::to_string) {
        return call(Operator::if_then_else, operands[0], Expression::of_constant(std::string("true")),
                    Expression::of_constant(std::string("false")));
    } else if (sort == Sort::boolean && op == Operator::to_int) {
        return call(Operator::if_then_else, operands[0], integer(1), integer(0));
    }
    return operation;
}

std::optional<Definition> as_definition(const Expression& test, const std::function<bool(VariableId)>& lacks_value) {
    if (!is_operation(test, Operator::equal)) {
        return std::nullopt;
    }
    for (const std::size_t side : {0U, 1U}) {
        const Expression& value = test.operands[1 - side];
        const Expression& name = test.operands[side];
        if (is_variable(name) && lacks_value(name.variable) && !mentions(value, lacks_value)) {
            return Definition{name.variable, &value};
        }
    }
    return std::nullopt;
}

void lower_expressions(Rule& rule, bool stores_undefined) {
    for_each_level(rule.top, [&](Level& level) { ExpressionLowering(rule, level, stores_undefined).run(); });
}

}  // namespace graft::gps_writer

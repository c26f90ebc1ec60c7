#include "engine/match/rule_facts.hpp"

#include <algorithm>

#include "engine/graph/vocabulary.hpp"

namespace graft::engine {

namespace {

bool uses_operator(const Expression& expression, const auto& is_wanted) {
    return expression.kind == Expression::Kind::operation &&
           (is_wanted(expression.op) || std::ranges::any_of(expression.operands, [&](const Expression& operand) {
                return uses_operator(operand, is_wanted);
            }));
}

}  // namespace

bool can_fail_arithmetically(const Level& level, const Rule& rule, const Settings& settings) {
    const bool can_overflow = settings.algebra == Algebra::checked || settings.algebra == Algebra::big ||
                              std::ranges::count(rule.variables, Sort::real, &Variable::sort) != 0;
    const auto is_partial = [&](Operator op) {
        return op == Operator::divide || op == Operator::modulo || op == Operator::to_real || op == Operator::call ||
               (can_overflow && (op <= Operator::absolute || op == Operator::shift_left ||
                                 op == Operator::shift_right || op == Operator::to_int));
    };
    const auto can_fail = [&](const Expression& expression) { return uses_operator(expression, is_partial); };
    const auto has_failing_target = [&](const Edge& edge) { return edge.target && can_fail(*edge.target); };
    bool found = false;
    for_each_level(level, [&](const Level& part) {
        found = found || std::ranges::any_of(part.tests, can_fail) ||
                std::ranges::any_of(part.edges, has_failing_target) ||
                std::ranges::any_of(part.created_edges, has_failing_target) ||
                std::ranges::any_of(part.aggregates, [&](const Aggregate& fold) {
                    const bool is_count =
                        fold.op == Operator::add && fold.operand == Expression::of_constant(std::int64_t{1});
                    return can_fail(fold.operand) || (is_partial(fold.op) && !is_count);
                });
    });
    return found && settings.reports_arithmetic();
}

bool has_own_effects(const Level& level) {
    return !level.erased_nodes.empty() || !level.created_nodes.empty() || !level.created_edges.empty() ||
           !level.mergers.empty() || std::ranges::any_of(level.edges, &Edge::erased);
}

bool has_effects(const Level& level) {
    return has_own_effects(level) || std::ranges::any_of(level.children, has_effects);
}

bool has_choices(const Level& level) {
    const bool is_universal = level.quantifier == Quantifier::forall || level.quantifier == Quantifier::forall_nonempty;
    return is_universal ? std::ranges::any_of(level.children, has_choices) : has_effects(level);
}

VariableSet effect_variables(const Level& level, bool with_operands) {
    VariableSet variables(level.erased_nodes.begin(), level.erased_nodes.end());
    const auto add = [&](Edge edge) {
        if (!with_operands && edge.target && edge.target->kind == Expression::Kind::operation) {
            edge.target.reset();
        }
        add_variables(edge, variables);
    };
    for (const Edge& edge : level.edges) {
        if (edge.erased) {
            add(edge);
        }
    }
    std::ranges::for_each(level.created_edges, add);
    for (const CreatedNode& node : level.created_nodes) {
        if (node.type_variable) {
            variables.insert(*node.type_variable);
        }
    }
    for (const Merger& merger : level.mergers) {
        variables.insert({merger.from, merger.into});
    }
    return variables;
}

VariableSet aggregate_results(const Level& level) {
    VariableSet results;
    for (const Aggregate& aggregate : level.aggregates) {
        results.insert(aggregate.result);
    }
    if (level.quantifier == Quantifier::exists) {
        for (const Level& child : level.children) {
            results.merge(aggregate_results(child));
        }
        for (const VariableId own : level.variables) {
            results.erase(own);
        }
    }
    return results;
}

VariableSet outer_variables(const Level& level, const Rule& rule) {
    VariableSet used;
    VariableSet own;
    for_each_level(level, [&](const Level& part) {
        own.insert(part.variables.begin(), part.variables.end());
        add_variables(part, used);
    });
    for_each_level(rule.top, [&](const Level& part) {
        for (const CreatedNode& node : part.created_nodes) {
            own.insert(node.variable);
        }
    });
    own.merge(aggregate_results(level));
    std::erase_if(used, [&](VariableId variable) { return own.contains(variable); });
    return used;
}

}  // namespace graft::engine

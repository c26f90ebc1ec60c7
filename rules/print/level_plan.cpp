#include "rules/print/level_plan.hpp"

#include <algorithm>
#include <array>

#include "rules/model/traversal.hpp"

namespace graft::print {
namespace {

bool is_operation(const Expression& expression, Operator op) {
    return expression.kind == Expression::Kind::operation && expression.op == op;
}

void add_conjuncts(const Expression& test, std::vector<const Expression*>& conjuncts) {
    if (!is_operation(test, Operator::logical_and)) {
        return conjuncts.push_back(&test);
    }
    for (const Expression& operand : test.operands) {
        add_conjuncts(operand, conjuncts);
    }
}

/// Reals are left out, since they are equal when they are merely close.
bool is_exact_constant(const Expression& expression) {
    return expression.kind == Expression::Kind::constant && sort_of(expression.constant) != Sort::real;
}

/// The one value of `variable` that passes the test, if the test says just that.
std::optional<Value> demanded_value(const Expression& test, const Expression& variable) {
    if (test == variable || (is_operation(test, Operator::logical_not) && test.operands[0] == variable)) {
        return test == variable;
    }
    if (is_operation(test, Operator::equal) && test.operands[0] == variable && is_exact_constant(test.operands[1])) {
        return test.operands[1].constant;
    }
    return std::nullopt;
}

bool has_same_start(const Edge& left, const Edge& right) {
    return left.source == right.source && left.label == right.label;
}

bool has_edge_with_same_start(const Level& level, const Edge& edge) {
    return std::ranges::any_of(level.edges,
                               [&](const Edge& own) { return &own != &edge && has_same_start(own, edge); });
}

void invert_comparisons(Expression& test) {
    static constexpr std::array<Operator, 6> comparisons{Operator::equal,         Operator::less,
                                                         Operator::less_equal,    Operator::greater,
                                                         Operator::greater_equal, Operator::not_equal};
    std::ranges::for_each(test.operands, invert_comparisons);
    if (!is_operation(test, Operator::logical_not)) {
        return;
    }
    const auto* found =
        std::ranges::find_if(comparisons, [&](Operator op) { return is_operation(test.operands[0], op); });
    // An equation could give a variable its value, which the negation of its opposite does not.
    if (found != comparisons.end() && *found != Operator::not_equal) {
        std::vector<Expression> operands = std::move(test.operands[0].operands);
        test.op = comparisons.rbegin()[found - comparisons.begin()];
        test.operands = std::move(operands);
    }
}

}  // namespace

Rule with_plain_comparisons(Rule rule) {
    for_each_level(rule.top, [](Level& level) { std::ranges::for_each(level.tests, invert_comparisons); });
    return rule;
}

RulePlanner::RulePlanner(const Rule& rule, const Fields& fields)
    : rule_(rule),
      fields_(fields),
      mentions_(rule.variables.size()),
      must_be_named_(rule.variables.size()),
      has_unclear_type_(rule.variables.size()) {
    for (const Variable& variable : rule.variables) {
        hints_.push_back(variable.name.empty() ? variable.type : variable.name);
    }
    for_each_head_variable(rule, [&](VariableId id) { mentions_[id] += 2; });
    for (const Parameter& parameter : rule.parameters) {
        must_be_named_[parameter.variable] = true;
    }
    for (const VariableId anchor : rule.anchors) {
        must_be_named_[anchor] = true;
    }
    for_each_level(rule.top, [&](const Level& level) { count_mentions(level); });
}

void RulePlanner::count_mentions(const Level& level) {
    const auto suggest = [&](VariableId id, const std::string& hint) {
        hints_[id] = hints_[id].empty() ? hint : hints_[id];
    };
    for_each_variable(level, [&](VariableId id) { ++mentions_[id]; });
    for (const auto* edges : {&level.edges, &level.created_edges}) {
        for (const Edge& edge : *edges) {
            if (!edge.label.is_plain()) {
                continue;
            }
            has_unclear_type_[edge.source] = has_unclear_type_[edge.source] || edge.label.kind == LabelKind::type;
            if (!edge.target || *edge.target == Expression::of_variable(edge.source)) {
                suggest(edge.source, edge.label.names.front());
            } else if (edge.target->kind == Expression::Kind::variable &&
                       rule_.variables[edge.target->variable].kind == Variable::Kind::value) {
                suggest(edge.target->variable, edge.label.names.front());
            }
        }
    }
    for (const PathEdge& path : level.paths) {
        must_be_named_[path.source] = true;
        must_be_named_[path.target] = true;
    }
    for (const Aggregate& aggregate : level.aggregates) {
        must_be_named_[aggregate.result] = true;
        suggest(aggregate.result, "total");
    }
    for (const CreatedNode& node : level.created_nodes) {
        has_unclear_type_[node.variable] = has_unclear_type_[node.variable] || node.type_variable;
    }
}

const EdgeType* RulePlanner::field(VariableId node, const LabelPattern& label) const {
    return label.is_plain() && label.kind != LabelKind::type && !has_unclear_type_[node]
               ? fields_.find(rule_.variables[node].type, label.names.front())
               : nullptr;
}

LevelPlan RulePlanner::plan(const Level& level, const std::vector<const Level*>& outer) const {
    LevelPlan plan;
    for (const Expression& test : level.tests) {
        add_conjuncts(test, plan.tests);
    }
    find_fields(level, outer, plan);
    for (FieldEdge& field : plan.fields) {
        plan.sugared.insert(field.edge);
        const auto replaces = [&](const Edge& edge) { return has_same_start(edge, *field.edge); };
        if (field.edge->erased && std::ranges::count_if(level.created_edges, replaces) == 1) {
            field.replacement = &*std::ranges::find_if(level.created_edges, replaces);
            plan.sugared.insert(field.replacement);
        }
        for (auto test = plan.tests.begin(); !field.constant && test != plan.tests.end(); ++test) {
            if (field.constant = demanded_value(**test, field.edge->target.value()); field.constant) {
                plan.tests.erase(test);
                break;
            }
        }
    }
    find_lets(level, plan);
    std::stable_partition(plan.tests.begin(), plan.tests.end(), [](const Expression* test) {
        return !is_operation(*test, Operator::logical_not) && !is_operation(*test, Operator::logical_or);
    });
    return plan;
}

void RulePlanner::find_fields(const Level& level, const std::vector<const Level*>& outer, LevelPlan& plan) const {
    std::set<VariableId> free(level.variables.begin(), level.variables.end());
    for (const Edge& edge : level.edges) {
        const EdgeType* type = field(edge.source, edge.label);
        if (type == nullptr || !edge.target || !std::holds_alternative<Sort>(type->target)) {
            continue;
        }
        // All reads of a field share one edge, so there must be no other that it could mean.
        if (has_edge_with_same_start(level, edge) ||
            (type->outgoing.upper == 1U &&
             any_level(level, [&](const Level& inner) { return has_edge_with_same_start(inner, edge); })) ||
            std::ranges::any_of(outer, [&](const Level* other) { return has_edge_with_same_start(*other, edge); })) {
            continue;
        }
        FieldEdge field{.edge = &edge,
                        .is_optional = type->outgoing == Multiplicity{0, 1},
                        .is_mandatory = type->outgoing == Multiplicity{1, 1}};
        const VariableId id = edge.target->variable;
        if (is_exact_constant(*edge.target)) {
            field.constant = edge.target->constant;
        } else if (edge.target->kind == Expression::Kind::variable &&
                   rule_.variables[id].kind == Variable::Kind::value && rule_.variables[id].name.empty() &&
                   !must_be_named_[id] && free.erase(id) > 0) {
            field.variable = id;
        } else {
            continue;
        }
        plan.fields.push_back(std::move(field));
    }
}

void RulePlanner::find_lets(const Level& level, LevelPlan& plan) const {
    std::set<VariableId> unbound;
    for (const VariableId id : level.variables) {
        if (rule_.variables[id].kind == Variable::Kind::value && !must_be_named_[id]) {
            unbound.insert(id);
        }
    }
    for (const Edge& edge : level.edges) {
        if (edge.target && edge.target->kind == Expression::Kind::variable) {
            unbound.erase(edge.target->variable);
        }
    }
    for (int round = 0; !unbound.empty(); ++round) {
        const std::set<VariableId> unbound_before = unbound;
        const auto defines = [&](const Expression& alone, const Expression& definition) {
            bool is_ready = definition.kind != Expression::Kind::variable;
            for_each_variable(definition, [&](VariableId id) { is_ready = is_ready && !unbound_before.contains(id); });
            if (!is_ready || alone.kind != Expression::Kind::variable || unbound.erase(alone.variable) == 0) {
                return false;
            }
            plan.lets.emplace_back(round, alone.variable, &definition);
            return true;
        };
        const std::size_t found = std::erase_if(plan.tests, [&](const Expression* test) {
            return is_operation(*test, Operator::equal) &&
                   (defines(test->operands[0], test->operands[1]) || defines(test->operands[1], test->operands[0]));
        });
        if (found == 0) {
            return;
        }
    }
}

}  // namespace graft::print

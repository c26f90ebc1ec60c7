#pragma once

// Walks over the variables that the parts of a rule mention.

#include <string>
#include <string_view>

#include "rules/operators.hpp"
#include "rules/rule.hpp"

namespace graft {

template <typename Visit>
void for_each_variable(const Expression& expression, const Visit& visit) {
    if (expression.kind == Expression::Kind::variable) {
        visit(expression.variable);
    }
    for (const Expression& operand : expression.operands) {
        for_each_variable(operand, visit);
    }
}

template <typename Visit>
void for_each_variable(const Path& path, const Visit& visit) {
    if (path.kind == Path::Kind::label && path.label.variable) {
        visit(*path.label.variable);
    }
    for (const Path& operand : path.operands) {
        for_each_variable(operand, visit);
    }
}

template <typename Visit>
void for_each_variable(const Edge& edge, const Visit& visit) {
    visit(edge.source);
    if (edge.label.variable) {
        visit(*edge.label.variable);
    }
    if (edge.target) {
        for_each_variable(*edge.target, visit);
    }
}

/// Each mention in the level's own pattern and effects, as opposed to the lists that declare variables.
template <typename Visit>
void for_each_variable(const Level& level, const Visit& visit) {
    for (const auto* edges : {&level.edges, &level.created_edges}) {
        for (const Edge& edge : *edges) {
            for_each_variable(edge, visit);
        }
    }
    for (const PathEdge& path : level.paths) {
        visit(path.source);
        for_each_variable(path.path, visit);
        visit(path.target);
    }
    for (const Expression& test : level.tests) {
        for_each_variable(test, visit);
    }
    for (const Aggregate& aggregate : level.aggregates) {
        visit(aggregate.result);
        for_each_variable(aggregate.operand, visit);
    }
    for (const VariableId node : level.erased_nodes) {
        visit(node);
    }
    for (const CreatedNode& node : level.created_nodes) {
        if (node.type_variable) {
            visit(*node.type_variable);
        }
    }
    for (const Merger& merger : level.mergers) {
        visit(merger.from);
        visit(merger.into);
    }
}

/// Each mention in the rule's parameters, anchors, label, owner and output.
template <typename Visit>
void for_each_head_variable(const Rule& rule, const Visit& visit) {
    for (const Parameter& parameter : rule.parameters) {
        visit(parameter.variable);
    }
    for (const VariableId anchor : rule.anchors) {
        visit(anchor);
    }
    for (const Template* text : {&rule.label, &rule.output}) {
        for (const Expression& part : *text) {
            for_each_variable(part, visit);
        }
    }
    if (rule.owner) {
        visit(*rule.owner);
    }
}

/// `node`, `label`, or the name of a value's sort.
inline std::string_view sort_name(Variable::Kind kind, Sort sort) {
    if (kind == Variable::Kind::value) {
        return name_of(sort);
    }
    return kind == Variable::Kind::node ? "node" : "label";
}

}  // namespace graft

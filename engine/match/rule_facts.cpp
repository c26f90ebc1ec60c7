#include "graft/engine/match/rule_facts.hpp"

#include <algorithm>

#include "graft/engine/graph/vocabulary.hpp"

namespace graft::engine {

void add_variables(const Expression& expression, VariableSet& variables) {
    if (expression.kind == Expression::Kind::variable) {
        variables.insert(expression.variable);
    }
    for (const Expression& operand : expression.operands) {
        add_variables(operand, variables);
    }
}

void add_variables(const Path& path, VariableSet& variables) {
    if (path.label.variable) {
        variables.insert(*path.label.variable);
    }
    for (const Path& operand : path.operands) {
        add_variables(operand, variables);
    }
}

void add_variables(const Edge& edge, VariableSet& variables) {
    variables.insert(edge.source);
    if (edge.label.variable) {
        variables.insert(*edge.label.variable);
    }
    if (edge.target) {
        add_variables(*edge.target, variables);
    }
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

VariableSet effect_variables(const Level& level) {
    VariableSet variables(level.erased_nodes.begin(), level.erased_nodes.end());
    for (const Edge& edge : level.edges) {
        if (edge.erased) {
            add_variables(edge, variables);
        }
    }
    for (const Edge& edge : level.created_edges) {
        add_variables(edge, variables);
    }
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
        used.merge(effect_variables(part));
        own.insert(part.variables.begin(), part.variables.end());
        for (const Edge& edge : part.edges) {
            add_variables(edge, used);
        }
        for (const PathEdge& edge : part.paths) {
            used.insert({edge.source, edge.target});
            add_variables(edge.path, used);
        }
        for (const Expression& test : part.tests) {
            add_variables(test, used);
        }
        for (const Aggregate& aggregate : part.aggregates) {
            add_variables(aggregate.operand, used);
            used.insert(aggregate.result);
        }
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

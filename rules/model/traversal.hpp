#pragma once

// Walks over the trees of the rule model, and over the variables that the parts of a rule mention. Each walk visits a
// parent before its children, so a visitor may change the children that it is about to see.

#include <algorithm>
#include <concepts>
#include <string_view>
#include <type_traits>

#include "rules/model/control.hpp"
#include "rules/operators.hpp"

namespace graft {

/// `Wanted` or `const Wanted`.
template <typename Given, typename Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Wanted>;

/// Calls `visit` on a level and on all levels inside it.
template <MaybeConst<Level> SomeLevel, typename Visit>
void for_each_level(SomeLevel& level, const Visit& visit) {
    visit(level);
    for (auto& child : level.children) {
        for_each_level(child, visit);
    }
}

/// Whether `holds` is true of the level or of one inside it.
template <typename Predicate>
bool any_level(const Level& level, const Predicate& holds) {
    return holds(level) ||
           std::ranges::any_of(level.children, [&](const Level& child) { return any_level(child, holds); });
}

/// Calls `visit` on a statement and on all statements inside it. It does not follow calls.
template <MaybeConst<Statement> SomeStatement, typename Visit>
void for_each_statement(SomeStatement& statement, const Visit& visit) {
    visit(statement);
    for (auto& child : statement.children) {
        for_each_statement(child, visit);
    }
}

/// Calls `visit` on an expression or path and on all its parts.
template <typename Term, typename Visit>
requires MaybeConst<Term, Expression> || MaybeConst<Term, Path>
void for_each_subterm(Term& term, const Visit& visit) {
    visit(term);
    for (auto& operand : term.operands) {
        for_each_subterm(operand, visit);
    }
}

/// Calls `visit` on each whole expression that stands in the level itself.
template <MaybeConst<Level> SomeLevel, typename Visit>
void for_each_expression(SomeLevel& level, const Visit& visit) {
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

/// Calls `visit` on each call of a function anywhere in the rule. The rule reads all that those functions read.
template <typename Visit>
void for_each_function_call(const Rule& rule, const Visit& visit) {
    const auto search = [&](const Expression& whole) {
        for_each_subterm(whole, [&](const Expression& part) {
            if (part.is_call()) {
                visit(part);
            }
        });
    };
    for_each_level(rule.top, [&](const Level& level) { for_each_expression(level, search); });
    std::ranges::for_each(rule.label, search);
    std::ranges::for_each(rule.output, search);
    if (rule.result) {
        search(*rule.result);
    }
}

/// The cases, among `functions`, that the rule calls directly or through others.
inline std::vector<const Rule*> called_cases(const Rule& rule, const std::vector<Rule>& functions) {
    std::vector<const Rule*> cases;
    for (std::size_t done = 0; done <= cases.size() && !functions.empty(); ++done) {
        for_each_function_call(done == 0 ? rule : *cases[done - 1], [&](const Expression& call) {
            for (const Rule& function : functions) {
                if (function.name == call.function() && std::ranges::count(cases, &function) == 0) {
                    cases.push_back(&function);
                }
            }
        });
    }
    return cases;
}

/// Whether the level itself, apart from those inside it, changes the graph.
inline bool changes_graph(const Level& level) {
    return !level.erased_nodes.empty() || !level.created_nodes.empty() || !level.created_edges.empty() ||
           !level.mergers.empty() || std::ranges::any_of(level.edges, &Edge::erased);
}

/// Leaves the level, and those inside it, with the same matches and no effects.
inline void remove_effects(Level& outermost) {
    for_each_level(outermost, [](Level& level) {
        level.erased_nodes.clear();
        level.created_nodes.clear();
        level.created_edges.clear();
        level.mergers.clear();
        for (Edge& edge : level.edges) {
            edge.erased = false;
        }
    });
}

template <typename Visit>
void for_each_variable(const Expression& expression, const Visit& visit) {
    for_each_subterm(expression, [&](const Expression& part) {
        if (part.kind == Expression::Kind::variable) {
            visit(part.variable);
        }
    });
}

template <typename Visit>
void for_each_variable(const Path& path, const Visit& visit) {
    for_each_subterm(path, [&](const Path& part) {
        if (part.kind == Path::Kind::label && part.label.variable) {
            visit(*part.label.variable);
        }
    });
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

/// Each mention in the rule's parameters, anchors, label, owner, output and result.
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
    if (rule.result) {
        for_each_variable(*rule.result, visit);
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

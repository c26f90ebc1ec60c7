#include "gxl/read/graphs/typing.hpp"

#include <map>
#include <set>

#include "gxl/write/expressions.hpp"
#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

EdgeTarget target_type(const Edge& edge, const Rule& rule) {
    if (!edge.target) {
        return Flag{};
    }
    if (is_variable(*edge.target) && rule.variables[edge.target->variable].kind == Variable::Kind::node) {
        return rule.variables[edge.target->variable].type;
    }
    return expression_sort(*edge.target, rule.variables);
}

std::vector<const EdgeType*> declarations(const Edge& edge, const std::string& label, const Rule& rule,
                                          const TypeHierarchy& types) {
    std::vector<const EdgeType*> fields = types.fields(rule.variables[edge.source].type, label);
    std::erase_if(fields,
                  [&](const EdgeType* field) { return !covers(field->target, target_type(edge, rule), types); });
    return fields;
}

bool has_untyped_variable(const Rule& rule) {
    return std::ranges::any_of(rule.variables, [](const Variable& variable) {
        return variable.kind == Variable::Kind::node && variable.type.empty();
    });
}

/// The type above all others, which is added if there is none.
std::string top_type(TypeGraph& types) {
    const auto is_root = [](const NodeType& type) { return type.supertypes.empty(); };
    if (std::ranges::count_if(types.nodes, is_root) > 1) {
        const std::string top = fresh_type_name(types, "Node");
        for (NodeType& type : types.nodes) {
            if (is_root(type)) {
                type.supertypes = {top};
            }
        }
        types.nodes.push_back({.name = top, .is_abstract = true});
    }
    return std::ranges::find_if(types.nodes, is_root)->name;
}

/// Below a test of its type, GROOVE still takes an outer node to have the outer type. The edges that only the tested
/// type has are therefore created at a second variable for the node.
void create_at_narrowed(Rule& rule, Level& level, VariableId node, const std::string& type,
                        const TypeHierarchy& types) {
    std::vector<VariableId*> ends;
    for_each_level(level, [&](Level& inner) {
        for (Edge& edge : inner.created_edges) {
            if (!can_create(edge, rule, types)) {
                ends.push_back(&edge.source);
                if (edge.target && is_variable(*edge.target)) {
                    ends.push_back(&edge.target->variable);
                }
            }
        }
    });
    std::erase_if(ends, [&](const VariableId* end) { return *end != node; });
    if (!ends.empty()) {
        const VariableId narrowed = add_alias(rule, level, node);
        rule.variables[narrowed].type = type;
        for (VariableId* end : ends) {
            *end = narrowed;
        }
    }
}

void narrow_types(Rule& rule, Level& level, const TypeHierarchy& types) {
    std::set<VariableId> tested;
    std::vector<Edge> kept;
    for (Edge& edge : std::exchange(level.edges, {})) {
        if (edge.label.kind == LabelKind::type && !edge.label.variable) {
            const bool is_own = holds(level.variables, edge.source);
            const Variable variable = rule.variables[edge.source];
            const std::string type = edge.label.is_plain() ? edge.label.names.front() : "";
            const bool narrows = !type.empty() && !variable.exact_type && types.is_subtype(type, variable.type);
            if (narrows && is_own) {
                rule.variables[edge.source].type = type;
                continue;
            }
            if (!type.empty() && types.is_subtype(variable.type, type) && (is_own || !level.variables.empty())) {
                continue;
            }
            if (narrows && tested.insert(edge.source).second) {
                create_at_narrowed(rule, level, edge.source, type, types);
            } else {
                // A node takes a second type only as a wildcard, and GROOVE overlooks one that has no variable.
                edge.label.variable = level.variables.emplace_back(add_variable(rule, {.kind = Variable::Kind::label}));
            }
        }
        kept.push_back(std::move(edge));
    }
    level.edges = std::move(kept);
}

/// A node that is created with the type of another has at least the type that the other is tested for.
void narrow_created_types(Rule& rule, const TypeHierarchy& types) {
    std::map<VariableId, std::string> bounds;
    for_each_level(rule.top, [&](const Level& level) {
        for (const auto& [source, label, target, erased] : level.edges) {
            if (label.kind == LabelKind::type && label.variable) {
                const std::string& declared = rule.variables[source].type;
                const bool narrows =
                    label.names.size() == 1 && !label.negated && types.is_subtype(label.names[0], declared);
                bounds.try_emplace(*label.variable, narrows ? label.names[0] : declared);
            }
        }
        for (const auto& [variable, type_variable] : level.created_nodes) {
            if (type_variable && bounds.contains(*type_variable)) {
                rule.variables[variable].type = bounds.at(*type_variable);
            }
        }
    });
}

/// By the variable's declaration and the tests on its own level.
std::vector<std::string> possible_types(VariableId node, const Rule& rule, const TypeHierarchy& types) {
    const Variable& variable = rule.variables[node];
    const std::span<const std::string> below = types.subtypes(variable.type);
    std::vector<std::string> possible =
        variable.exact_type ? std::vector{variable.type} : std::vector(below.begin(), below.end());
    for_each_level(rule.top, [&](const Level& level) {
        for (const Edge& edge : level.edges) {
            if (edge.source == node && edge.label.kind == LabelKind::type && holds(level.variables, node)) {
                std::erase_if(possible, [&](const std::string& type) {
                    const auto is_above = [&](const std::string& name) { return types.is_subtype(type, name); };
                    return std::ranges::any_of(edge.label.names, is_above) == edge.label.negated;
                });
            }
        }
    });
    return possible;
}

bool is_merged(VariableId node, const Level& level) {
    return any_level(level, [&](const Level& inner) {
        return holds(inner.mergers, node, &Merger::from) || holds(inner.mergers, node, &Merger::into);
    });
}

/// The labels and targets of matched edges that only subtypes of their variables' types have.
std::set<std::pair<std::string, EdgeTarget>> undeclared_edges(const Grammar& grammar, const TypeHierarchy& types) {
    std::set<std::pair<std::string, EdgeTarget>> undeclared;
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            for (const Edge& edge : level.edges) {
                const bool names_labels = edge.label.kind != LabelKind::type && !edge.label.negated;
                for (const std::string& label : edge.label.names) {
                    if (names_labels && declarations(edge, label, rule, types).empty()) {
                        const EdgeTarget target = target_type(edge, rule);
                        undeclared.emplace(label, std::holds_alternative<std::string>(target) ? std::string() : target);
                    }
                }
            }
        });
    }
    return undeclared;
}

}  // namespace

bool covers(const EdgeTarget& declared, const EdgeTarget& target, const TypeHierarchy& types) {
    const auto* declared_type = std::get_if<std::string>(&declared);
    const auto* type = std::get_if<std::string>(&target);
    return declared_type != nullptr && type != nullptr ? types.is_subtype(*type, *declared_type) : declared == target;
}

bool can_create(const Edge& edge, const Rule& rule, const TypeHierarchy& types) {
    return !types.is_typed() || !edge.label.is_plain() ||
           holds(declarations(edge, edge.label.names.front(), rule, types), false, &EdgeType::is_abstract);
}

void orient_mergers(Rule& rule, const TypeHierarchy& types) {
    const auto can_absorb = [&](VariableId into, VariableId from) {
        return !types.is_typed() ||
               std::ranges::all_of(possible_types(from, rule, types), [&](const std::string& type) {
                   return types.is_subtype(rule.variables[into].type, type);
               });
    };
    for_each_level(rule.top, [&](Level& level) {
        for (const CreatedNode& node : level.created_nodes) {
            rule.variables[node.variable].exact_type = !node.type_variable && is_merged(node.variable, rule.top);
        }
        std::set<VariableId> absorbed;
        std::erase_if(level.mergers, [](const Merger& merger) { return merger.from == merger.into; });
        for (Merger& merger : level.mergers) {
            if (absorbed.contains(merger.from) || !can_absorb(merger.into, merger.from)) {
                std::swap(merger.from, merger.into);
            }
            if (!absorbed.insert(merger.from).second || !can_absorb(merger.into, merger.from)) {
                throw Inexpressible("a merger in which the types do not tell which node remains");
            }
        }
    });
}

void require_possible_paths(const Rule& rule, const groove::Typing& types) {
    const auto ends_of = [&](VariableId id) {
        const Variable& variable = rule.variables[id];
        return groove::ends_below(types, variable.kind == Variable::Kind::node ? groove::EdgeEnd(variable.type)
                                                                               : groove::EdgeEnd(variable.sort));
    };
    for_each_level(rule.top, [&](const Level& level) {
        for (const PathEdge& edge : level.paths) {
            if (types.is_typed() &&
                !groove::may_connect(types, ends_of(edge.source), edge.path, ends_of(edge.target))) {
                throw Inexpressible("a path between types that no such path joins");
            }
        }
    });
}

void fit_types(Grammar& grammar) {
    if (grammar.types.nodes.empty()) {
        return;
    }
    if (std::ranges::any_of(grammar.rules, has_untyped_variable)) {
        const std::string top = top_type(grammar.types);
        for (Rule& rule : grammar.rules) {
            for (Variable& variable : rule.variables) {
                variable.type = variable.kind == Variable::Kind::node && variable.type.empty() ? top : variable.type;
            }
        }
    }
    const TypeHierarchy types(grammar.types);
    for (Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](Level& level) { narrow_types(rule, level, types); });
        narrow_created_types(rule, types);
    }
    for (const auto& [label, target] : undeclared_edges(grammar, types)) {
        const std::string top = top_type(grammar.types);
        grammar.types.edges.push_back({.source = top,
                                       .label = label,
                                       .target = std::holds_alternative<std::string>(target) ? top : target,
                                       .is_abstract = true});
    }
}

}  // namespace graft::gps_writer

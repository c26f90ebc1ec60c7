#include "graft/gxl/write/typing.hpp"

#include <set>

#include "graft/gxl/write/expressions.hpp"
#include "graft/gxl/write/names.hpp"
#include "graft/gxl/write/notation.hpp"
#include "graft/gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

using Target = decltype(EdgeType::target);

bool covers(const Target& declared, const Target& target, const TypeHierarchy& types) {
    const auto* declared_type = std::get_if<std::string>(&declared);
    const auto* type = std::get_if<std::string>(&target);
    return declared_type != nullptr && type != nullptr ? types.is_subtype(*type, *declared_type) : declared == target;
}

/// GROOVE rejects two concrete declarations that one edge may fall under.
bool refines_another(const EdgeType& edge, const TypeHierarchy& types) {
    return !edge.is_abstract && std::ranges::any_of(types.fields(edge.source, edge.label), [&](const EdgeType* other) {
        return other != &edge && !other->is_abstract && covers(other->target, edge.target, types);
    });
}

Variable variable_for(const Target& target) {
    const auto* type = std::get_if<std::string>(&target);
    return type != nullptr ? Variable{.type = *type}
                           : Variable{.kind = Variable::Kind::value, .sort = std::get<Sort>(target)};
}

Expression is_outside(VariableId value, std::int64_t lower, std::optional<std::int64_t> upper) {
    Expression test = call(Operator::less, Expression::of_variable(value), integer(lower));
    return upper ? call(Operator::logical_or, std::move(test),
                        call(Operator::greater, Expression::of_variable(value), integer(*upper)))
                 : test;
}

Edge edge_between(VariableId source, const std::string& label, VariableId target) {
    return {source, LabelPattern::named(LabelKind::edge, label), Expression::of_variable(target)};
}

Rule range_violation(const EdgeType& edge) {
    Rule rule{.variables = {variable_for(edge.source), variable_for(edge.target)}};
    rule.top = {.variables = {0, 1},
                .edges = {edge_between(0, edge.label, 1)},
                .tests = {is_outside(1, edge.range->lower, edge.range->upper)}};
    return rule;
}

Rule multiplicity_violation(const EdgeType& edge, bool incoming) {
    const VariableId counted_at = incoming ? 1 : 0;
    const VariableId count = 2;
    const Multiplicity& allowed = incoming ? edge.incoming : edge.outgoing;
    Rule rule{.variables = {variable_for(edge.source), variable_for(edge.target), variable_for(Sort::integer)}};
    rule.top = {.variables = {counted_at, count}, .tests = {is_outside(count, allowed.lower, allowed.upper)}};
    rule.top.children.push_back({.quantifier = Quantifier::forall,
                                 .variables = {1 - counted_at},
                                 .edges = {edge_between(0, edge.label, 1)},
                                 .aggregates = {{count, Operator::add, integer(1)}}});
    return rule;
}

/// A node that contains itself, and one that has two containers.
std::vector<Rule> containment_violations(const std::vector<EdgeType>& edges) {
    Path step{.kind = Path::Kind::choice};
    Rule shared{.variables = {Variable{}}, .top = {.variables = {0}}};
    Expression containers = integer(0);
    for (const EdgeType& edge : edges) {
        step.operands.push_back({Path::Kind::sequence,
                                 {},
                                 {{Path::Kind::label, LabelPattern::named(LabelKind::type, edge.source)},
                                  {Path::Kind::label, LabelPattern::named(LabelKind::edge, edge.label)}}});
        const VariableId container = add_variable(shared, variable_for(edge.source));
        const VariableId count = add_value_variable(shared, shared.top, Sort::integer);
        shared.top.children.push_back({.quantifier = Quantifier::forall,
                                       .variables = {container},
                                       .edges = {edge_between(container, edge.label, 0)},
                                       .aggregates = {{count, Operator::add, integer(1)}}});
        containers = call(Operator::add, std::move(containers), Expression::of_variable(count));
    }
    shared.top.tests = {call(Operator::greater, std::move(containers), integer(1))};
    const Rule cyclic{.variables = {Variable{}},
                      .top = {.variables = {0}, .paths = {{0, {Path::Kind::plus, {}, {step}}, 0}}}};
    return {cyclic, shared};
}

}  // namespace

bool is_declared(const Edge& edge, const Rule& rule, const TypeHierarchy& types) {
    Target target;
    if (edge.target && is_variable(*edge.target) &&
        rule.variables[edge.target->variable].kind == Variable::Kind::node) {
        target = rule.variables[edge.target->variable].type;
    } else if (edge.target) {
        target = expression_sort(*edge.target, rule.variables);
    }
    return std::ranges::any_of(types.fields(rule.variables[edge.source].type, edge.label.names.front()),
                               [&](const EdgeType* field) { return covers(field->target, target, types); });
}

void orient_mergers(Rule& rule, const TypeHierarchy& types) {
    const auto can_absorb = [&](VariableId into, VariableId from) {
        const Variable& lost = rule.variables[from];
        const auto is_above = [&](const std::string& type) {
            return types.is_subtype(rule.variables[into].type, type);
        };
        return !types.is_typed() ||
               (lost.exact_type ? is_above(lost.type) : std::ranges::all_of(types.subtypes(lost.type), is_above));
    };
    visit_tree(rule.top, [&](Level& level) {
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

void type_all_variables(Grammar& grammar) {
    if (grammar.types.nodes.empty()) {
        return;
    }
    Identifiers names;
    for (const NodeType& type : grammar.types.nodes) {
        names.reserve(type.name);
    }
    const std::string top = names.fresh("Node");
    bool is_needed = false;
    for (Rule& rule : grammar.rules) {
        for (Variable& variable : rule.variables) {
            if (variable.kind == Variable::Kind::node && variable.type.empty()) {
                variable.type = top;
                is_needed = true;
            }
        }
    }
    if (is_needed) {
        for (NodeType& type : grammar.types.nodes) {
            if (type.supertypes.empty()) {
                type.supertypes = {top};
            }
        }
        grammar.types.nodes.push_back({.name = top, .is_abstract = true});
    }
}

void constraints_to_rules(Grammar& grammar) {
    const Policy policy = grammar.settings.type_policy;
    const auto forbid = [&](Rule rule, const std::string& name) {
        rule.name = "type." + name;
        rule.role = Role::forbidden;
        rule.policy = policy;
        if (policy != Policy::ignore) {
            grammar.rules.push_back(std::move(rule));
        }
    };
    // GROOVE checks the graphs inside a recipe too, and cannot go on from an ill-typed one.
    const bool has_recipes = holds(grammar.procedures, Procedure::Kind::recipe, &Procedure::kind);
    const bool all_by_rule = policy == Policy::report || (grammar.settings.strict_recipes && has_recipes);

    const TypeHierarchy types(grammar.types);
    std::vector<EdgeType> kept;
    std::vector<EdgeType> containments;
    for (const EdgeType& edge : grammar.types.edges) {
        const std::string name = edge.source + '_' + edge.label;
        const bool is_refinement = refines_another(edge, types);
        if (edge.range) {
            forbid(range_violation(edge), name + "_range");
        }
        if ((all_by_rule || is_refinement) && !std::holds_alternative<Flag>(edge.target)) {
            if (edge.outgoing != Multiplicity{}) {
                forbid(multiplicity_violation(edge, false), name + "_out");
            }
            if (edge.incoming != Multiplicity{}) {
                forbid(multiplicity_violation(edge, true), name + "_in");
            }
        }
        if (all_by_rule && edge.is_containment) {
            containments.push_back(edge);
        }
        if (!is_refinement) {
            kept.push_back(edge);
        }
    }
    if (!containments.empty()) {
        const std::vector<Rule> rules = containment_violations(containments);
        forbid(rules[0], "contains_itself");
        forbid(rules[1], "contained_twice");
    }
    grammar.types.edges = std::move(kept);
    if (all_by_rule) {
        grammar.settings.type_policy = Policy::ignore;
    }
}

}  // namespace graft::gps_writer

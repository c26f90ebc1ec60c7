#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

/// GROOVE rejects two concrete declarations that one edge may fall under.
bool refines_another(const EdgeType& edge, const TypeHierarchy& types) {
    return !edge.is_abstract && std::ranges::any_of(types.fields(edge.source, edge.label), [&](const EdgeType* other) {
        return other != &edge && !other->is_abstract && covers(other->target, edge.target, types);
    });
}

Variable variable_for(const EdgeTarget& target) {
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

Rule containment_cycle(const std::vector<EdgeType>& edges) {
    Path step{.kind = Path::Kind::choice};
    for (const EdgeType& edge : edges) {
        step.operands.push_back({Path::Kind::sequence,
                                 {},
                                 {{Path::Kind::label, LabelPattern::named(LabelKind::type, edge.source)},
                                  {Path::Kind::label, LabelPattern::named(LabelKind::edge, edge.label)}}});
    }
    return {.variables = {Variable{}}, .top = {.variables = {0}, .paths = {{0, {Path::Kind::plus, {}, {step}}, 0}}}};
}

}  // namespace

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
    const bool all_by_rule = policy == Policy::report || (grammar.settings.strict && has_recipes);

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
        forbid(containment_cycle(containments), "contains_itself");
    }
    grammar.types.edges = std::move(kept);
    if (all_by_rule) {
        grammar.settings.type_policy = Policy::ignore;
    }
}

}  // namespace graft::gps_writer

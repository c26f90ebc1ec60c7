#include <map>
#include <set>

#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::gps_writer {
namespace {

enum class Incidence : std::uint8_t { flag, outgoing, incoming };

using Labels = std::set<std::pair<LabelKind, std::string>>;

/// Those that a state may hold.
Labels labels_of(const Grammar& grammar) {
    Labels labels;
    for (const HostEdge& edge : grammar.start.edges) {
        labels.emplace(std::holds_alternative<Flag>(edge.target) ? LabelKind::flag : LabelKind::edge, edge.label);
    }
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            for (const Edge& edge : level.created_edges) {
                if (edge.label.is_plain()) {
                    labels.emplace(edge.label.kind, edge.label.names.front());
                }
            }
        });
    }
    return labels;
}

/// Of a matched edge, as seen from the deleted node.
struct Ends {
    VariableId near = 0;
    VariableId far = 0;
};

/// Forbids the edges of one incidence at one node, except those that the top level matches.
class DanglingCheck {
public:
    DanglingCheck(Rule& rule, VariableId node, Incidence incidence) : rule_(rule), node_(node), incidence_(incidence) {
        for (const Edge& edge : rule.top.edges) {
            if (edge.label.kind != kind() || (edge.target && !is_node(*edge.target))) {
                continue;
            }
            const VariableId target = edge.target ? edge.target->variable : edge.source;
            const Ends ends = incidence == Incidence::incoming ? Ends{target, edge.source} : Ends{edge.source, target};
            if (edge.label.is_plain()) {
                matched_[edge.label.names.front()].push_back(ends);
            } else if (ends.near == node) {
                throw refusal(rule.place, rule.name, "a dangling check beside a wildcard, unless all rules have it");
            }
        }
    }

    /// GROOVE rejects a wildcard that no label of the grammar fits.
    void add_for_any_label(const Labels& labels) {
        LabelPattern unmatched{kind(), {}, true};
        for (const auto& [label, others] : matched_) {
            unmatched.names.push_back(label);
            add(LabelPattern::named(kind(), label), "");
        }
        if (std::ranges::any_of(
                labels, [&](const auto& label) { return label.first == kind() && !matched_.contains(label.second); })) {
            add(unmatched, "");
        }
    }

    /// In a typed grammar, GROOVE rejects a pattern that the type graph rules out.
    void add_for_declared(const EdgeType& field, const TypeHierarchy& types) {
        const auto* target = std::get_if<std::string>(&field.target);
        if (incidence_ == Incidence::flag ? !std::holds_alternative<Flag>(field.target) : target == nullptr) {
            return;
        }
        const bool is_incoming = incidence_ == Incidence::incoming;
        if (!field.is_abstract && types.overlap(rule_.variables[node_].type, is_incoming ? *target : field.source)) {
            add(LabelPattern::named(kind(), field.label), is_incoming || target == nullptr ? field.source : *target);
        }
    }

private:
    [[nodiscard]] LabelKind kind() const { return incidence_ == Incidence::flag ? LabelKind::flag : LabelKind::edge; }

    [[nodiscard]] bool is_node(const Expression& end) const {
        return is_variable(end) && rule_.variables[end.variable].kind == Variable::Kind::node;
    }

    void add(const LabelPattern& label, const std::string& far_type) {
        Level level{.quantifier = Quantifier::none, .edges = {{node_, label}}};
        VariableId far = node_;
        if (incidence_ != Incidence::flag) {
            far = level.variables.emplace_back(add_variable(rule_, {.type = far_type}));
            const bool is_incoming = incidence_ == Incidence::incoming;
            level.edges = {{is_incoming ? far : node_, label, Expression::of_variable(is_incoming ? node_ : far)}};
        }
        const auto compare = [](Operator op, VariableId left, VariableId right) {
            return call(op, Expression::of_variable(left), Expression::of_variable(right));
        };
        for (const Ends& ends : label.is_plain() ? matched_[label.names.front()] : std::vector<Ends>{}) {
            if (ends.near != node_) {  // The two variables may still match one node.
                level.children.push_back(
                    {.quantifier = Quantifier::none,
                     .tests = {compare(Operator::equal, node_, ends.near), compare(Operator::equal, far, ends.far)}});
            } else if (incidence_ == Incidence::flag) {
                return;
            } else {
                level.tests.push_back(compare(Operator::not_equal, far, ends.far));
            }
        }
        rule_.top.children.push_back(std::move(level));
    }

    Rule& rule_;
    VariableId node_;
    Incidence incidence_;
    std::map<std::string, std::vector<Ends>> matched_;  ///< By label.
};

void spell_out_dangling_check(Rule& rule, const TypeGraph& type_graph, const TypeHierarchy& types,
                              const Labels& labels) {
    spell_out_injectivity(rule);
    for (const VariableId node : rule.top.erased_nodes) {
        for (const Incidence incidence : {Incidence::flag, Incidence::outgoing, Incidence::incoming}) {
            DanglingCheck check(rule, node, incidence);
            if (!types.is_typed()) {
                check.add_for_any_label(labels);
            }
            for (const EdgeType& field : type_graph.edges) {
                check.add_for_declared(field, types);
            }
        }
    }
}

bool mentions_types(const Grammar& grammar) {
    const auto has_type = [](const auto& node) { return !node.type.empty(); };
    return std::ranges::any_of(grammar.start.nodes, has_type) ||
           std::ranges::any_of(grammar.rules,
                               [&](const Rule& rule) { return std::ranges::any_of(rule.variables, has_type); });
}

/// GROOVE's check would also count an unmatched type label, and would not see through a second variable for a node.
bool suits_groove_check(const Rule& rule, bool has_type_labels) {
    const std::set<VariableId> extended = extended_variables(rule);
    return std::ranges::all_of(rule.top.erased_nodes, [&](VariableId node) {
        const Variable& variable = rule.variables[node];
        return rule.forbids_dangling && !extended.contains(node) &&
               (!variable.type.empty() || variable.exact_type || !has_type_labels);
    });
}

}  // namespace

bool unify_dangling_check(Grammar& grammar) {
    const auto wants_check = [](const Rule& rule) { return rule.forbids_dangling && !rule.top.erased_nodes.empty(); };
    if (std::ranges::none_of(grammar.rules, wants_check)) {
        return false;
    }
    const bool has_type_labels = grammar.types.nodes.empty() && mentions_types(grammar);
    if (std::ranges::all_of(grammar.rules,
                            [&](const Rule& rule) { return suits_groove_check(rule, has_type_labels); })) {
        return true;
    }
    const TypeHierarchy types(grammar.types);
    const Labels labels = labels_of(grammar);
    for (Rule& rule : grammar.rules) {
        if (std::exchange(rule.forbids_dangling, false) && !rule.top.erased_nodes.empty()) {
            spell_out_dangling_check(rule, grammar.types, types, labels);
        }
    }
    return false;
}

}  // namespace graft::gps_writer

// Expressions are drawn with product nodes, since GROOVE drops the level of a `let:` or `test:` label.
#include <boost/algorithm/string/join.hpp>
#include <optional>
#include <set>

#include "gxl/read/labels/text.hpp"
#include "gxl/write/drawing.hpp"
#include "gxl/write/expressions.hpp"
#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

std::string quantifier_keyword(Quantifier quantifier, const std::vector<Aggregate>& aggregates) {
    // The least of no values is undefined, which drops the parent's match just as an empty `forallx` does.
    if (quantifier == Quantifier::forall_nonempty || holds(aggregates, Operator::minimum, &Aggregate::op) ||
        holds(aggregates, Operator::maximum, &Aggregate::op)) {
        return "forallx";
    }
    return quantifier == Quantifier::exists ? "exists" : quantifier == Quantifier::optional ? "existsx" : "forall";
}

bool matches_nothing(const LabelPattern& label) {
    return label.names.empty() && !label.negated;
}

/// The path without the alternatives that need `[]`, which GROOVE cannot spell; nothing if none is left.
std::optional<Path> without_dead_ends(const Path& path) {
    if (path.kind == Path::Kind::label) {
        return matches_nothing(path.label) ? std::nullopt : std::optional(path);
    }
    Path result{.kind = path.kind};
    for (const Path& operand : path.operands) {
        if (std::optional<Path> rest = without_dead_ends(operand)) {
            result.operands.push_back(std::move(*rest));
        } else if (path.kind == Path::Kind::star) {
            return Path{};
        } else if (path.kind != Path::Kind::choice) {
            return std::nullopt;
        }
    }
    if (path.kind == Path::Kind::choice && result.operands.size() <= 1) {
        return result.operands.empty() ? std::nullopt : std::optional(std::move(result.operands.front()));
    }
    return result;
}

/// Whether the level creates an edge that it matches, or one below it does while it keeps the edge.
bool is_restored(const Edge& edge, const Level& level) {
    const auto restores = [&](const Edge& created) {
        return created.source == edge.source && created.label == edge.label && created.target == edge.target;
    };
    return std::ranges::any_of(level.created_edges, restores) ||
           (!edge.erased &&
            std::ranges::any_of(level.children, [&](const Level& child) { return is_restored(edge, child); }));
}

class RuleDrawer {
public:
    using Node = Drawing::Node;
    using Site = Drawing::Site;

    RuleDrawer(const Rule& rule, const TypeHierarchy& types, Algebra algebra, AspectGraph& graph)
        : rule_(rule),
          types_(types),
          algebra_(algebra),
          drawing_(graph),
          nodes_(rule.variables.size()),
          label_names_(rule.variables.size()) {}

    void run() {
        draw_level(rule_.top, {});
        std::set<VariableId> parameters;
        for (const auto& [variable, direction] : rule_.parameters) {
            const bool is_in = direction == Direction::in || supplied_.contains(variable);
            const std::string keyword = is_in ? "parin:" : direction == Direction::out ? "parout:" : "par:";
            mark(variable, keyword + std::to_string(parameters.size()));
            // GROOVE would not notice that a new node matches a parameter without edges.
            if (!is_in && is_isolated(variable)) {
                drawing_.add_edge({}, nodes_[variable], "=", nodes_[variable]);
            }
            if (!parameters.insert(variable).second) {
                throw Inexpressible("one variable as two parameters");
            }
        }
        for (const VariableId variable : rule_.anchors) {
            if (parameters.insert(variable).second) {
                mark(variable, "par:");
            }
        }
    }

private:
    [[nodiscard]] Variable::Kind kind_of(VariableId variable) const { return rule_.variables[variable].kind; }

    [[nodiscard]] bool is_isolated(VariableId variable) const {
        return kind_of(variable) == Variable::Kind::node && holds(rule_.top.variables, variable) &&
               std::ranges::none_of(rule_.top.edges, [&](const Edge& edge) {
                   return edge.label.kind != LabelKind::type &&
                          (edge.source == variable || edge.target == Expression::of_variable(variable));
               });
    }

    void mark(VariableId variable, std::string label) {
        if (kind_of(variable) == Variable::Kind::label) {
            throw Inexpressible("a label variable as a parameter or anchor");
        }
        drawing_.add_label(nodes_[variable], std::move(label));
    }

    void draw_level(const Level& level, const Site& site) {
        for (const VariableId variable : level.variables) {
            if (kind_of(variable) == Variable::Kind::node) {
                draw_node(variable, site, holds(level.erased_nodes, variable) ? Fate::erased : Fate::kept);
            } else if (kind_of(variable) == Variable::Kind::label) {
                label_names_[variable] = identifiers_.fresh(rule_.variables[variable].name);
            }
        }
        for (const Expression* test : draw_values(level, site)) {
            draw_test(*test, site);
        }
        for (const Edge& edge : level.edges) {
            draw_matched_edge(edge, level, site);
        }
        for (const PathEdge& path : level.paths) {
            draw_path(path, site);
        }
        draw_creations(level, site);
        for (const Level& child : level.children) {
            draw_child(child, level, site);
        }
    }

    void draw_child(const Level& level, const Level& parent, const Site& outer) {
        const bool is_negative = level.quantifier == Quantifier::none;
        if (level.quantifier == Quantifier::any_of) {
            for (const Level& alternative : level.children) {
                draw_child(alternative, level, outer);
            }
        } else if (is_negative && is_embargo(level, rule_.variables)) {
            const Node first = drawing_.next_node();
            draw_level(level, {outer.quantifier, true});
            drawing_.join_embargo(first);
        } else {
            const Site site = drawing_.add_quantifier(outer, quantifier_keyword(level.quantifier, level.aggregates),
                                                      identifiers_.fresh(level.name.empty() ? "q" : level.name));
            draw_level(level, site);
            if (is_negative) {
                drawing_.add_count(site, drawing_.add_constant(outer, std::int64_t{0}));
            }
            draw_aggregates(level, parent, site);
        }
    }

    void draw_aggregates(const Level& level, const Level& parent, const Site& site) {
        // GROOVE takes no `count` from one of several alternatives, but it does take a sum.
        const auto is_quantified = [&](const Level& sibling) {
            return sibling.quantifier != Quantifier::none || !is_embargo(sibling, rule_.variables);
        };
        bool can_count = parent.quantifier == Quantifier::exists || parent.quantifier == Quantifier::optional ||
                         std::ranges::count_if(parent.children, is_quantified) == 1;
        for (const auto& [result, op, operand] : level.aggregates) {
            if (op == Operator::add && operand == integer(1) && std::exchange(can_count, false)) {
                drawing_.add_count(site, nodes_[result]);
            } else {
                drawing_.add_operation(site, sort_keyword(rule_.variables[result].sort) + ':' + operator_name(op, true),
                                       {draw_copy(operand, site)}, nodes_[result]);
            }
        }
    }

    void draw_node(VariableId id, const Site& site, Fate fate, std::optional<VariableId> type_variable = {}) {
        const Variable& variable = rule_.variables[id];
        const Node node = nodes_[id] = drawing_.add_node(site, fate);
        draw_name(id);
        if (type_variable) {
            drawing_.add_label(node, "type:?" + label_names_[*type_variable]);
            // GROOVE takes an abstract type on a created node for an error, and infers it from the variable.
            if (const NodeType* type = types_.find(variable.type); type != nullptr && type->is_abstract) {
                return;
            }
        }
        if (!variable.type.empty()) {
            const bool is_sharp = variable.exact_type && types_.is_typed();
            drawing_.add_label(node, (is_sharp ? "type:#" : "type:") + variable.type);
        } else if (variable.exact_type && fate != Fate::created) {
            drawing_.add_edge(site, node, "!type:?", node);
        }
    }

    void draw_name(VariableId variable) {
        if (const std::string& name = rule_.variables[variable].name; !name.empty()) {
            drawing_.add_label(nodes_[variable], "id:" + identifiers_.fresh(name));
        }
    }

    /// Gives each value variable of the level a node. Returns the tests that were not used up in doing so.
    std::vector<const Expression*> draw_values(const Level& level, const Site& site) {
        std::set<VariableId> missing;
        std::ranges::copy_if(level.variables, std::inserter(missing, missing.end()),
                             [&](VariableId variable) { return kind_of(variable) == Variable::Kind::value; });
        const auto declare = [&](VariableId variable) {
            if (missing.erase(variable) == 0) {
                return false;
            }
            nodes_[variable] = drawing_.add_value(site, rule_.variables[variable].sort);
            draw_name(variable);
            return true;
        };
        std::ranges::for_each(values_read(level, rule_.variables), declare);
        for (const Level& child : level.children) {
            std::ranges::for_each(child.aggregates, declare, &Aggregate::result);
        }
        for (const Parameter& parameter : rule_.parameters) {
            if (parameter.direction == Direction::in) {
                declare(parameter.variable);
            }
        }
        std::vector<const Expression*> tests;
        for (const Expression& test : level.tests) {
            tests.push_back(&test);
        }
        draw_definitions(tests, missing, site);
        for (const Parameter& parameter : rule_.parameters) {
            if (algebra_ != Algebra::point && declare(parameter.variable)) {
                supplied_.insert(parameter.variable);
                draw_definitions(tests, missing, site);
            }
        }
        if (!missing.empty() && algebra_ != Algebra::point) {
            throw Inexpressible("a value that only a level two or more steps further down gives");
        }
        std::ranges::for_each(std::set(missing), declare);
        return tests;
    }

    void draw_definitions(std::vector<const Expression*>& tests, std::set<VariableId>& missing, const Site& site) {
        const auto defines = [&](const Expression* test) {
            const auto definition =
                as_definition(*test, [&](VariableId variable) { return missing.contains(variable); });
            if (definition) {
                nodes_[definition->variable] = draw_copy(*definition->value, site);
                missing.erase(definition->variable);
                draw_name(definition->variable);
            }
            return definition.has_value();
        };
        while (std::erase_if(tests, defines) > 0) {
        }
    }

    Node draw_value(const Expression& expression, const Site& site) {
        if (expression.kind != Expression::Kind::operation) {
            return is_variable(expression) ? nodes_[expression.variable]
                                           : drawing_.add_constant(site, expression.constant);
        }
        const Node result = drawing_.add_value(site, expression_sort(expression, rule_.variables));
        draw_operation(expression, site, result);
        return result;
    }

    /// Like `draw_value`, but always a new node.
    Node draw_copy(const Expression& expression, const Site& site) {
        if (!is_variable(expression)) {
            return draw_value(expression, site);
        }
        return draw_value(rule_.variables[expression.variable].sort == Sort::boolean
                              ? call(Operator::logical_and, expression, expression)
                              : call(Operator::if_then_else, Expression::of_constant(true), expression, expression),
                          site);
    }

    void draw_operation(const Expression& operation, const Site& site, Node result) {
        std::vector<Node> operands;
        for (const Expression& operand : operation.operands) {
            operands.push_back(draw_value(operand, site));
        }
        const Expression& deciding = operation.operands[operation.op == Operator::if_then_else ? 1 : 0];
        drawing_.add_operation(
            site, sort_keyword(expression_sort(deciding, rule_.variables)) + ':' + operator_name(operation.op),
            operands, result);
    }

    void draw_test(const Expression& test, const Site& site) {
        if (compares_nodes(test, rule_.variables)) {
            const VariableId left = test.operands[0].variable;
            const VariableId right = test.operands[1].variable;
            if (types_.is_typed() && !types_.overlap(rule_.variables[left].type, rule_.variables[right].type)) {
                // GROOVE rejects a comparison whose outcome the types decide.
                if (test.op == Operator::equal || site.is_embargo) {
                    draw_test(Expression::of_constant(test.op != Operator::equal), site);
                }
                return;
            }
            drawing_.add_edge(site, nodes_[left], test.op == Operator::equal ? "=" : "!=", nodes_[right]);
        } else if (test.kind == Expression::Kind::operation) {
            draw_operation(test, site, drawing_.add_constant(site, true));
        } else {
            draw_test(call(Operator::logical_and, test, test), site);
        }
    }

    [[nodiscard]] std::string label_text(const LabelPattern& label) const {
        if (matches_nothing(label)) {
            throw Inexpressible("an empty list of labels");
        }
        return label.is_plain() ? plain_label(label.kind, label.names.front())
                                : wildcard_label(label, label.variable ? label_names_[*label.variable] : "");
    }

    /// An edge that is also created is matched as a path, or GROOVE would drop its creation.
    void draw_matched_edge(const Edge& edge, const Level& level, const Site& site) {
        const LabelPattern& label = edge.label;
        if (label.is_plain() && groove::is_hyphenated_name(label.names.front()) && is_restored(edge, level) &&
            !(rule_.forbids_dangling && &level == &rule_.top)) {
            draw_edge(edge, '{' + label_text(label) + ".=}", site, Fate::kept);
        } else {
            draw_edge(edge, label_text(label), site, edge.erased ? Fate::erased : Fate::kept);
        }
    }

    void draw_edge(const Edge& edge, const std::string& label, const Site& site, Fate fate) {
        const Node source = nodes_[edge.source];
        drawing_.add_edge(site, source, label, edge.target ? draw_value(*edge.target, site) : source, fate);
    }

    [[nodiscard]] std::string path_text(const Path& path) const {
        std::vector<std::string> operands;
        for (const Path& operand : path.operands) {
            operands.push_back(operand.operands.empty() ? path_text(operand) : '(' + path_text(operand) + ')');
        }
        switch (path.kind) {
                // clang-format off
            case Path::Kind::label: return label_text(path.label);
            case Path::Kind::sequence: return operands.empty() ? "=" : boost::join(operands, ".");
            case Path::Kind::choice: return boost::join(operands, "|");
            case Path::Kind::inverse: return '-' + operands.front();
            case Path::Kind::star: return operands.front() + '*';
            case Path::Kind::plus: return operands.front() + '+';
            default: return "=";
                // clang-format on
        }
    }

    void draw_path(PathEdge edge, const Site& site) {
        std::optional<Path> possible = without_dead_ends(edge.path);
        if (!possible) {
            throw Inexpressible("a path that matches nothing");
        }
        edge.path = std::move(*possible);
        // GROOVE finds values only at the end of a path.
        if (kind_of(edge.source) == Variable::Kind::value && kind_of(edge.target) == Variable::Kind::node) {
            edge = {edge.target, {Path::Kind::inverse, {}, {edge.path}}, edge.source};
        }
        // A lone label would be taken for an edge, flag or type of the rule.
        const bool is_lone = edge.path.operands.size() <= 1 && edge.path.kind <= Path::Kind::choice;
        const std::string text = path_text(edge.path) + (is_lone ? ".=" : "");
        drawing_.add_edge(site, nodes_[edge.source], '{' + text + '}', nodes_[edge.target]);
    }

    void draw_creations(const Level& level, const Site& site) {
        for (const CreatedNode& node : level.created_nodes) {
            draw_node(node.variable, site, Fate::created, node.type_variable);
        }
        for (const Edge& edge : level.created_edges) {
            if (edge.label.variable) {
                draw_edge(edge, label_text({edge.label.kind, {}, true, edge.label.variable}), site, Fate::created);
            } else if (can_create(edge, rule_, types_)) {
                draw_edge(edge, label_text(edge.label), site, Fate::created);
            } else {
                throw Inexpressible("the creation of '" + edge.label.names.front() +
                                    "' at a variable whose declared type lacks it");
            }
        }
        for (const Merger& merger : level.mergers) {
            drawing_.add_edge(site, nodes_[merger.from], "=", nodes_[merger.into], Fate::created);
        }
    }

    const Rule& rule_;
    const TypeHierarchy& types_;
    Algebra algebra_;
    Drawing drawing_;
    Identifiers identifiers_;
    /// By variable. Lowering copies levels, so a variable may be drawn several times; these are the latest.
    std::vector<Node> nodes_;
    std::vector<std::string> label_names_;
    std::set<VariableId> supplied_;  ///< The parameters that only the caller can give a value.
};

}  // namespace

void draw_rule(const Rule& rule, const TypeHierarchy& types, Algebra algebra, AspectGraph& graph) {
    RuleDrawer(rule, types, algebra, graph).run();
}

}  // namespace graft::gps_writer

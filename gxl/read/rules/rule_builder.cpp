#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

/// Some levels are built more than once, which deep nesting would multiply.
constexpr std::size_t most_copied_parts = 100'000;

Level level_with(Quantifier quantifier, const Place& place) {
    Level level;
    level.quantifier = quantifier;
    level.place = place;
    return level;
}

Level negation_of(Level level) {
    Level result = level_with(Quantifier::none, level.place);
    result.children.push_back(std::move(level));
    return result;
}

/// The elements of the graph that lie on one level.
struct LevelContents {
    std::vector<VariableId> nodes;
    std::vector<const RuleEdge*> edges;
    std::vector<const Constraint*> constraints;
    std::vector<const Negation*> negations;
    std::vector<const Aggregate*> aggregates;
};

/// A node gets a fresh variable each time that a level binds it; `bound_` has the latest.
class RuleBuilder {
public:
    RuleBuilder(const RuleGraph& graph, Rule& rule)
        : graph_(graph),
          rule_(rule),
          contents_(graph.levels.size()),
          bound_(graph.nodes.size()),
          type_edges_(graph.nodes.size()) {
        sort_into_levels();
    }

    void build() {
        rule_.top = build_level(0, Parts::everything);
        for (const RuleParameter& parameter : graph_.parameters) {
            rule_.parameters.push_back({variable(parameter.node), direction_of(parameter)});
        }
        for (const VariableId index : contents_[0].nodes) {
            if (node(index).is_anchor && is_matched(node(index).use) &&
                std::ranges::count(graph_.parameters, index, &RuleParameter::node) == 0) {
                rule_.anchors.push_back(variable(index));
            }
        }
        problems_.throw_if_any();
    }

private:
    /// `pattern` is what decides a level's matches, without its effects and what it demands of them.
    enum class Parts : std::uint8_t { pattern, everything };

    [[nodiscard]] const RuleNode& node(VariableId index) const { return graph_.nodes[index]; }

    void sort_into_levels() {
        for (VariableId index = 0; index < graph_.nodes.size(); ++index) {
            const RuleNode::Kind kind = node(index).kind;
            if (kind == RuleNode::Kind::plain || kind == RuleNode::Kind::value) {
                contents_[node(index).level].nodes.push_back(index);
            }
        }
        for (const RuleEdge& edge : graph_.edges) {
            contents_[edge.level].edges.push_back(&edge);
            if (edge.label.is_type() && edge.label.path.label.is_plain() && edge.use == node(edge.source).use &&
                edge.level == node(edge.source).level && type_edges_[edge.source] == nullptr) {
                type_edges_[edge.source] = &edge;
            }
        }
        for (const Constraint& constraint : graph_.constraints) {
            contents_[constraint.level].constraints.push_back(&constraint);
        }
        for (const Negation& negation : graph_.negations) {
            contents_[negation.level].negations.push_back(&negation);
        }
        for (const Fold& fold : graph_.folds) {
            contents_[fold.level].aggregates.push_back(&fold.aggregate);
        }
    }

    [[nodiscard]] Direction direction_of(const RuleParameter& parameter) const {
        if (parameter.aspect == Aspect::parameter && !is_created(node(parameter.node).use)) {
            return Direction::in_or_out;
        }
        return parameter.aspect == Aspect::parameter_in ? Direction::in : Direction::out;
    }

    [[nodiscard]] Place place_of(const GxlNode* origin) const {
        return origin == nullptr ? rule_.place : graph_.source->place_at(origin->offset);
    }

    VariableId add_variable(Variable variable) {
        while (!variable.name.empty() && !names_.insert(variable.name).second) {
            variable.name += '_';
        }
        rule_.variables.push_back(std::move(variable));
        return static_cast<VariableId>(rule_.variables.size() - 1);
    }

    VariableId declare(VariableId index, bool with_name) {
        const RuleNode& source = node(index);
        Variable variable{.name = with_name ? source.name : "", .sort = source.sort, .place = place_of(source.origin)};
        if (source.kind != RuleNode::Kind::plain) {
            variable.kind = source.kind == RuleNode::Kind::value ? Variable::Kind::value : Variable::Kind::label;
        } else if (const RuleEdge* type = type_edges_[index]) {
            variable.type = type->label.path.label.names.front();
            variable.exact_type = type->label.sharp.has_value();
        }
        return *(bound_[index] = add_variable(std::move(variable)));
    }

    [[nodiscard]] VariableId variable(VariableId index) const {
        if (!bound_[index]) {
            throw Malformed(fmt::format("no matched edge gives the variable '{}' its value", node(index).name));
        }
        return *bound_[index];
    }

    [[nodiscard]] Expression renamed(Expression expression) const {
        for_each_mention(expression, [&](Expression& mention) { mention.variable = variable(mention.variable); });
        return expression;
    }

    [[nodiscard]] Path renamed(Path path) const {
        for_each_label(path, [&](LabelPattern& label) {
            label.variable = label.variable ? std::optional(variable(*label.variable)) : std::nullopt;
        });
        return path;
    }

    [[nodiscard]] Edge single_edge(const RuleEdge& edge) const {
        Edge result{variable(edge.source), renamed(edge.label.path).label, {}, false};
        if (result.label.kind == LabelKind::edge) {
            result.target = renamed(edge.value.value_or(Expression::of_variable(edge.target)));
        }
        return result;
    }

    [[nodiscard]] Expression comparison(Operator op, const RuleEdge& edge) const {
        return renamed(
            Expression::of_operation(op, {Expression::of_variable(edge.source), Expression::of_variable(edge.target)}));
    }

    [[nodiscard]] bool compares_nodes(const RuleEdge& edge) const {
        return edge.label.path.kind == Path::Kind::empty && node(edge.source).kind == RuleNode::Kind::plain;
    }

    /// Ignores a `!`.
    void add_positive(const RuleEdge& edge, Level& level) const {
        if (edge.label.path.kind == Path::Kind::empty) {
            level.tests.push_back(comparison(Operator::equal, edge));
        } else if (edge.label.sharp) {
            level.paths.push_back({variable(edge.source), *edge.label.sharp, variable(edge.target)});
        } else if (edge.label.path.kind == Path::Kind::label) {
            level.edges.push_back(single_edge(edge));
        } else {
            level.paths.push_back({variable(edge.source), renamed(edge.label.path), variable(edge.target)});
        }
    }

    void add_matched(const RuleEdge& edge, Level& level) {
        if (type_edges_[edge.source] == &edge) {
            return;
        }
        graph_.source->check(problems_, *edge.origin, [&] {
            if (!edge.label.negated) {
                add_positive(edge, level);
            } else if (compares_nodes(edge)) {
                level.tests.push_back(comparison(Operator::not_equal, edge));
            } else {
                add_positive(edge, level.children.emplace_back(level_with(Quantifier::none, level.place)));
            }
        });
    }

    void add_constraint(const Constraint& constraint, Level& level) const {
        if (constraint.is_inlined) {
            return;
        }
        level.tests.push_back(
            renamed(constraint.defines
                        ? Expression::of_operation(
                              Operator::equal, {Expression::of_variable(*constraint.defines), constraint.expression})
                        : constraint.expression));
    }

    void add_negation(const Negation& negation, Level& level, Parts parts) {
        if (negation.nodes.empty() && negation.edges.size() == 1) {
            const RuleEdge& edge = graph_.edges[negation.edges.front()];
            if (compares_nodes(edge) && !edge.label.negated) {
                level.tests.push_back(comparison(Operator::not_equal, edge));
                return;
            }
        }
        Level absent = level_with(Quantifier::none, level.place);
        // A node that is both created and checked for absence has two variables.
        std::vector<std::pair<VariableId, std::optional<VariableId>>> outer;
        for (const VariableId index : negation.nodes) {
            if (!node(index).is_inlined && node(index).kind != RuleNode::Kind::product) {
                outer.emplace_back(index, bound_[index]);
                absent.variables.push_back(declare(index, parts == Parts::everything && !is_created(node(index).use)));
            }
        }
        for (const std::size_t edge : negation.edges) {
            add_matched(graph_.edges[edge], absent);
        }
        for (const std::size_t constraint : negation.constraints) {
            add_constraint(graph_.constraints[constraint], absent);
        }
        for (const auto& [index, binding] : outer) {
            bound_[index] = binding;
        }
        level.children.push_back(std::move(absent));
    }

    /// Returns those that no level around this one has bound.
    std::vector<VariableId> declare_label_variables(LevelId id, Level& level, Parts parts) {
        std::vector<VariableId> declared;
        for (const RuleEdge* edge : contents_[id].edges) {
            const std::optional<VariableId>& label = edge->label.path.label.variable;
            if (is_matched(edge->use) && edge->label.is_single() && label && !bound_[*label]) {
                level.variables.push_back(declare(*label, parts == Parts::everything));
                declared.push_back(*label);
            }
        }
        return declared;
    }

    void add_pattern(LevelId id, Level& level, Parts parts) {
        for (const RuleEdge* edge : contents_[id].edges) {
            if (!is_matched(edge->use)) {
                continue;
            }
            const std::size_t position = level.edges.size();
            add_matched(*edge, level);
            if (position < level.edges.size()) {
                finish_matched(*edge, level.edges.back(), level, parts);
            }
        }
        for (const Constraint* constraint : contents_[id].constraints) {
            if (!constraint->is_embargo) {
                add_constraint(*constraint, level);
            }
        }
        for (const Negation* negation : contents_[id].negations) {
            add_negation(*negation, level, parts);
        }
    }

    void finish_matched(const RuleEdge& source, Edge& edge, Level& level, Parts parts) {
        edge.erased = parts == Parts::everything && source.use == Use::eraser &&
                      node(source.source).use != Use::eraser && node(source.target).use != Use::eraser;
        // Which edge a wildcard matched tells matches apart when it is deleted or counted.
        if (!edge.label.is_plain() && !edge.label.variable && edge.label.kind != LabelKind::type &&
            (edge.erased || !contents_[source.level].aggregates.empty())) {
            edge.label.variable = add_variable({.kind = Variable::Kind::label, .place = level.place});
            level.variables.push_back(*edge.label.variable);
        }
    }

    void add_effects(LevelId id, Level& level) {
        for (const VariableId index : contents_[id].nodes) {
            if (node(index).use == Use::eraser) {
                level.erased_nodes.push_back(variable(index));
            } else if (is_created(node(index).use)) {
                level.created_nodes.push_back({declare(index, true), {}});
            }
        }
        for (const RuleEdge* edge : contents_[id].edges) {
            if (is_created(edge->use) && type_edges_[edge->source] != edge && !edge->is_redundant) {
                graph_.source->check(problems_, *edge->origin, [&] { add_created(*edge, level); });
            }
        }
    }

    void add_created(const RuleEdge& source, Level& level) const {
        if (source.is_merger()) {
            level.mergers.push_back({variable(source.source), variable(source.target)});
            return;
        }
        Edge edge = single_edge(source);
        if (edge.label.kind == LabelKind::type) {
            const auto created = std::ranges::find(level.created_nodes, edge.source, &CreatedNode::variable);
            if (created == level.created_nodes.end()) {
                throw Malformed("a node gets its type on the level that creates it");
            }
            created->type_variable = edge.label.variable;
            return;
        }
        if (edge.label.variable) {
            edge.label = {edge.label.kind, {}, true, edge.label.variable};
        }
        level.created_edges.push_back(std::move(edge));
    }

    Level with_aggregates(LevelId id, Parts parts) {
        Level level = build_level(id, parts);
        for (const Aggregate* aggregate : contents_[id].aggregates) {
            level.aggregates.push_back({variable(aggregate->result), aggregate->op, renamed(aggregate->operand)});
        }
        return level;
    }

    /// In GROOVE the children of a universal level are alternatives, though all of them are counted; and where a
    /// `forallx:` child has no match, its parent has none either, rather than one that fails.
    void add_children(LevelId id, Level& level, Parts parts) {
        const std::vector<LevelId>& children = graph_.levels[id].children;
        const bool are_alternatives = is_universal(level.quantifier) && children.size() > 1;
        const bool are_plain = parts == Parts::everything && !are_alternatives;
        Level alternatives = level_with(Quantifier::any_of, level.place);
        for (const LevelId child : children) {
            if (graph_.levels[child].quantifier == Quantifier::forall_nonempty &&
                !(are_plain && level.quantifier == Quantifier::exists)) {
                Level matches = build_level(child, Parts::pattern);
                matches.quantifier = Quantifier::none;
                level.children.push_back(negation_of(std::move(matches)));
            }
            if (are_plain || !contents_[child].aggregates.empty()) {
                level.children.push_back(with_aggregates(child, are_plain ? Parts::everything : Parts::pattern));
            }
            if (are_alternatives && parts == Parts::everything) {
                alternatives.children.push_back(build_level(child, parts));
            }
        }
        if (!alternatives.children.empty()) {
            level.children.push_back(std::move(alternatives));
        }
    }

    Level build_level(LevelId id, Parts parts) {
        if (parts == Parts::pattern) {
            const LevelContents& copied = contents_[id];
            copied_parts_ += 1 + copied.nodes.size() + copied.edges.size() + copied.constraints.size();
        }
        if (copied_parts_ > most_copied_parts) {
            throw Malformed(fmt::format("its nested quantifiers expand to more than {} parts", most_copied_parts));
        }
        const RuleLevel& source = graph_.levels[id];
        Level level = level_with(source.quantifier, id == 0 ? rule_.place : place_of(node(source.node).origin));
        level.name = id == 0 || parts == Parts::pattern ? "" : node(source.node).name;
        for (const VariableId index : contents_[id].nodes) {
            if (is_matched(node(index).use) && !node(index).is_inlined) {
                level.variables.push_back(declare(index, parts == Parts::everything));
            }
        }
        const std::vector<VariableId> labels = declare_label_variables(id, level, parts);
        add_pattern(id, level, parts);
        if (parts == Parts::everything) {
            add_effects(id, level);
        }
        add_children(id, level, parts);
        for (const VariableId label : labels) {
            bound_[label].reset();
        }
        return level;
    }

    const RuleGraph& graph_;
    Rule& rule_;
    Diagnostics problems_{most_text_errors};
    std::vector<LevelContents> contents_;
    std::vector<std::optional<VariableId>> bound_;
    std::vector<const RuleEdge*> type_edges_;  ///< The one that becomes the type of the node's variable.
    std::set<std::string> names_;
    std::size_t copied_parts_ = 0;
};

}  // namespace

void build_rule(const RuleGraph& graph, Rule& rule) {
    try {
        RuleBuilder(graph, rule).build();
    } catch (const Malformed& error) {
        throw InputError(rule.place, fmt::format("{}: {}", graph.source->title, error.what()));
    }
}

}  // namespace graft::groove

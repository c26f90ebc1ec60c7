#include "rules.hpp"

#include <algorithm>

namespace graft::oracle {
namespace {

/// The variables that a level may use.
struct Scope {
    std::vector<VariableId> nodes;
    std::vector<VariableId> integers;
    std::vector<VariableId> edge_labels;  ///< Each is a or b.
    std::vector<VariableId> type_labels;  ///< Each is A or B.
    std::vector<VariableId> created;
};

Expression operation(Operator op, std::vector<Expression> operands) {
    return Expression::of_operation(op, std::move(operands));
}

Expression number(std::size_t value) {
    return Expression::of_constant(static_cast<std::int64_t>(value));
}

class RuleGenerator {
public:
    RuleGenerator(Random& random, const RuleStyle& style) : random_(random), style_(style) {}

    Rule generate(Role role) {
        rule_.role = role;
        rule_.injective = random_.chance(20);
        rule_.top = level(Quantifier::exists, {}, 0, role == Role::step);
        rule_.forbids_dangling = !rule_.top.erased_nodes.empty() && random_.chance(25);
        const VariableId shown = random_.pick(rule_.top.variables);
        if (role != Role::error && rule_.variables[shown].kind != Variable::Kind::label) {
            if (random_.chance(25)) {
                rule_.parameters.push_back({shown, random_.pick({Direction::out, Direction::in_or_out})});
            } else if (random_.chance(15)) {
                rule_.anchors.push_back(shown);
            }
        }
        return std::move(rule_);
    }

private:
    bool sometimes(std::size_t percent) { return random_.chance(percent * style_.richness); }

    VariableId declare(Variable variable) {
        variable.name = "v" + std::to_string(rule_.variables.size());
        rule_.variables.push_back(std::move(variable));
        return static_cast<VariableId>(rule_.variables.size() - 1);
    }

    VariableId bind(Level& level, Variable variable) {
        return level.variables.emplace_back(declare(std::move(variable)));
    }

    Expression any_of(const std::vector<VariableId>& variables) {
        return Expression::of_variable(random_.pick(variables));
    }

    Level level(Quantifier quantifier, Scope scope, std::size_t depth, bool may_change) {
        Level level{.quantifier = quantifier};
        may_change = may_change && quantifier != Quantifier::none;
        if (quantifier == Quantifier::any_of) {
            for (std::size_t count = random_.between(2, 3); count > 0; --count) {
                level.children.push_back(this->level(
                    random_.pick({Quantifier::exists, Quantifier::exists, Quantifier::exists, Quantifier::none}), scope,
                    depth + 1, may_change));
            }
            return level;
        }
        add_pattern(level, scope, depth == 0 ? random_.between(1, 2) : random_.pick({0U, 1U, 1U}));
        if (depth < 2 && sometimes(10)) {
            add_fold(level, scope, depth);
        }
        if (sometimes(12)) {
            level.tests.push_back(condition(scope, 2));
        }
        if (may_change && (depth == 0 || random_.chance(70))) {
            add_effects(level, scope, depth == 0 ? random_.between(1, 3) : 1);
        }
        if (depth < 3 && random_.chance(depth == 0 ? 30 : 15)) {
            level.children.push_back(this->level(Quantifier::none, scope, depth + 1, false));
        }
        while (depth < 3 && level.children.size() < 3 && sometimes(depth == 0 ? 25 : 12)) {
            const Quantifier inner =
                random_.pick({Quantifier::exists, Quantifier::optional, Quantifier::forall, Quantifier::forall,
                              Quantifier::forall_nonempty, Quantifier::none, Quantifier::any_of});
            level.children.push_back(this->level(inner, scope, depth + 1, may_change));
        }
        return level;
    }

    void add_pattern(Level& level, Scope& scope, std::size_t new_nodes) {
        for (std::size_t count = 0; count < new_nodes; ++count) {
            const std::string every = style_.is_typed ? "Thing" : "";
            Variable variable{.type = random_.pick<std::string>({every, every, every, "A", "A", "S"})};
            variable.exact_type = variable.type == (style_.is_typed ? "A" : "") && sometimes(8);
            const VariableId node = bind(level, variable);
            if (!scope.nodes.empty() && random_.chance(75)) {
                add_link(level, scope, node);
            }
            scope.nodes.push_back(node);
        }
        if (new_nodes == 0 || random_.chance(50)) {
            add_detail(level, scope, new_nodes == 0 ? random_.pick(scope.nodes) : scope.nodes.back());
        }
    }

    void add_link(Level& level, Scope& scope, VariableId node) {
        VariableId other = random_.pick(scope.nodes);
        if (random_.chance(60)) {
            std::swap(node, other);
        }
        if (sometimes(10)) {
            level.paths.push_back({node, path(scope, 2), other});
            return;
        }
        LabelPattern label = edge_label(scope);
        if (sometimes(6)) {
            label = {LabelKind::edge, {"a", "b"}, false, bind(level, {.kind = Variable::Kind::label})};
            scope.edge_labels.push_back(*label.variable);
        }
        level.edges.push_back({node, label, Expression::of_variable(other)});
    }

    LabelPattern edge_label(const Scope& scope) {
        if (!scope.edge_labels.empty() && random_.chance(40)) {
            return {LabelKind::edge, {}, true, random_.pick(scope.edge_labels)};
        }
        if (sometimes(5)) {
            return random_.pick<LabelPattern>(
                {{LabelKind::edge, {}, true}, {LabelKind::edge, {"a"}, true}, {LabelKind::edge, {"b", "s"}}});
        }
        return LabelPattern::named(LabelKind::edge, random_.pick({"a", "a", "b", "s"}));
    }

    LabelPattern flag() { return LabelPattern::named(LabelKind::flag, random_.pick({"f", "g"})); }

    Path path(const Scope& scope, std::size_t depth) {
        using Kind = Path::Kind;
        const Kind kind =
            depth == 0
                ? Kind::label
                : random_.pick({Kind::label, Kind::sequence, Kind::choice, Kind::inverse, Kind::star, Kind::plus});
        if (kind == Kind::label) {
            const LabelPattern test = random_.chance(50) ? flag() : LabelPattern::named(LabelKind::type, "A");
            return {kind, random_.chance(85) ? edge_label(scope) : test};
        }
        Path result{kind, {}, {path(scope, depth - 1)}};
        if (kind == Kind::sequence || kind == Kind::choice) {
            result.operands.push_back(random_.chance(10) ? Path{} : path(scope, depth - 1));
        }
        return result;
    }

    void add_detail(Level& level, Scope& scope, VariableId node) {
        const LabelPattern attribute = LabelPattern::named(LabelKind::edge, "n");
        const Variable declared = rule_.variables[node];
        if (declared.type != "S" && !declared.exact_type && sometimes(8)) {
            LabelPattern type = LabelPattern::named(LabelKind::type, "A");
            if (random_.chance(50)) {
                type.variable = scope.type_labels.emplace_back(bind(level, {.kind = Variable::Kind::label}));
            }
            level.edges.push_back({node, type});
        } else if (random_.chance(35)) {
            level.edges.push_back({node, sometimes(5) ? LabelPattern{LabelKind::flag, {}, true} : flag()});
        } else if (random_.chance(25)) {
            add_link(level, scope, node);
        } else if (random_.chance(20)) {
            level.edges.push_back({node, attribute, integer(scope, 1)});
        } else {
            const VariableId value = bind(level, {.kind = Variable::Kind::value});
            level.edges.push_back({node, attribute, Expression::of_variable(value)});
            scope.integers.push_back(value);
            if (sometimes(10)) {
                const Expression definition = integer(scope, 2);
                const VariableId named = scope.integers.emplace_back(bind(level, {.kind = Variable::Kind::value}));
                level.tests.push_back(operation(Operator::equal, {Expression::of_variable(named), definition}));
            }
        }
    }

    void add_fold(Level& level, Scope& scope, std::size_t depth) {
        Level folded{.quantifier = random_.pick({Quantifier::forall, Quantifier::forall, Quantifier::forall_nonempty})};
        Scope inner = scope;
        add_pattern(folded, inner, 1);
        if (random_.chance(25)) {
            folded.children.push_back(this->level(Quantifier::none, inner, depth + 2, false));
        }
        const Operator op =
            random_.pick({Operator::add, Operator::add, Operator::add, Operator::multiply, Operator::minimum,
                          Operator::maximum, Operator::logical_and, Operator::logical_or});
        const bool is_boolean = op == Operator::logical_and || op == Operator::logical_or;
        const VariableId result =
            bind(level, {.kind = Variable::Kind::value, .sort = is_boolean ? Sort::boolean : Sort::integer});
        if (is_boolean) {
            folded.aggregates.push_back({result, op, condition(inner, 1)});
            level.tests.push_back(operation(
                Operator::equal, {Expression::of_variable(result), Expression::of_constant(random_.chance(70))}));
        } else {
            folded.aggregates.push_back({result, op, random_.chance(40) ? number(1) : integer(inner, 1)});
            scope.integers.push_back(result);
        }
        level.children.push_back(std::move(folded));
    }

    Expression integer(const Scope& scope, std::size_t depth) {
        if (depth == 0 || random_.chance(40)) {
            return scope.integers.empty() || random_.chance(30) ? number(random_.below(3)) : any_of(scope.integers);
        }
        if (random_.chance(15)) {
            return operation(Operator::if_then_else,
                             {condition(scope, depth - 1), integer(scope, depth - 1), integer(scope, depth - 1)});
        }
        return operation(random_.pick({Operator::add, Operator::add, Operator::subtract, Operator::multiply,
                                       Operator::maximum, may_divide_ ? Operator::divide : Operator::minimum}),
                         {integer(scope, depth - 1), integer(scope, depth - 1)});
    }

    Expression condition(const Scope& scope, std::size_t depth) {
        if (depth > 0 && random_.chance(30)) {
            const Operator op = random_.pick({Operator::logical_and, Operator::logical_or, Operator::logical_not});
            return op == Operator::logical_not
                       ? operation(op, {condition(scope, depth - 1)})
                       : operation(op, {condition(scope, depth - 1), condition(scope, depth - 1)});
        }
        if (scope.nodes.size() > 1 && (scope.integers.empty() || random_.chance(30))) {
            return operation(random_.pick({Operator::not_equal, Operator::not_equal, Operator::equal}),
                             {Expression::of_variable(scope.nodes.back()), any_of(scope.nodes)});
        }
        return operation(random_.pick({Operator::less_equal, Operator::not_equal, Operator::greater, Operator::equal}),
                         {integer(scope, depth), integer(scope, 0)});
    }

    void add_effects(Level& level, Scope& scope, std::size_t count) {
        for (Edge& edge : level.edges) {
            const bool is_static = edge.label.names != std::vector<std::string>{"a", "b"} &&
                                   (!edge.label.is_plain() || edge.label.names.front() == "s");
            edge.erased = edge.label.kind != LabelKind::type && (edge.label.is_plain() || edge.label.variable) &&
                          !(style_.has_static_part && is_static) && random_.chance(50);
        }
        for (; count > 0; --count) {
            if (style_.changes_nodes && random_.chance(35)) {
                change_nodes(level, scope);
            } else {
                create_edge(level, scope, random_.pick(scope.nodes));
            }
        }
    }

    void create_edge(Level& level, const Scope& scope, VariableId source) {
        if (random_.chance(30)) {
            level.created_edges.push_back({source, flag()});
        } else if (random_.chance(scope.integers.empty() ? 15 : 60)) {
            may_divide_ = style_.is_strict;
            level.created_edges.push_back({source, LabelPattern::named(LabelKind::edge, "n"),
                                           operation(Operator::modulo, {integer(scope, 2), number(3)})});
            may_divide_ = true;
        } else {
            const LabelPattern label =
                !scope.edge_labels.empty() && random_.chance(60)
                    ? LabelPattern{LabelKind::edge, {}, true, random_.pick(scope.edge_labels)}
                    : LabelPattern::named(LabelKind::edge,
                                          random_.pick({"a", "b", style_.has_static_part ? "a" : "s"}));
            level.created_edges.push_back(
                {source, label, any_of(!scope.created.empty() && random_.chance(50) ? scope.created : scope.nodes)});
        }
    }

    void change_nodes(Level& level, Scope& scope) {
        const auto type_of = [&](VariableId node) { return rule_.variables[node].type; };
        const VariableId node = random_.chance(75) ? scope.nodes.back() : random_.pick(scope.nodes);
        const VariableId other = random_.pick(scope.nodes);
        if (node != other && type_of(node) == "A" && type_of(other) == "A" && level.mergers.empty()) {
            level.mergers.push_back({node, other});
            rule_.variables[node].exact_type = style_.is_typed && random_.chance(80);
        } else if ((!style_.has_static_part || type_of(node) == "A") && level.erased_nodes.empty() &&
                   random_.chance(60)) {
            level.erased_nodes.push_back(node);
        } else {
            const bool copies_type = !scope.type_labels.empty();
            const std::string type = copies_type ? "" : random_.pick({"A", "A", style_.is_typed ? "B" : ""});
            const VariableId created = scope.created.emplace_back(declare({.type = type}));
            level.created_nodes.push_back(
                {created, copies_type ? std::optional(random_.pick(scope.type_labels)) : std::nullopt});
            create_edge(level, scope, created);
        }
    }

    Random& random_;
    RuleStyle style_;
    Rule rule_;
    bool may_divide_ = true;
};

}  // namespace

Rule random_rule(Random& random, const RuleStyle& style, Role role) {
    return RuleGenerator(random, style).generate(role);
}

}  // namespace graft::oracle

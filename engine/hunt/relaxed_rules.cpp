#include "engine/hunt/relaxed_rules.hpp"

#include <list>
#include <set>

#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"

namespace graft::engine {
namespace {

Expression number(std::int64_t value) {
    return Expression::of_constant(value);
}

template <typename... Operands>
Expression operation(Operator op, Operands... operands) {
    return Expression::of_operation(op, {std::move(operands)...});
}

/// One edge, path, test or inner level of the rule's top level.
struct Demand {
    Level part;  ///< Holds just that.
    std::set<VariableId> variables;
    bool reads_changing_edges = false;
};

class Relaxation {
public:
    Relaxation(const Rule& rule, const Program& program)
        : program_(program),
          rule_(rule),
          stage_{.role = Role::error, .variables = rule.variables, .injective = rule.injective},
          is_bound_(rule.variables.size()),
          is_changing_(is_bound_),
          is_one_of_many_(is_bound_),
          holders_(is_bound_.size()) {
        stage_.policy = Policy::ignore;
        const Level& top = rule.top;
        std::ranges::for_each(top.edges, [&](const Edge& edge) { add_demand({.edges = {edge}}); });
        std::ranges::for_each(top.paths, [&](const PathEdge& path) { add_demand({.paths = {path}}); });
        std::ranges::for_each(top.tests, [&](const Expression& test) { add_demand({.tests = {test}}); });
        std::ranges::for_each(top.children, [&](const Level& child) {
            const bool always_holds = child.quantifier == Quantifier::optional ||
                                      (child.quantifier == Quantifier::forall && child.children.empty());
            if (!always_holds || any_level(child, [](const Level& level) { return !level.aggregates.empty(); })) {
                add_demand({.children = {child}});
            }
        });
    }

    std::vector<Rule> run() && {
        for (take_in_demands(); add_node(); take_in_demands()) {
        }
        end_stage();
        const bool is_telling = pending_.empty() && (is_graded_ || penalties_ > 1 || stages_.size() > 1);
        return is_telling ? std::move(stages_) : std::vector<Rule>();
    }

private:
    [[nodiscard]] bool is_node_variable(VariableId id) const {
        return rule_.variables[id].kind == Variable::Kind::node;
    }

    [[nodiscard]] bool can_change(const LabelPattern& label) const {
        return label.kind != LabelKind::type &&
               (!label.is_plain() || program_.layout.labels[program_.vocabulary.label(label.kind, label.names.front())]
                                         .dynamic_sources.any());
    }

    void add_demand(Level part) {
        Demand demand{std::move(part)};
        remove_effects(demand.part);
        for_each_level(demand.part, [&](const Level& level) {
            for_each_variable(level, [&](VariableId id) {
                if (std::ranges::count(rule_.top.variables, id) != 0) {
                    demand.variables.insert(id);
                }
            });
            demand.reads_changing_edges |=
                !level.paths.empty() || std::ranges::any_of(level.variables, [&](auto id) { return can_appear(id); }) ||
                std::ranges::any_of(level.edges, [&](const Edge& edge) { return can_change(edge.label); });
        });
        pending_.push_back(std::move(demand));
    }

    [[nodiscard]] bool can_appear(VariableId id) const {
        const Footprint& footprint = program_.footprint;
        return is_node_variable(id) && program_.vocabulary.types_of(rule_.variables[id])
                                           .intersects(footprint.created_types | footprint.removed_types);
    }

    [[nodiscard]] std::vector<VariableId> unbound_in(const Demand& demand) const {
        std::vector<VariableId> unbound;
        std::ranges::copy_if(demand.variables, std::back_inserter(unbound), [&](auto id) { return !is_bound_[id]; });
        return unbound;
    }

    [[nodiscard]] bool is_changing(const Demand& demand) const {
        return demand.reads_changing_edges ||
               std::ranges::any_of(demand.variables, [&](VariableId id) { return is_changing_[id]; });
    }

    /// Whether the demand gives the variable its value.
    static bool binds(const Level& part, VariableId id) {
        const auto is_it = [&](const Expression& term) { return term == Expression::of_variable(id); };
        if (!part.edges.empty()) {
            const Edge& edge = part.edges.front();
            return edge.source == id || edge.label.variable == id || (edge.target && is_it(*edge.target));
        }
        if (!part.tests.empty()) {
            const Expression& test = part.tests.front();
            return test.kind == Expression::Kind::operation &&
                   ((test.op == Operator::equal && std::ranges::count_if(test.operands, is_it) == 1) ||
                    (test.op == Operator::within && is_it(test.operands.front())));
        }
        return !part.paths.empty() || any_level(part, [&](const Level& level) {
            return std::ranges::count(level.aggregates, id, &Aggregate::result) != 0;
        });
    }

    [[nodiscard]] bool binds_all(const Demand& demand) const {
        return std::ranges::all_of(unbound_in(demand), [&](VariableId id) { return binds(demand.part, id); });
    }

    void bind(VariableId id, bool is_changing) {
        is_bound_[id] = true;
        is_changing_[id] = is_changing;
        stage_.top.variables.push_back(id);
    }

    void require(const Demand& demand) {
        const bool changes = is_changing(demand);
        for (const VariableId id : unbound_in(demand)) {
            bind(id, changes);
            holders_[id] = demand.part.edges.empty() ? std::nullopt : std::optional(demand.part.edges.front().source);
        }
        Level& top = stage_.top;
        std::ranges::copy(demand.part.edges, std::back_inserter(top.edges));
        std::ranges::copy(demand.part.paths, std::back_inserter(top.paths));
        std::ranges::copy(demand.part.tests, std::back_inserter(top.tests));
        std::ranges::copy(demand.part.children, std::back_inserter(top.children));
    }

    /// Whether it picks a node by a fixed attribute, as an index picks an element of an array. If that were left to a
    /// penalty, every combination of nodes would match.
    [[nodiscard]] bool is_look_up(const Demand& demand) const {
        const Level& part = demand.part;
        if (!part.edges.empty()) {
            return !demand.reads_changing_edges && is_one_of_many_[part.edges.front().source];
        }
        const auto is_key = [&](const Expression& side) {
            const std::optional<VariableId> node =
                side.kind == Expression::Kind::variable && !is_changing_[side.variable] ? holders_[side.variable]
                                                                                        : std::nullopt;
            return node && is_one_of_many_[*node] && std::ranges::none_of(demand.variables, [&](auto id) {
                       return is_changing_[id] && holders_[id] == node;
                   });
        };
        return !part.tests.empty() && part.tests.front().op == Operator::equal &&
               std::ranges::any_of(part.tests.front().operands, is_key);
    }

    /// Adds the demands that need no further node.
    void take_in_demands() {
        const auto take_in = [&](const Demand& demand) {
            const std::vector<VariableId> unbound = unbound_in(demand);
            if (std::ranges::any_of(unbound, [&](auto id) { return is_node_variable(id); }) || !binds_all(demand)) {
                return false;
            }
            if (unbound.empty() && is_changing(demand) && !is_look_up(demand)) {
                penalty_ = operation(Operator::add, std::move(penalty_), penalty_of(demand.part));
                ++penalties_;
            } else {
                require(demand);
            }
            return true;
        };
        while (pending_.remove_if(take_in) != 0) {
        }
    }

    /// Adds a node, along an edge from the nodes so far if there is one. False if there is no node left.
    bool add_node() {
        const auto leads_on = [&](const Demand& demand) {
            const std::vector<VariableId> unbound = unbound_in(demand);
            return demand.part.children.empty() && unbound.size() < demand.variables.size() && binds_all(demand);
        };
        auto next =
            std::ranges::find_if(pending_, [&](auto& demand) { return leads_on(demand) && !is_changing(demand); });
        next = next != pending_.end() ? next : std::ranges::find_if(pending_, leads_on);
        if (next != pending_.end()) {
            if (is_changing(*next)) {
                end_stage();
            }
            require(*next);
            pending_.erase(next);
            return true;
        }
        const std::vector<VariableId>& all = rule_.top.variables;
        const auto node = std::ranges::find_if(all, [&](auto id) { return !is_bound_[id] && is_node_variable(id); });
        if (node != all.end()) {
            if (can_appear(*node)) {
                end_stage();
            }
            bind(*node, false);
            std::size_t nodes = 0;
            for_each_member(program_.vocabulary.types_of(rule_.variables[*node]),
                            [&](TypeId type) { nodes += program_.footprint.start_nodes[type]; });
            is_one_of_many_[*node] = nodes > 1;
        }
        return node != all.end();
    }

    void end_stage() {
        Rule& rule = stages_.emplace_back(stage_);
        const auto sum = static_cast<VariableId>(rule.variables.size());
        rule.variables.push_back({.kind = Variable::Kind::value});
        rule.top.variables.push_back(sum);
        rule.top.tests.push_back(operation(Operator::equal, Expression::of_variable(sum), penalty_));
        rule.parameters.push_back({sum, Direction::out});
    }

    Expression penalty_of(const Level& part) {
        if (!part.tests.empty()) {
            return penalty_of(part.tests.front(), true);
        }
        const auto is_negation = [](const Level& level) { return level.quantifier == Quantifier::none; };
        Level violations = part.children.empty() ? Level{} : part.children.front();
        if (is_negation(violations) && std::ranges::all_of(violations.children, is_negation)) {
            is_graded_ |= !violations.variables.empty();
            return count_of(std::move(violations));
        }
        if (violations.quantifier == Quantifier::forall && violations.aggregates.empty() &&
            violations.children.size() == 1 && violations.children.front().quantifier == Quantifier::exists) {
            violations.children.front().quantifier = Quantifier::none;
            is_graded_ = true;
            return count_of(std::move(violations));
        }
        // A level without a pattern has one match, unless its `not` forbids that.
        violations = {.children = {part}};
        violations.children.front().quantifier = Quantifier::none;
        return count_of(std::move(violations));
    }

    Expression count_of(Level level) {
        const auto count = static_cast<VariableId>(stage_.variables.size());
        stage_.variables.push_back({.kind = Variable::Kind::value});
        stage_.top.variables.push_back(count);
        level.quantifier = Quantifier::forall;
        level.aggregates = {{count, Operator::add, number(1)}};
        stage_.top.children.push_back(std::move(level));
        return Expression::of_variable(count);
    }

    /// How far the test is from having that value.
    Expression penalty_of(const Expression& test, bool wanted) {
        using enum Operator;
        Expression all_or_nothing = operation(if_then_else, test, number(wanted ? 0 : 1), number(wanted ? 1 : 0));
        if (test.kind != Expression::Kind::operation || test.operands.empty()) {
            return all_or_nothing;
        }
        const Expression& left = test.operands.front();
        const Expression& right = test.operands.back();
        if (test.op == logical_not) {
            return penalty_of(left, !wanted);
        }
        if (test.op == logical_and || test.op == logical_or) {
            const bool needs_both = (test.op == logical_and) == wanted;
            is_graded_ |= needs_both;
            return operation(needs_both ? add : minimum, penalty_of(left, wanted), penalty_of(right, wanted));
        }
        const bool is_order =
            test.op == less || test.op == less_equal || test.op == greater || test.op == greater_equal;
        if ((!is_order && test.op != (wanted ? equal : not_equal)) ||
            checks::sort_name(left, rule_.variables, [](const std::string&) {}) != name_of(Sort::integer)) {
            return all_or_nothing;
        }
        is_graded_ = true;
        const Expression gap =
            operation(add, operation(absolute, operation(subtract, left, right)), number(is_order ? 1 : 0));
        return operation(multiply, all_or_nothing, gap);
    }

    const Program& program_;
    const Rule& rule_;
    std::list<Demand> pending_;
    Rule stage_;
    Expression penalty_ = number(0);
    std::size_t penalties_ = 0;
    bool is_graded_ = false;  ///< Some penalty can be above 1.
    std::vector<bool> is_bound_;
    std::vector<bool> is_changing_;                   ///< Its value comes from what rules can change.
    std::vector<bool> is_one_of_many_;                ///< A node that no edge leads to, of a type that has several.
    std::vector<std::optional<VariableId>> holders_;  ///< The node whose attribute a value is.
    std::vector<Rule> stages_;
};

}  // namespace

std::vector<Rule> relaxed_rules(const Rule& rule, const Program& program) {
    return Relaxation(rule, program).run();
}

}  // namespace graft::engine

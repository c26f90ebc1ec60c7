#include <algorithm>

#include "rules/check/checks.hpp"
#include "rules/model/traversal.hpp"

namespace graft::checks {
namespace {

class RuleChecker {
public:
    RuleChecker(const Rule& rule, const TypeHierarchy& hierarchy, Errors& errors)
        : rule_(rule), hierarchy_(hierarchy), errors_(errors), in_scope_(rule.variables.size()), bound_(in_scope_) {}

    std::vector<bool> run() && {
        std::vector<bool> needs_input(rule_.parameters.size());
        if (!check_scopes(rule_.top)) {
            return needs_input;
        }
        bind_parameters(needs_input);
        check_level(rule_.top, rule_.role != Role::step);
        for (const Template* text : {&rule_.label, &rule_.output}) {
            for (const Expression& part : *text) {
                sort_at(part, rule_.place);
            }
        }
        if (rule_.only_when_stuck && rule_.role != Role::error) {
            complain(rule_.place, "'when stuck' is for error rules");
        }
        if (rule_.is_observable && rule_.role != Role::step) {
            complain(rule_.place, "'observable' is for rules that take steps");
        }
        if (rule_.policy != Policy::stop && rule_.role == Role::step) {
            complain(rule_.place, "a policy is for error rules, forbidden rules and invariants");
        }
        return needs_input;
    }

private:
    void complain(const Place& place, const std::string& message) {
        errors_.push_back(diagnostic_at(place.line > 0 ? place : rule_.place, "in '" + rule_.name + "', " + message));
    }

    std::string_view sort_at(const Expression& expression, const Place& place) {
        return sort_name(expression, rule_.variables, [&](const std::string& message) { complain(place, message); });
    }

    /// Whether every variable is declared once and used only in its level. The other checks rely on that.
    bool check_scopes(const Level& level) {
        std::vector<VariableId> own = level.variables;
        std::ranges::transform(level.created_nodes, std::back_inserter(own), &CreatedNode::variable);
        bool is_sound = true;
        for (const VariableId id : own) {
            if (id >= in_scope_.size() || in_scope_[id]) {
                complain(level.place, "a variable is declared twice, or does not exist");
                return false;
            }
            in_scope_[id] = true;
        }
        const auto use = [&](VariableId id) { is_sound = is_sound && id < in_scope_.size() && in_scope_[id]; };
        for_each_variable(level, use);
        if (&level == &rule_.top) {
            for_each_head_variable(rule_, use);
        }
        if (!is_sound) {
            complain(level.place, "a variable is used outside its level");
        }
        is_sound =
            is_sound && std::ranges::all_of(level.children, [&](const Level& child) { return check_scopes(child); });
        for (const VariableId id : own) {
            in_scope_[id] = false;
        }
        return is_sound;
    }

    void bind_parameters(std::vector<bool>& needs_input) {
        for (const Parameter& parameter : rule_.parameters) {
            if (parameter.direction == Direction::in && rule_.role == Role::step) {
                bound_[parameter.variable] = true;
            }
        }
        bind(rule_.top);
        for (std::size_t index = 0; index < needs_input.size(); ++index) {
            const Parameter& parameter = rule_.parameters[index];
            if (parameter.direction != Direction::out && !bound_[parameter.variable] &&
                (rule_.role == Role::step || rule_.role == Role::condition)) {
                needs_input[index] = true;
                bound_[parameter.variable] = true;
                bind(rule_.top);
            }
        }
    }

    [[nodiscard]] bool is_bound(const Expression& expression) const {
        bool result = true;
        for_each_variable(expression, [&](VariableId id) { result = result && bound_[id]; });
        return result;
    }

    /// Marks the variables to which the level gives a value.
    void bind(const Level& level) {
        const auto mark = [&](VariableId id) { bound_[id] = true; };
        for (const VariableId id : level.variables) {
            bound_[id] = bound_[id] || rule_.variables[id].kind == Variable::Kind::node;
        }
        for (const CreatedNode& node : level.created_nodes) {
            mark(node.variable);
        }
        for (const Edge& edge : level.edges) {
            if (edge.label.variable) {
                mark(*edge.label.variable);
            }
            if (edge.target && edge.target->kind == Expression::Kind::variable) {
                mark(edge.target->variable);
            }
        }
        for (const PathEdge& path : level.paths) {
            mark(path.source);
            mark(path.target);
            for_each_variable(path.path, mark);
        }
        for (const Level& child : level.children) {
            for_each_level(
                child, [&](const Level& inner) { std::ranges::for_each(inner.aggregates, mark, &Aggregate::result); });
        }
        for (bool has_grown = true; has_grown;) {
            has_grown = std::ranges::count_if(level.tests, [&](const Expression& test) { return bind_by(test); }) > 0;
        }
    }

    bool bind_by(const Expression& test) {
        if (test.kind == Expression::Kind::operation && test.op == Operator::within && test.operands.size() == 3) {
            const Expression& chosen = test.operands[0];
            const bool binds = chosen.kind == Expression::Kind::variable && !bound_[chosen.variable] &&
                               is_bound(test.operands[1]) && is_bound(test.operands[2]);
            if (binds) {
                bound_[chosen.variable] = true;
            }
            return binds;
        }
        if (test.kind != Expression::Kind::operation || test.op != Operator::equal || test.operands.size() != 2) {
            return false;
        }
        for (const std::size_t side : {0, 1}) {
            const Expression& alone = test.operands[side];
            if (alone.kind == Expression::Kind::variable && !bound_[alone.variable] &&
                is_bound(test.operands[1 - side])) {
                bound_[alone.variable] = true;
                return true;
            }
        }
        return false;
    }

    static bool is_mentioned_inside(const Level& level, VariableId wanted) {
        return any_level(level, [&](const Level& inner) {
            bool is_mentioned = false;
            for_each_variable(inner, [&](VariableId id) { is_mentioned = is_mentioned || id == wanted; });
            return is_mentioned && &inner != &level;
        });
    }

    void check_variables(const Level& level) {
        bind(level);
        for (const VariableId id : level.variables) {
            const Variable& variable = rule_.variables[id];
            if (!bound_[id]) {
                const char* advice = is_mentioned_inside(level, id)
                                         ? " in its own level, and an inner one cannot; move what uses it inside, or "
                                           "let the inner level choose a node that holds the value"
                                         : "; it needs an attribute, an equation, a range or a call to do so";
                complain(variable.place, "nothing gives " +
                                             (variable.name.empty() ? "a variable" : "'" + variable.name + "'") +
                                             " a value" + advice);
                bound_[id] = true;
                bind(level);
            }
            if (hierarchy_.is_typed() && !variable.type.empty() && hierarchy_.find(variable.type) == nullptr) {
                complain(variable.place, "the type '" + variable.type + "' is unknown");
            }
        }
        for (const CreatedNode& node : level.created_nodes) {
            const Variable& variable = rule_.variables[node.variable];
            const NodeType* type = hierarchy_.find(variable.type);
            // A node of an abstract type may be created if a merger then gives it a proper one.
            if (hierarchy_.is_typed() && !node.type_variable &&
                (type == nullptr || (type->is_abstract && level.mergers.empty()))) {
                complain(variable.place, "a new node needs a declared type that is not abstract");
            }
        }
    }

    void check_sorts(const Level& level) {
        for (const Expression& test : level.tests) {
            if (const std::string_view sort = sort_at(test, level.place); !sort.empty() && sort != "bool") {
                complain(level.place, "a test is of sort " + std::string(sort) + ", not bool");
            }
        }
        for (const auto* edges : {&level.edges, &level.created_edges}) {
            for (const Edge& edge : *edges) {
                if (rule_.variables[edge.source].kind != Variable::Kind::node ||
                    (edge.target && sort_at(*edge.target, level.place) == "label")) {
                    complain(level.place, "an edge does not lead from a node to a node or a value");
                }
            }
        }
        for (const Aggregate& aggregate : level.aggregates) {
            const Expression fold =
                Expression::of_operation(aggregate.op, {Expression::of_variable(aggregate.result), aggregate.operand});
            if (sort_at(fold, level.place) == "string") {
                complain(level.place, "strings cannot be collected, since matches have no order");
            }
        }
    }

    void check_level(const Level& level, bool is_condition) {
        is_condition = is_condition || level.quantifier == Quantifier::none;
        if (is_condition && changes_graph(level)) {
            complain(level.place, "a condition changes the graph");
        }
        check_variables(level);
        check_sorts(level);
        for (const Level& child : level.children) {
            check_level(child, is_condition);
        }
    }

    const Rule& rule_;
    const TypeHierarchy& hierarchy_;
    Errors& errors_;
    std::vector<bool> in_scope_;
    std::vector<bool> bound_;
};

}  // namespace

std::vector<bool> check_rule(const Rule& rule, const TypeHierarchy& hierarchy, Errors& errors) {
    return RuleChecker(rule, hierarchy, errors).run();
}

}  // namespace graft::checks

#include <algorithm>

#include "gxl/read/labels/signatures.hpp"
#include "gxl/read/rules/rule_stages.hpp"

namespace graft::groove {

namespace {

/// Larger expressions read better with names for their parts.
constexpr std::size_t max_inlined_size = 40;

std::size_t size_of(const Expression& expression) {
    std::size_t size = 1;
    for (const Expression& operand : expression.operands) {
        size += size_of(operand);
    }
    return size;
}

bool has_lazy_operator(const Expression& expression) {
    return expression.kind == Expression::Kind::operation &&
           (is_lazy(expression.op) || std::ranges::any_of(expression.operands, has_lazy_operator));
}

/// `value == expression`, as plainly as it can be said.
Expression equation(Expression value, Expression expression) {
    if (value == Expression::of_constant(true)) {
        return expression;
    }
    if (value == Expression::of_constant(false)) {
        return Expression::of_operation(Operator::logical_not, {std::move(expression)});
    }
    return Expression::of_operation(Operator::equal, {std::move(expression), std::move(value)});
}

class ValueInliner {
public:
    explicit ValueInliner(RuleGraph& graph) : graph_(graph), facts_(graph.nodes.size()) {
        for (RuleEdge& edge : graph.edges) {
            Facts& target = facts_[edge.target];
            target.is_matched = target.is_matched || is_matched(edge.use);
            if (edge.label.path.kind != Path::Kind::label) {
                facts_[edge.source].is_pinned = target.is_pinned = true;
            } else if (graph.nodes[edge.target].kind == RuleNode::Kind::value) {
                edge.value = Expression::of_variable(edge.target);
            }
        }
        for (const Fold& fold : graph.folds) {
            facts_[fold.aggregate.result].is_fold = true;
        }
    }

    void inline_all() {
        for (Constraint& constraint : graph_.constraints) {
            try_alias(constraint);
        }
        apply_aliases();
        for (Constraint& constraint : graph_.constraints) {
            try_single_use(constraint);
        }
    }

private:
    /// An expression of the rule, and where it is evaluated.
    struct Site {
        Expression* expression = nullptr;
        LevelId level = 0;
        bool is_embargo = false;
        bool takes_undefined = false;  ///< An undefined value means here what it means in GROOVE.
    };

    struct Facts {
        bool is_pinned = false;  ///< The model needs a variable here.
        bool is_matched = false;
        bool is_fold = false;
        std::optional<Expression> alias;
        std::size_t mentions = 0;  ///< A definition counts too.
        Site site;                 ///< Of some mention in an expression.
    };

    /// Whether the constraint defines a value for exactly the scope in which that value exists.
    [[nodiscard]] bool is_definition(const Constraint& constraint) const {
        if (!constraint.defines || constraint.is_inlined) {
            return false;
        }
        const RuleNode& node = graph_.nodes[*constraint.defines];
        const Facts& facts = facts_[*constraint.defines];
        return !node.is_inlined && !node.is_anchor && !facts.is_pinned && !facts.is_fold &&
               node.level == constraint.level && (node.use == Use::embargo) == constraint.is_embargo;
    }

    /// A constant, or the result of a fold, can stand in any number of places.
    void try_alias(Constraint& constraint) {
        if (!is_definition(constraint)) {
            return;
        }
        RuleNode& node = graph_.nodes[*constraint.defines];
        const Expression& value = constraint.expression;
        if (value.kind == Expression::Kind::variable && facts_[value.variable].is_fold &&
            !facts_[*constraint.defines].is_matched && graph_.nodes[value.variable].name.empty()) {
            graph_.nodes[value.variable].name = node.name;
        } else if (value.kind != Expression::Kind::constant || !node.name.empty()) {
            return;
        }
        facts_[*constraint.defines].alias = value;
        node.is_inlined = constraint.is_inlined = true;
    }

    void apply_aliases() {
        for (Constraint& constraint : graph_.constraints) {
            if (constraint.is_inlined) {
                continue;
            }
            if (constraint.defines) {
                Facts& defined = facts_[*constraint.defines];
                ++defined.mentions;
                if (defined.alias) {
                    constraint.expression = equation(*defined.alias, std::move(constraint.expression));
                    constraint.defines.reset();
                }
            }
            visit({&constraint.expression, constraint.level, constraint.is_embargo, true});
        }
        for (RuleEdge& edge : graph_.edges) {
            if (edge.value) {
                visit({&*edge.value, edge.level, edge.use == Use::embargo, !edge.label.negated});
            }
        }
        for (Fold& fold : graph_.folds) {
            visit({&fold.aggregate.operand, fold.level, false, false});
        }
    }

    void visit(const Site& site) {
        for_each_mention(*site.expression, [&](Expression& mention) {
            Facts& facts = facts_[mention.variable];
            ++facts.mentions;
            facts.site = site;
            if (facts.alias) {
                mention = *facts.alias;
            }
        });
    }

    void try_single_use(Constraint& constraint) {
        if (!is_definition(constraint)) {
            return;
        }
        const VariableId variable = *constraint.defines;
        const Site site = facts_[variable].site;
        const Expression& value = constraint.expression;
        if (!graph_.nodes[variable].name.empty() || facts_[variable].mentions != 2 || site.expression == nullptr ||
            site.expression == &value || site.level != constraint.level || site.is_embargo != constraint.is_embargo ||
            size_of(value) + size_of(*site.expression) > max_inlined_size) {
            return;
        }
        if ((is_partial(value) && (!site.takes_undefined || has_lazy_operator(*site.expression))) ||
            (value.kind == Expression::Kind::variable && facts_[value.variable].is_fold)) {
            return;
        }
        for_each_mention(value, [&](const Expression& mention) { facts_[mention.variable].site = site; });
        for_each_mention(*site.expression, [&](Expression& mention) {
            if (mention.variable == variable) {
                mention = value;
            }
        });
        graph_.nodes[variable].is_inlined = constraint.is_inlined = true;
    }

    RuleGraph& graph_;
    std::vector<Facts> facts_;
};

}  // namespace

void inline_values(RuleGraph& graph) {
    ValueInliner(graph).inline_all();
}

}  // namespace graft::groove

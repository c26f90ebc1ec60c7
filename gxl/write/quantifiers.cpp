// GROOVE's quantifiers differ from the model's in three ways.
//  1. The children of a `forall` are alternatives, and a level is negated only if it is one connected pattern.
//  2. A `forallx`, or a count with a given value, is tested while its parent is matched: it drops the match, and does
//     not make the parent fail. So a count of 0 negates any level, as long as its children are of this sort too.
//  3. Of the matches that differ only in what no effect uses, GROOVE tries one, unless a `forall` depends on them.
#include <iterator>
#include <set>

#include "gxl/write/expressions.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

Level level_of(Quantifier quantifier, std::vector<Level> children) {
    return {.quantifier = quantifier, .children = std::move(children)};
}

Level around(Quantifier quantifier, Level child) {
    Level level{.quantifier = quantifier};
    level.children.push_back(std::move(child));
    return level;
}

bool is_negative(const Level& level) {
    return level.quantifier == Quantifier::none;
}

/// Moves the elements that are `chosen` out of `items`.
template <typename Item, typename Predicate>
std::vector<Item> extract(std::vector<Item>& items, const Predicate& chosen) {
    const auto first =
        std::stable_partition(items.begin(), items.end(), [&](const Item& item) { return !chosen(item); });
    std::vector<Item> taken(std::make_move_iterator(first), std::make_move_iterator(items.end()));
    items.erase(first, items.end());
    return taken;
}

template <typename Item>
void move_onto(std::vector<Item>& items, std::vector<Item> more) {
    std::ranges::move(more, std::back_inserter(items));
}

/// What decides the level's matches: its pattern, its negative children and the folds that it reads.
Level pattern_of(const Level& level, Quantifier quantifier) {
    Level pattern{quantifier, level.name, level.variables, level.edges, level.paths, level.tests};
    for (Edge& edge : pattern.edges) {
        edge.erased = false;
    }
    for (const Level& child : level.children) {
        if (is_negative(child)) {
            pattern.children.push_back(child);
        } else if (!child.aggregates.empty()) {
            pattern.children.push_back(pattern_of(child, child.quantifier));
            pattern.children.back().aggregates = child.aggregates;
        }
    }
    return pattern;
}

std::vector<Level> as_negatives(const Level& level);

/// Negative levels that all hold exactly when the level's other children do.
std::vector<Level> demands_of(const Level& level) {
    std::vector<Level> demands;
    for (const Level& child : level.children) {
        if (!is_negative(child)) {
            move_onto(demands, as_negatives(child));
        }
    }
    return demands;
}

/// Holds if no match of the level meets its demands. Its children are negative levels and folds.
Level refutation(const Level& level) {
    Level negative = pattern_of(level, Quantifier::none);
    move_onto(negative.children, demands_of(level));
    return negative;
}

/// Negative levels that all hold exactly when this one does.
std::vector<Level> as_negatives(const Level& level) {
    if (level.quantifier == Quantifier::none) {
        return {level};
    }
    if (level.quantifier == Quantifier::exists) {
        return {around(Quantifier::none, refutation(level))};
    }
    if (level.quantifier == Quantifier::any_of) {
        Level all_fail{.quantifier = Quantifier::none};
        for (const Level& alternative : level.children) {
            all_fail.children.push_back(level_of(Quantifier::none, as_negatives(alternative)));
        }
        return {all_fail};
    }
    const Level unmatched = pattern_of(level, Quantifier::none);
    std::vector<Level> negatives;
    if (std::vector<Level> demands = demands_of(level); !demands.empty()) {
        if (level.quantifier == Quantifier::optional) {
            return {level_of(Quantifier::none, {around(Quantifier::none, unmatched), refutation(level)})};
        }
        negatives.emplace_back(unmatched).children.push_back(level_of(Quantifier::none, std::move(demands)));
    }
    if (level.quantifier == Quantifier::forall_nonempty && level.aggregates.empty()) {
        negatives.push_back(around(Quantifier::none, unmatched));
    }
    return negatives;
}

void demand_distinct(Level& level, std::span<const Variable> variables, std::vector<VariableId> nodes) {
    for (const VariableId variable : level.variables) {
        if (variables[variable].kind == Variable::Kind::node) {
            for (const VariableId other : nodes) {
                level.tests.push_back(
                    call(Operator::not_equal, Expression::of_variable(other), Expression::of_variable(variable)));
            }
            nodes.push_back(variable);
        }
    }
    for (Level& child : level.children) {
        demand_distinct(child, variables, nodes);
    }
}

class QuantifierLowering {
public:
    explicit QuantifierLowering(Rule& rule) : rule_(rule) {}

    void lower(Level& level) {
        switch (level.quantifier) {
            case Quantifier::none:
                level = refutation(level);
                lower_inside_negation(level);
                return;
            case Quantifier::any_of:
                lower_alternatives(level);
                break;
            case Quantifier::optional:
                demand_nonempty(level);
                lower_existential(level);
                break;
            case Quantifier::exists:
                lower_existential(level);
                break;
            case Quantifier::forall:
            case Quantifier::forall_nonempty:
                demand_nonempty(level);
                lower_universal(level);
                break;
        }
        for (Level& child : level.children) {
            lower(child);
        }
    }

    /// GROOVE deletes a node on the level that matches it, and adds nothing to it. Otherwise the rule deletes a second
    /// variable for the same node.
    void lower_erasures() {
        std::set<VariableId> erased;
        const std::set<VariableId> extended = extended_variables(rule_);
        for_each_level(rule_.top, [&](Level& level) {
            for (VariableId& node : level.erased_nodes) {
                const bool is_local = holds(level.variables, node);
                if (extended.contains(node) || !(is_local || erased.contains(node))) {
                    node = add_alias(rule_, level, node);
                }
                erased.insert(node);
            }
        });
    }

private:
    /// The children of a negative level are only matched, so they need no reshaping but that of their own negations.
    void lower_inside_negation(Level& level) {
        for (Level& child : level.children) {
            if (is_negative(child)) {
                child = refutation(child);
            }
            lower_inside_negation(child);
        }
    }

    static void lower_alternatives(Level& level) {
        if (level.children.empty()) {
            level.children.push_back({.tests = {Expression::of_constant(false)}});
        }
        for (Level& child : level.children) {
            if (child.quantifier != Quantifier::exists) {
                child = around(Quantifier::exists, std::move(child));
            }
        }
    }

    static void lower_existential(Level& level) {
        for (Level& child : level.children) {
            const bool chooses = child.quantifier == Quantifier::exists || child.quantifier == Quantifier::optional;
            if (child.quantifier == Quantifier::any_of || (chooses && !any_level(child, changes_graph))) {
                child = around(Quantifier::forall, std::move(child));
            }
        }
    }

    /// Below `exists`, a `forallx` without matches is a failure and not a reason to pass over the parent's match.
    static void demand_nonempty(Level& level) {
        for (Level& child : level.children) {
            if (child.quantifier == Quantifier::forall_nonempty && child.aggregates.empty()) {
                child = around(Quantifier::exists, std::move(child));
            }
        }
    }

    /// Leaves the level one child that is not an embargo.
    void lower_universal(Level& level) {
        const auto is_drawn = [&](const Level& child) {
            return !is_negative(child) || !is_embargo(child, rule_.variables);
        };
        std::vector<Level> drawn = extract(level.children, is_drawn);
        std::vector<Level> negatives = extract(drawn, is_negative);
        if (negatives.size() > 1) {
            negatives = {around(Quantifier::none, level_of(Quantifier::none, std::move(negatives)))};
        }
        const bool decides_matches = !negatives.empty() || std::ranges::any_of(drawn, [](const Level& child) {
            return !child.aggregates.empty();
        });
        move_onto(drawn, std::move(negatives));
        if (drawn.size() <= 1) {
            move_onto(level.children, std::move(drawn));
        } else if (decides_matches && level.quantifier == Quantifier::forall_nonempty && level.aggregates.empty()) {
            // Deferring adds matches, so that there is one is demanded beside the level.
            move_onto(level.children, std::move(drawn));
            Level witness = around(Quantifier::none, pattern_of(level, Quantifier::none));
            level.quantifier = Quantifier::forall;
            level = around(Quantifier::forall, level_of(Quantifier::exists, {std::move(level), std::move(witness)}));
        } else if (decides_matches) {
            defer(level, level_of(Quantifier::exists, std::move(drawn)));
        } else {
            level.children.push_back(level_of(Quantifier::exists, std::move(drawn)));
        }
    }

    /// Turns "for all matches of P and Q: R" into "for all matches of P: (Q and R) or not Q", where Q is what depends
    /// on `late`, the children that cannot stand side by side below a `forall`.
    void defer(Level& level, Level late) {
        bool filters = std::ranges::any_of(late.children, is_negative);
        for (Level& child : late.children) {
            for (Aggregate& aggregate : child.aggregates) {
                const VariableId result = aggregate.result;
                aggregate.result = add_value_variable(rule_, late, rule_.variables[result].sort);
                level.tests.push_back(
                    call(Operator::equal, Expression::of_variable(result), Expression::of_variable(aggregate.result)));
                filters = filters || child.quantifier == Quantifier::forall_nonempty ||
                          aggregate.op == Operator::minimum || aggregate.op == Operator::maximum;
            }
        }
        filters = move_late_pattern(level, late) || filters;
        const auto reads_late = [&](const Aggregate& aggregate) {
            return mentions(aggregate.operand, [&](VariableId variable) { return holds(late.variables, variable); });
        };
        if (filters ? !level.aggregates.empty() : std::ranges::any_of(level.aggregates, reads_late)) {
            throw Inexpressible(
                "a count or fold over a level that has a nested negation or a fold of its own, beside another nested "
                "level");
        }
        late.created_nodes = std::exchange(level.created_nodes, {});
        late.created_edges = std::exchange(level.created_edges, {});
        late.mergers = std::exchange(level.mergers, {});
        if (!filters) {
            level.children.push_back(std::move(late));
            return;
        }
        Level unmatched = pattern_of(late, Quantifier::none);
        move_erasures(level, late);
        level.children.push_back(level_of(Quantifier::any_of, {std::move(late), std::move(unmatched)}));
    }

    /// Moves what reads the variables of `late` there. Returns whether any of it can fail.
    bool move_late_pattern(Level& level, Level& late) const {
        const std::vector<VariableId> read = values_read(level, rule_.variables);
        std::set<VariableId> unknown(late.variables.begin(), late.variables.end());
        std::ranges::copy_if(level.variables, std::inserter(unknown, unknown.end()), [&](VariableId variable) {
            return rule_.variables[variable].kind == Variable::Kind::value && !holds(read, variable);
        });
        const auto is_unknown = [&](VariableId variable) { return unknown.contains(variable); };
        for (std::size_t before = 0; std::exchange(before, unknown.size()) != unknown.size();) {
            for (const Expression& test : level.tests) {
                const auto definition = as_definition(test, is_unknown);
                if (definition && !holds(late.variables, definition->variable)) {
                    unknown.erase(definition->variable);
                }
            }
        }

        const auto is_late = [&](const Expression& expression) { return mentions(expression, is_unknown); };
        const std::vector<VariableId> defined = extract(level.variables, is_unknown);
        move_onto(late.variables, defined);
        late.tests = extract(level.tests, is_late);
        late.edges = extract(level.edges, [&](const Edge& edge) { return edge.target && is_late(*edge.target); });
        std::vector<Level> embargoes = extract(level.children, [&](const Level& child) {
            bool found = false;
            for_each_expression(child, [&](const Expression& expression) { found = found || is_late(expression); });
            return found;
        });
        const bool filters = late.tests.size() > defined.size() || !late.edges.empty() || !embargoes.empty();
        move_onto(late.children, std::move(embargoes));
        return filters;
    }

    static void move_erasures(Level& level, Level& late) {
        for (Edge& edge : level.edges) {
            if (edge.erased) {
                late.edges.push_back(edge);
                edge.erased = false;
            }
        }
        late.erased_nodes = std::exchange(level.erased_nodes, {});
    }

    Rule& rule_;
};

}  // namespace

bool is_embargo(const Level& level, std::span<const Variable> variables) {
    const auto is_label = [&](VariableId variable) { return variables[variable].kind == Variable::Kind::label; };
    if (!level.children.empty() || std::ranges::any_of(level.variables, is_label)) {
        return false;
    }
    // GROOVE joins the parts of an embargo at its own nodes, so a part without one must stand alone.
    const auto is_own = [&](VariableId variable) { return holds(level.variables, variable); };
    std::size_t loose = 0;
    loose += std::ranges::count_if(level.edges, [&](const Edge& edge) {
        return !is_own(edge.source) && (!edge.target || (is_variable(*edge.target) && !is_own(edge.target->variable)));
    });
    loose += std::ranges::count_if(level.paths,
                                   [&](const PathEdge& path) { return !is_own(path.source) && !is_own(path.target); });
    loose += std::ranges::count_if(level.tests, [&](const Expression& test) {
        return compares_nodes(test, variables) && !mentions(test, is_own);
    });
    const std::size_t parts = level.variables.size() + level.edges.size() + level.paths.size() + level.tests.size();
    return loose == 0 ? parts > 0 : parts == 1;
}

std::vector<VariableId> values_read(const Level& level, std::span<const Variable> variables) {
    std::vector<VariableId> read;
    for (const Edge& edge : level.edges) {
        if (edge.target && is_variable(*edge.target)) {
            read.push_back(edge.target->variable);
        }
    }
    for (const PathEdge& path : level.paths) {
        read.insert(read.end(), {path.source, path.target});
    }
    std::erase_if(read, [&](VariableId variable) {
        return variables[variable].kind != Variable::Kind::value || !holds(level.variables, variable);
    });
    return read;
}

std::set<VariableId> extended_variables(const Rule& rule) {
    std::set<VariableId> extended;
    for_each_level(rule.top, [&](const Level& level) {
        for (const Edge& edge : level.created_edges) {
            extended.insert(edge.source);
            if (edge.target && is_variable(*edge.target)) {
                extended.insert(edge.target->variable);
            }
        }
        for (const Merger& merger : level.mergers) {
            extended.insert({merger.from, merger.into});
        }
    });
    return extended;
}

void spell_out_injectivity(Rule& rule) {
    if (std::exchange(rule.injective, false)) {
        demand_distinct(rule.top, rule.variables, {});
    }
}

VariableId add_alias(Rule& rule, Level& level, VariableId node) {
    spell_out_injectivity(rule);
    Variable twin = rule.variables[node];
    twin.name.clear();
    const VariableId alias = level.variables.emplace_back(add_variable(rule, std::move(twin)));
    level.tests.push_back(call(Operator::equal, Expression::of_variable(node), Expression::of_variable(alias)));
    return alias;
}

void lower_quantifiers(Rule& rule) {
    QuantifierLowering lowering(rule);
    lowering.lower(rule.top);
    lowering.lower_erasures();
}

}  // namespace graft::gps_writer

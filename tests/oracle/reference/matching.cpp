// Matching by trying every valuation, as the comments in rules/model/rule.hpp define it.
#include "matching.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace graft::oracle {
namespace {

constexpr std::size_t most_proofs = 2000;

using Ways = std::vector<std::vector<Proof>>;

/// Each way of the left with each way of the right.
Ways both(const Ways& left, const Ways& right) {
    if (left.size() * right.size() > most_proofs) {
        throw TooLarge();
    }
    Ways ways;
    for (const auto& first : left) {
        for (const auto& second : right) {
            ways.push_back(first);
            ways.back().insert(ways.back().end(), second.begin(), second.end());
        }
    }
    return ways;
}

bool has_value(const Item& item) {
    return !std::holds_alternative<std::monostate>(item);
}

/// Nothing, for a flag.
Item target_of(const HostEdge& edge) {
    if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
        return *node;
    }
    const auto* value = std::get_if<Value>(&edge.target);
    return value != nullptr ? Item(*value) : Item();
}

class Matcher {
public:
    Matcher(const Grammar& grammar, const Rule& rule, const HostGraph& graph)
        : grammar_(grammar), rule_(rule), graph_(graph) {}

    /// The ways in which the level holds, each a list of proofs.
    [[nodiscard]] Ways ways(const Level& level, const Valuation& outer) const {
        Ways result;
        const auto allow = [&](const Ways& more) { result.insert(result.end(), more.begin(), more.end()); };
        if (level.quantifier == Quantifier::any_of) {
            for (const Level& child : level.children) {
                allow(ways(child, outer));
            }
            return result;
        }
        const std::vector<Valuation> found = matches(level, outer);
        if (level.quantifier == Quantifier::forall || level.quantifier == Quantifier::forall_nonempty) {
            result.resize(found.empty() && level.quantifier == Quantifier::forall_nonempty ? 0 : 1);
            for (const Valuation& match : found) {
                result = both(result, proofs(level, match));
            }
            return result;
        }
        for (const Valuation& match : found) {
            allow(proofs(level, match));
        }
        if (level.quantifier == Quantifier::none) {
            return Ways(result.empty() ? 1 : 0);
        }
        return level.quantifier == Quantifier::optional && found.empty() ? Ways(1) : result;
    }

    [[nodiscard]] bool leaves_dangling(const Valuation& match) const {
        return std::ranges::any_of(graph_.edges, [&](const HostEdge& edge) {
            const auto is_at = [&](VariableId node) {
                return match[node] == Item(edge.source) || match[node] == target_of(edge);
            };
            const auto is_matched = [&](const Edge& pattern) { return fits(pattern, edge, match); };
            return !std::holds_alternative<Value>(edge.target) && std::ranges::any_of(rule_.top.erased_nodes, is_at) &&
                   std::ranges::none_of(rule_.top.edges, is_matched);
        });
    }

private:
    [[nodiscard]] Ways proofs(const Level& level, const Valuation& match) const {
        Ways below(1);
        for (const Level& child : level.children) {
            below = child.quantifier == Quantifier::none ? below : both(below, ways(child, match));
        }
        for (auto& parts : below) {
            parts = {Proof{&level, match, parts}};
        }
        return below;
    }

    [[nodiscard]] std::vector<Valuation> matches(const Level& level, const Valuation& outer) const {
        std::vector<Valuation> found{outer};
        for (const VariableId variable : level.variables) {
            if (!is_computed(level, variable)) {
                found = extended(found, level, variable);
            }
        }
        std::erase_if(found, [&](Valuation& match) { return !compute(level, match) || !holds(level, match); });
        std::vector<Valuation> all;
        for (const Valuation& match : found) {
            all.insert(all.end(), wildcard_choices(level, match), match);
        }
        return all;
    }

    /// Each label that fits a wildcard makes a match of its own, also if no variable holds it.
    [[nodiscard]] std::size_t wildcard_choices(const Level& level, const Valuation& match) const {
        std::size_t choices = 1;
        for (const Edge& edge : level.edges) {
            std::set<std::string> labels;
            for (const HostEdge& host : graph_.edges) {
                if (fits(edge, host, match)) {
                    labels.insert(host.label);
                }
            }
            choices *= std::max<std::size_t>(labels.size(), 1);
        }
        return choices;
    }

    [[nodiscard]] bool is_computed(const Level& level, VariableId variable) const {
        return rule_.variables[variable].kind == Variable::Kind::value &&
               std::ranges::none_of(
                   level.edges, [&](const Edge& edge) { return edge.target == Expression::of_variable(variable); }) &&
               std::ranges::none_of(level.paths, [&](const PathEdge& path) {
                   return path.source == variable || path.target == variable;
               });
    }

    [[nodiscard]] std::vector<Valuation> extended(const std::vector<Valuation>& partial, const Level& level,
                                                  VariableId id) const {
        const Variable& variable = rule_.variables[id];
        std::vector<Valuation> result;
        for (const Item& item : candidates(variable)) {
            for (Valuation match : partial) {
                if (has_value(match[id]) && match[id] != item) {
                    continue;
                }
                match[id] = item;
                const bool is_shared = variable.kind == Variable::Kind::node && std::ranges::count(match, item) > 1;
                if (!(rule_.injective && is_shared) && std::ranges::all_of(level.edges, [&](const Edge& edge) {
                        return !is_decided(edge, match) || holds(edge, match);
                    })) {
                    result.push_back(std::move(match));
                }
            }
        }
        if (result.size() > most_proofs) {
            throw TooLarge();
        }
        return result;
    }

    [[nodiscard]] std::set<Item> candidates(const Variable& variable) const {
        std::set<Item> items;
        for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
            const std::string& type = graph_.nodes[index].type;
            if (variable.kind == Variable::Kind::label && !type.empty()) {
                items.emplace(Value(type));
            } else if (variable.kind == Variable::Kind::node &&
                       (variable.exact_type ? type == variable.type
                                            : is_subtype(grammar_.types, type, variable.type))) {
                items.emplace(static_cast<NodeIndex>(index));
            }
        }
        for (const HostEdge& edge : graph_.edges) {
            const auto* value = std::get_if<Value>(&edge.target);
            if (variable.kind == Variable::Kind::label) {
                items.emplace(Value(edge.label));
            } else if (variable.kind == Variable::Kind::value && value != nullptr && sort_of(*value) == variable.sort) {
                items.emplace(*value);
            }
        }
        return items;
    }

    /// Gives values by tests and aggregates. False if an aggregate is undefined or disagrees.
    bool compute(const Level& level, Valuation& match) const {
        define(level, match);
        for (const Level& child : level.children) {
            for (const Aggregate& aggregate : child.aggregates) {
                const std::optional<Item> result = fold(child, aggregate, match);
                if (!result || (has_value(match[aggregate.result]) && match[aggregate.result] != *result)) {
                    return false;
                }
                match[aggregate.result] = *result;
            }
        }
        define(level, match);
        return true;
    }

    void define(const Level& level, Valuation& match) const {
        for (std::size_t round = 0; round < level.tests.size(); ++round) {
            for (const Expression& test : level.tests) {
                for (std::size_t side = 0; test.op == Operator::equal && side < test.operands.size(); ++side) {
                    const Expression& name = test.operands[side];
                    if (name.kind == Expression::Kind::variable && !has_value(match[name.variable])) {
                        match[name.variable] = value(test.operands[1 - side], match).value_or(Item());
                    }
                }
            }
        }
    }

    [[nodiscard]] std::optional<Item> fold(const Level& level, const Aggregate& aggregate,
                                           const Valuation& outer) const {
        static const std::map<Operator, Value> units{{Operator::add, std::int64_t{0}},
                                                     {Operator::multiply, std::int64_t{1}},
                                                     {Operator::logical_and, true},
                                                     {Operator::logical_or, false}};
        std::optional<Value> result;
        if (units.contains(aggregate.op) && level.quantifier == Quantifier::forall) {
            result = units.at(aggregate.op);
        }
        for (const Valuation& match : matches(level, outer)) {
            const Value operand = std::get<Value>(value(aggregate.operand, match).value());
            result =
                result ? evaluate(aggregate.op, std::vector{*result, operand}, grammar_.settings.algebra) : operand;
        }
        return result;
    }

    [[nodiscard]] bool holds(const Level& level, const Valuation& match) const {
        using std::ranges::all_of;
        return all_of(level.edges, [&](const Edge& edge) { return holds(edge, match); }) &&
               all_of(level.tests, [&](const Expression& test) { return value(test, match) == Item(Value(true)); }) &&
               all_of(level.created_edges, [&](const Edge& edge) { return is_defined(edge.target, match); }) &&
               all_of(level.aggregates, [&](const Aggregate& fold) { return is_defined(fold.operand, match); }) &&
               all_of(level.paths,
                      [&](const PathEdge& path) {
                          return ends(path.path, false, {match[path.source]}, match).contains(match[path.target]);
                      }) &&
               all_of(level.children, [&](const Level& child) {
                   return child.quantifier != Quantifier::none || !ways(child, match).empty();
               });
    }

    [[nodiscard]] bool is_defined(const std::optional<Expression>& term, const Valuation& match) const {
        return !term || term->kind != Expression::Kind::operation || value(*term, match);
    }

    [[nodiscard]] bool is_decided(const Edge& edge, const Valuation& match) const {
        return has_value(match[edge.source]) && (!edge.target || value(*edge.target, match)) &&
               (!edge.label.variable || has_value(match[*edge.label.variable]));
    }

    [[nodiscard]] bool holds(const Edge& edge, const Valuation& match) const {
        return edge.label.kind == LabelKind::type
                   ? accepts(edge.label, LabelKind::type, graph_.node(std::get<NodeIndex>(match[edge.source])).type,
                             match)
                   : std::ranges::any_of(graph_.edges, [&](const HostEdge& host) { return fits(edge, host, match); });
    }

    [[nodiscard]] bool fits(const Edge& edge, const HostEdge& host, const Valuation& match) const {
        return match[edge.source] == Item(host.source) && accepts(edge.label, host, match) &&
               (!edge.target || value(*edge.target, match) == target_of(host));
    }

    [[nodiscard]] bool accepts(const LabelPattern& pattern, const HostEdge& edge, const Valuation& match) const {
        const bool is_flag = std::holds_alternative<Flag>(edge.target);
        return accepts(pattern, is_flag ? LabelKind::flag : LabelKind::edge, edge.label, match);
    }

    [[nodiscard]] bool accepts(const LabelPattern& pattern, LabelKind kind, const std::string& label,
                               const Valuation& match) const {
        const bool is_named = std::ranges::any_of(pattern.names, [&](const std::string& name) {
            return kind == LabelKind::type ? is_subtype(grammar_.types, label, name) : label == name;
        });
        return pattern.kind == kind && !label.empty() && is_named != pattern.negated &&
               (!pattern.variable || match[*pattern.variable] == Item(Value(label)));
    }

    /// Where the path leads from `starts`, or with `backwards`, from where it leads to them.
    [[nodiscard]] std::set<Item> ends(const Path& path, bool backwards, std::set<Item> starts,
                                      const Valuation& match) const {
        std::set<Item> result;
        switch (path.kind) {
            case Path::Kind::label:
                return neighbours(path.label, backwards, starts, match);
            case Path::Kind::inverse:
                return ends(path.operands[0], !backwards, starts, match);
            case Path::Kind::choice:
                for (const Path& operand : path.operands) {
                    result.merge(ends(operand, backwards, starts, match));
                }
                return result;
            case Path::Kind::plus:
                starts = ends(path.operands[0], backwards, starts, match);
                [[fallthrough]];
            case Path::Kind::star:
                while (result != starts) {
                    result = starts;
                    starts.merge(ends(path.operands[0], backwards, result, match));
                }
                return result;
            default:
                for (std::size_t i = 0, count = path.operands.size(); i < count; ++i) {
                    starts = ends(path.operands[backwards ? count - 1 - i : i], backwards, starts, match);
                }
                return starts;
        }
    }

    [[nodiscard]] std::set<Item> neighbours(const LabelPattern& label, bool backwards, const std::set<Item>& starts,
                                            const Valuation& match) const {
        std::set<Item> result;
        for (const Item& start : starts) {
            const auto* node = std::get_if<NodeIndex>(&start);
            if (node != nullptr && accepts(label, LabelKind::type, graph_.node(*node).type, match)) {
                result.insert(start);
            }
        }
        for (const HostEdge& edge : graph_.edges) {
            const Item source = edge.source;
            const Item target = has_value(target_of(edge)) ? target_of(edge) : source;
            if (accepts(label, edge, match) && starts.contains(backwards ? target : source)) {
                result.insert(backwards ? source : target);
            }
        }
        return result;
    }

    [[nodiscard]] std::optional<Item> value(const Expression& expression, const Valuation& match) const {
        return value_of(expression, match, grammar_.settings.algebra);
    }

    const Grammar& grammar_;
    const Rule& rule_;
    const HostGraph& graph_;
};

/// What the effects of the level itself mention. Deleting an edge of a deleted node is no effect of its own.
std::vector<Expression> mentioned(const Level& level) {
    std::vector<Expression> terms;
    const auto add = [&](VariableId variable) { terms.push_back(Expression::of_variable(variable)); };
    const auto add_edge = [&](const Edge& edge) {
        add(edge.source);
        add(edge.label.variable.value_or(edge.source));
        terms.push_back(edge.target.value_or(terms.back()));
    };
    for (const Edge& edge : level.edges) {
        const auto goes_with = [&](VariableId node) {
            return edge.source == node || edge.target == Expression::of_variable(node);
        };
        if (edge.erased && std::ranges::none_of(level.erased_nodes, goes_with)) {
            add_edge(edge);
        }
    }
    std::ranges::for_each(level.created_edges, add_edge);
    std::ranges::for_each(level.erased_nodes, add);
    for (const CreatedNode& node : level.created_nodes) {
        add(node.type_variable.value_or(node.variable));
    }
    for (const Merger& merger : level.mergers) {
        add(merger.from);
        add(merger.into);
    }
    return terms;
}

void add_variables_mentioned_below(const Level& level, std::vector<Expression>& terms) {
    for (const Level& child : level.children) {
        std::ranges::copy_if(mentioned(child), std::back_inserter(terms),
                             [](const Expression& term) { return term.kind == Expression::Kind::variable; });
        add_variables_mentioned_below(child, terms);
    }
}

/// For each match of a level with effects, the values of what they mention.
using EventKey = std::multiset<std::pair<const Level*, std::vector<std::optional<Item>>>>;

void add_to_key(const Proof& proof, std::vector<Expression> terms, bool is_top, Algebra algebra, EventKey& key) {
    std::ranges::copy(mentioned(*proof.level), std::back_inserter(terms));
    if (is_top || !terms.empty()) {
        add_variables_mentioned_below(*proof.level, terms);
        std::vector<std::optional<Item>> values;
        values.reserve(terms.size());
        for (const Expression& term : terms) {
            values.push_back(value_of(term, proof.valuation, algebra));
        }
        key.emplace(proof.level, std::move(values));
    }
    for (const Proof& part : proof.parts) {
        add_to_key(part, {}, false, algebra, key);
    }
}

}  // namespace

std::optional<Item> value_of(const Expression& expression, const Valuation& valuation, Algebra algebra) {
    if (expression.kind == Expression::Kind::constant) {
        return in_algebra(expression.constant, algebra);
    }
    if (expression.kind == Expression::Kind::variable) {
        return has_value(valuation[expression.variable]) ? std::optional(valuation[expression.variable]) : std::nullopt;
    }
    const auto operand = [&](std::size_t i) { return value_of(expression.operands[i], valuation, algebra); };
    const std::optional<Item> first = operand(0);
    if (!first) {
        return std::nullopt;
    }
    const bool is_true = first == Item(Value(true));
    if (expression.op == Operator::if_then_else) {
        return operand(is_true ? 1 : 2);
    }
    if (expression.op == Operator::logical_and || expression.op == Operator::logical_or) {
        return is_true == (expression.op == Operator::logical_or) ? first : operand(1);
    }
    std::vector<Value> values;
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
        const std::optional<Item> item = operand(i);
        if (!item) {
            return std::nullopt;
        }
        const auto* node = std::get_if<NodeIndex>(&*item);
        values.push_back(node != nullptr ? Value(static_cast<std::int64_t>(*node)) : std::get<Value>(*item));
    }
    return evaluate(expression.op, values, algebra);
}

bool is_subtype(const TypeGraph& types, const std::string& type, const std::string& supertype) {
    const auto declared = std::ranges::find(types.nodes, type, &NodeType::name);
    return supertype.empty() || type == supertype ||
           (declared != types.nodes.end() && std::ranges::any_of(declared->supertypes, [&](const std::string& above) {
                return is_subtype(types, above, supertype);
            }));
}

std::vector<Proof> events(const Grammar& grammar, const Rule& rule, const HostGraph& graph, Valuation given) {
    std::vector<Expression> anchors;
    for (const Parameter& parameter : rule.parameters) {
        anchors.push_back(Expression::of_variable(parameter.variable));
    }
    std::ranges::transform(rule.anchors, std::back_inserter(anchors), Expression::of_variable);

    given.resize(rule.variables.size());
    const Matcher matcher(grammar, rule, graph);
    std::set<EventKey> seen;
    std::vector<Proof> result;
    for (const auto& way : matcher.ways(rule.top, given)) {
        EventKey key;
        add_to_key(way.front(), anchors, true, grammar.settings.algebra, key);
        if (!(rule.forbids_dangling && matcher.leaves_dangling(way.front().valuation)) && seen.insert(key).second) {
            result.push_back(way.front());
        }
    }
    return result;
}

}  // namespace graft::oracle

#include "analysis/debug/overlaps.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "base/containers.hpp"
#include "rules/model/traversal.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::debug {
namespace {

constexpr std::size_t most_pattern_variants = 24;
constexpr std::size_t most_gluings = 50'000;
constexpr std::size_t valuations_per_gluing = 16;
constexpr std::size_t most_values_tried = 2000;

/// Some levels of a rule as one positive pattern. Only its `variables`, `edges` and `tests` count.
using FlatPattern = Level;

std::size_t size_of(const FlatPattern& pattern) {
    return pattern.variables.size() + pattern.edges.size();
}

FlatPattern joined_patterns(FlatPattern left, const FlatPattern& right) {
    append(left.variables, right.variables);
    append(left.edges, right.edges);
    append(left.tests, right.tests);
    return left;
}

/// One edge stands for a path, where one can.
void add_path_as_edge(const Path& path, VariableId source, VariableId target, FlatPattern& pattern) {
    if (path.kind == Path::Kind::label && path.label.kind == LabelKind::edge) {
        pattern.edges.push_back({source, path.label, Expression::of_variable(target)});
    } else if (path.kind == Path::Kind::inverse) {
        add_path_as_edge(path.operands.front(), target, source, pattern);  // NOLINT(*-suspicious-call-argument)
    } else if (path.kind != Path::Kind::sequence && !path.operands.empty()) {
        add_path_as_edge(path.operands.front(), source, target, pattern);
    }
}

std::vector<FlatPattern> variants_of(const Level& level);

/// What a graph may have of an inner level.
std::vector<FlatPattern> options_for(const Level& level) {
    std::vector<FlatPattern> options;
    if (level.quantifier == Quantifier::any_of) {
        for (const Level& alternative : level.children) {
            std::ranges::move(options_for(alternative), std::back_inserter(options));
        }
        return options;
    }
    options.resize(level.quantifier == Quantifier::exists || level.quantifier == Quantifier::forall_nonempty ? 0 : 1);
    for (const FlatPattern& whole : variants_of(level)) {
        options.push_back(whole);  // Even of a negative level, as its tests may fail.
        if (level.quantifier == Quantifier::none) {
            options.back().tests.clear();
        }
        for (std::size_t edge = 0; edge < whole.edges.size() && level.quantifier != Quantifier::exists; ++edge) {
            std::vector<Edge>& edges = options.emplace_back(whole).edges;
            edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(edge));
        }
        for (std::size_t node = 0; node < whole.variables.size() && level.quantifier == Quantifier::none; ++node) {
            std::erase(options.emplace_back(whole).variables, whole.variables[node]);
        }
    }
    return options;
}

std::vector<FlatPattern> variants_of(const Level& level) {
    std::vector<FlatPattern> variants{{.variables = level.variables, .edges = level.edges, .tests = level.tests}};
    for (const PathEdge& path : level.paths) {
        add_path_as_edge(path.path, path.source, path.target, variants.front());
    }
    for (const Level& child : level.children) {
        std::vector<FlatPattern> extended;
        for (const FlatPattern& option : options_for(child)) {
            for (const FlatPattern& variant : variants) {
                extended.push_back(joined_patterns(variant, option));
            }
        }
        std::ranges::stable_sort(extended, {}, size_of);
        extended.resize(std::min(extended.size(), most_pattern_variants));
        variants = std::move(extended);
    }
    return variants;
}

FlatPattern shifted(FlatPattern pattern, VariableId offset) {
    const auto shift = [&](Expression& whole) {
        for_each_subterm(whole, [&](Expression& part) { part.variable += offset; });
    };
    std::ranges::for_each(pattern.variables, [&](VariableId& variable) { variable += offset; });
    std::ranges::for_each(pattern.tests, shift);
    for (Edge& edge : pattern.edges) {
        edge.source += offset;
        if (edge.target) {
            shift(*edge.target);
        }
    }
    return pattern;
}

/// A graph whose attributes are still expressions.
struct Gluing {
    struct Attribute {
        NodeIndex node;
        std::string label;
        Expression value;
    };

    HostGraph graph;
    std::vector<Attribute> attributes;
    std::vector<Expression> tests;
    bool folds_a_pattern = false;  ///< Two nodes of one rule are the same, which is seldom what its author meant.

    [[nodiscard]] auto rank() const {
        return std::pair(folds_a_pattern, graph.nodes.size() + graph.edges.size() + attributes.size());
    }
};

class Gluer {
public:
    Gluer(const Grammar& grammar, const Rule& left, const Rule& right)
        : types_(grammar.types), variables_(left.variables), offset_(static_cast<VariableId>(left.variables.size())) {
        append(variables_, right.variables);
        for (const bool may_fold : {false, true}) {
            may_fold_ = may_fold;
            for (const FlatPattern& one : variants_of(left.top)) {
                for (const FlatPattern& other : variants_of(right.top)) {
                    pattern_ = joined_patterns(one, shifted(other, offset_));
                    std::erase_if(pattern_.variables, [&](VariableId id) { return !is_node(id); });
                    place(0, false);
                }
            }
        }
        std::ranges::stable_sort(gluings, {}, &Gluing::rank);
    }

    [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }

    std::vector<Gluing> gluings;

private:
    using Block = std::vector<VariableId>;

    [[nodiscard]] bool is_node(VariableId id) const { return variables_[id].kind == Variable::Kind::node; }

    /// A type that a node can have and that fits all the variables.
    [[nodiscard]] std::optional<std::string> type_of(const Block& block) const {
        std::vector<std::string> types = types_.type_names();
        std::ranges::transform(block, std::back_inserter(types), [&](VariableId id) { return variables_[id].type; });
        const auto found = std::ranges::find_if(types, [&](const std::string& type) {
            const NodeType* declared = types_.find(type);
            return (declared == nullptr ? !types_.is_typed() : !declared->is_abstract) &&
                   std::ranges::all_of(block, [&](VariableId id) {
                       const Variable& variable = variables_[id];
                       return variable.type == type ||
                              (!variable.exact_type &&
                               (variable.type.empty() || types_.is_subtype(type, variable.type)));
                   });
        });
        return found == types.end() ? std::nullopt : std::optional(*found);
    }

    /// Goes through the partitions of the pattern's nodes.
    void place(std::size_t next, bool has_folded) {
        if (next == pattern_.variables.size()) {
            if (has_folded == may_fold_) {
                glue();
            }
            ++partitions_;
            return;
        }
        const VariableId node = pattern_.variables[next];
        for (std::size_t block = 0; block <= blocks_.size() && partitions_ < most_gluings; ++block) {
            const bool is_new = block == blocks_.size();
            blocks_.resize(blocks_.size() + (is_new ? 1 : 0));
            const bool folds = std::ranges::any_of(
                blocks_[block], [&](VariableId other) { return (other < offset_) == (node < offset_); });
            blocks_[block].push_back(node);
            if ((may_fold_ || !folds) && type_of(blocks_[block])) {
                place(next + 1, has_folded || folds);
            }
            blocks_[block].pop_back();
            blocks_.resize(blocks_.size() - (is_new ? 1 : 0));
        }
    }

    void glue() {
        Gluing gluing{.tests = pattern_.tests, .folds_a_pattern = may_fold_};
        std::map<VariableId, NodeIndex> nodes;
        std::set<std::string> names;
        for (const Block& block : blocks_) {
            const auto named = std::ranges::find_if(block, [&](VariableId id) { return !variables_[id].name.empty(); });
            const std::string stem = named != block.end() ? variables_[*named].name : "n";
            std::string name = stem;
            for (int number = 2; !names.insert(name).second; ++number) {
                name = stem + std::to_string(number);
            }
            const NodeIndex node = gluing.graph.add_node(type_of(block).value(), name);
            std::ranges::for_each(block, [&](VariableId id) { nodes[id] = node; });
        }
        if (std::ranges::all_of(pattern_.edges, [&](const Edge& edge) { return add(edge, nodes, gluing); })) {
            gluings.push_back(std::move(gluing));
        }
    }

    /// False if the type graph forbids it.
    bool add(const Edge& edge, const std::map<VariableId, NodeIndex>& nodes, Gluing& gluing) const {
        const bool leads_to_node =
            edge.target && edge.target->kind == Expression::Kind::variable && is_node(edge.target->variable);
        if (edge.label.kind == LabelKind::type || edge.label.negated || !nodes.contains(edge.source) ||
            (leads_to_node && !nodes.contains(edge.target->variable))) {
            return true;
        }
        HostEdge added{nodes.at(edge.source), edge.label.names.front(), Flag{}};
        const EdgeType* field = types_.field(gluing.graph.node(added.source).type, added.label);
        if (edge.target && !leads_to_node) {
            add_attribute({added.source, added.label, *edge.target}, field, gluing);
            return true;
        }
        if (leads_to_node) {
            added.target = nodes.at(edge.target->variable);
        }
        std::uint32_t outgoing = 1;
        std::uint32_t incoming = 1;
        for (const HostEdge& other : gluing.graph.edges) {
            if (other.label == added.label && other.source == added.source && other.target == added.target) {
                return true;
            }
            outgoing += other.label == added.label && other.source == added.source ? 1 : 0;
            incoming += other.label == added.label && other.target == added.target && leads_to_node ? 1 : 0;
        }
        gluing.graph.edges.push_back(std::move(added));
        return field == nullptr || (outgoing <= field->outgoing.upper.value_or(outgoing) &&
                                    incoming <= field->incoming.upper.value_or(incoming));
    }

    static void add_attribute(Gluing::Attribute attribute, const EdgeType* field, Gluing& gluing) {
        const auto compare = [&](Operator op, Expression other) {
            gluing.tests.push_back(Expression::of_operation(op, {attribute.value, std::move(other)}));
        };
        const auto earlier = std::ranges::find_if(gluing.attributes, [&](const Gluing::Attribute& other) {
            return other.node == attribute.node && other.label == attribute.label;
        });
        if (earlier != gluing.attributes.end() && (field == nullptr || field->outgoing.upper == 1U)) {
            compare(Operator::equal, earlier->value);
            return;
        }
        if (field != nullptr && field->range) {
            compare(Operator::greater_equal, Expression::of_constant(field->range->lower));
            compare(Operator::less_equal, Expression::of_constant(field->range->upper));
        }
        gluing.attributes.push_back(std::move(attribute));
    }

    TypeHierarchy types_;
    std::vector<Variable> variables_;  ///< The left rule's, and from `offset_` on the right one's.
    VariableId offset_;
    bool may_fold_ = false;
    FlatPattern pattern_;
    std::vector<Block> blocks_;
    std::size_t partitions_ = 0;
};

/// Looks for values that pass a gluing's tests, by backtracking.
class ValueSearch {
public:
    ValueSearch(const Settings& settings, const std::vector<Variable>& variables, const Rule& left, const Rule& right)
        : settings_(settings), variables_(variables) {
        std::set<Value> values{false, true, std::int64_t{0}, std::int64_t{1}, std::int64_t{2},
                               0.0,   1.0,  std::string(),   std::string("a")};
        const auto note = [&](const Expression& part) {
            const auto* number = std::get_if<std::int64_t>(&part.constant);
            if (part.kind == Expression::Kind::constant) {
                values.insert(part.constant);
            }
            if (number != nullptr && *number != INT64_MAX && *number != INT64_MIN) {
                values.insert({*number - 1, *number + 1});
            }
        };
        for (const Rule* rule : {&left, &right}) {
            for_each_level(rule->top, [&](const Level& level) {
                for_each_expression(level, [&](const Expression& whole) { for_each_subterm(whole, note); });
            });
        }
        candidates_.assign(values.begin(), values.end());
        std::ranges::stable_sort(candidates_, {}, [](const Value& value) {
            return std::holds_alternative<std::int64_t>(value) && std::get<std::int64_t>(value) < 0;
        });
    }

    /// The first try takes the least values, and later ones are random.
    std::optional<HostGraph> instantiate(const Gluing& gluing, bool is_first) {
        open_.clear();
        for (const Gluing::Attribute& attribute : gluing.attributes) {
            for_each_variable(attribute.value, [&](VariableId id) { open_.push_back(id); });
        }
        for (const Expression& test : gluing.tests) {
            for_each_variable(test, [&](VariableId id) { open_.push_back(id); });
        }
        values_.clear();
        tries_ = 0;
        if (!assign(gluing, 0, is_first)) {
            return {};
        }
        HostGraph graph = gluing.graph;
        for (const auto& [node, label, expression] : gluing.attributes) {
            if (const std::optional<Value> value = value_of(expression)) {
                graph.add_attribute(node, label, *value);
            }
        }
        return graph;
    }

private:
    /// Empty also where it depends on a variable without a value, or on the graph.
    [[nodiscard]] std::optional<Value> value_of(const Expression& expression) const {
        if (expression.kind != Expression::Kind::operation) {
            const auto known = values_.find(expression.variable);
            return expression.kind == Expression::Kind::constant ? std::optional(expression.constant)
                   : known != values_.end()                      ? std::optional(known->second)
                                                                 : std::nullopt;
        }
        std::vector<Value> operands;
        for (const Expression& operand : expression.operands) {
            const std::optional<Value> value = value_of(operand);
            if (!value || expression.op == Operator::call || expression.op == Operator::within) {
                return {};
            }
            operands.push_back(*value);
        }
        return expression.is_call() ? std::nullopt
                                    : evaluate(expression.op, operands, settings_.algebra, settings_.reals);
    }

    bool assign(const Gluing& gluing, std::size_t next, bool is_first) {
        const auto fails = [&](const Expression& test) { return value_of(test) == Value(false); };
        if (++tries_ > most_values_tried || std::ranges::any_of(gluing.tests, fails)) {
            return false;
        }
        while (next < open_.size() &&
               (values_.contains(open_[next]) || variables_[open_[next]].kind != Variable::Kind::value)) {
            ++next;
        }
        if (next == open_.size()) {
            return true;
        }
        const VariableId variable = open_[next];
        std::vector<Value> candidates = candidates_;
        if (!is_first) {
            std::ranges::shuffle(candidates, random_);
        }
        for (const Expression& test : gluing.tests) {
            for (std::size_t side = 0;
                 test.kind == Expression::Kind::operation && test.op == Operator::equal && side < 2; ++side) {
                const Expression& one = test.operands[side];
                const bool defines = one.kind == Expression::Kind::variable && one.variable == variable;
                if (const std::optional<Value> value = defines ? value_of(test.operands[1 - side]) : std::nullopt) {
                    candidates = {*value};
                }
            }
        }
        for (const Value& value : candidates) {
            values_[variable] = value;
            if (sort_of(value) == variables_[variable].sort && assign(gluing, next + 1, is_first)) {
                return true;
            }
        }
        values_.erase(variable);
        return false;
    }

    const Settings& settings_;
    const std::vector<Variable>& variables_;
    std::vector<Value> candidates_;
    std::vector<VariableId> open_;
    std::map<VariableId, Value> values_;
    std::size_t tries_ = 0;
    std::minstd_rand random_;  // NOLINT(cert-msc*): the answer is to be the same every time
};

}  // namespace

bool any_overlap(const Grammar& grammar, const Rule& left, const Rule& right,
                 const std::function<bool(const HostGraph&)>& visit) {
    const Gluer gluer(grammar, left, right);
    ValueSearch values(grammar.settings, gluer.variables(), left, right);
    for (const Gluing& gluing : gluer.gluings) {
        std::set<std::vector<decltype(HostEdge::target)>> seen;
        for (std::size_t round = 0; round < valuations_per_gluing; ++round) {
            const std::optional<HostGraph> graph = values.instantiate(gluing, round == 0);
            if (!graph) {
                break;
            }
            std::vector<decltype(HostEdge::target)> targets;
            std::ranges::transform(graph->edges, std::back_inserter(targets), &HostEdge::target);
            if (seen.insert(std::move(targets)).second && visit(*graph)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace graft::debug

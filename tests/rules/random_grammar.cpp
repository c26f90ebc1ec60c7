#include "random_grammar.hpp"

#include <random>

namespace graft::testing {
namespace {

const std::vector<std::string> node_types{"A", "int"};
const std::vector<std::string> edge_labels{"next", "has-part", "or"};
const std::vector<std::string> flag_labels{"busy", "type:`x`"};
const std::vector<std::string> attribute_labels{"one", "maybe", "_"};

class GrammarGenerator {
public:
    explicit GrammarGenerator(unsigned seed) : random_(seed), is_typed_(seed % 2 == 0) {}

    Grammar run() {
        Grammar grammar{.name = "random 1.x", .types = is_typed_ ? types() : TypeGraph{}, .start = start()};
        for (const char* name : {"a.b", "loop", "c"}) {
            rule_ = {.name = name, .injective = below(5) == 0, .forbids_dangling = below(5) == 0};
            rule_.top = level(Quantifier::exists, {}, 2, true);
            if (below(3) == 0) {
                rule_.parameters.push_back({pick(rule_.top.variables), Direction::out});
            }
            grammar.rules.push_back(rule_);
        }
        return grammar;
    }

private:
    struct Visible {
        std::vector<VariableId> nodes;
        std::vector<VariableId> numbers;
    };

    std::size_t below(std::size_t bound) { return random_() % bound; }

    template <typename Item>
    Item pick(const std::vector<Item>& items) {
        return items[below(items.size())];
    }

    Value number() { return static_cast<std::int64_t>(below(3)) - 1; }

    static TypeGraph types() {
        TypeGraph graph{
            {{"A"}, {"int", {"A"}}},
            {{"A", "one", Sort::integer, {1, 1}}, {"A", "maybe", Sort::integer, {0, 1}}, {"A", "_", Sort::integer}}};
        for (const std::string& label : edge_labels) {
            graph.edges.push_back({"A", label, std::string("A")});
        }
        for (const std::string& label : flag_labels) {
            graph.edges.push_back({"A", label, Flag{}});
        }
        return graph;
    }

    HostGraph start() {
        HostGraph graph;
        for (const char* name : {"", "if", "if"}) {
            const NodeIndex node = graph.add_node(pick(node_types), name);
            for (const std::string& label :
                 {attribute_labels[0], attribute_labels[1 + below(2)], attribute_labels[2]}) {
                graph.add_attribute(node, label, number());
            }
            graph.add_flag(node, pick(flag_labels));
        }
        for (int count = 0; count < 9; ++count) {
            graph.edges.push_back(
                {static_cast<NodeIndex>(below(3)), pick(edge_labels), static_cast<NodeIndex>(below(3))});
        }
        return graph;
    }

    VariableId variable(Variable::Kind kind, std::vector<VariableId>& visible) {
        const bool is_node = kind == Variable::Kind::node;
        rule_.variables.push_back({.name = pick<std::string>({"", "", "", "x", "not", "a b"}),
                                   .kind = kind,
                                   .type = is_node && (is_typed_ || below(2) == 0) ? pick(node_types) : ""});
        return visible.emplace_back(rule_.variables.size() - 1);
    }

    Expression arithmetic(const Visible& visible, int depth) {
        if (depth > 0 && below(2) == 0) {
            const auto op = pick<Operator>({Operator::add, Operator::subtract, Operator::multiply, Operator::minimum});
            return Expression::of_operation(op, {arithmetic(visible, depth - 1), arithmetic(visible, depth - 1)});
        }
        if (depth > 0 && below(8) == 0) {
            return Expression::of_operation(Operator::if_then_else,
                                            {test(visible, 0), arithmetic(visible, 0), arithmetic(visible, 0)});
        }
        return visible.numbers.empty() || below(3) == 0 ? Expression::of_constant(number())
                                                        : Expression::of_variable(pick(visible.numbers));
    }

    Expression test(const Visible& visible, int depth) {
        if (depth > 0 && below(4) == 0) {
            return Expression::of_operation(Operator::logical_not, {test(visible, depth - 1)});
        }
        if (depth > 0 && below(3) == 0) {
            const auto op = pick<Operator>({Operator::logical_and, Operator::logical_or});
            return Expression::of_operation(op, {test(visible, depth - 1), test(visible, depth - 1)});
        }
        const auto op = pick<Operator>({Operator::equal, Operator::not_equal, Operator::less_equal});
        return Expression::of_operation(op, {arithmetic(visible, depth), arithmetic(visible, depth)});
    }

    Path path(int depth) {
        using enum Path::Kind;
        const auto kind = depth == 0 ? label : pick<Path::Kind>({empty, label, sequence, choice, inverse, star, plus});
        Path result{.kind = kind, .label = {LabelKind::edge, {pick(edge_labels)}, below(4) == 0}};
        for (int count = kind == sequence || kind == choice ? 2 : static_cast<int>(kind > choice); count > 0; --count) {
            result.operands.push_back(path(depth - 1));
        }
        return result;
    }

    Edge edge(const Visible& visible) {
        const VariableId source = pick(visible.nodes);
        switch (below(3)) {
            case 0:
                return {source, LabelPattern::named(LabelKind::flag, pick(flag_labels))};
            case 1:
                return {source, LabelPattern::named(LabelKind::edge, pick(attribute_labels)), arithmetic(visible, 1)};
            default:
                return {source, LabelPattern::named(LabelKind::edge, pick(edge_labels)),
                        Expression::of_variable(pick(visible.nodes))};
        }
    }

    void add_pattern(Level& level, Visible& visible) {
        for (std::size_t count = below(2) + (visible.nodes.empty() ? 1 : 0); count > 0; --count) {
            level.variables.push_back(variable(Variable::Kind::node, visible.nodes));
        }
        for (std::size_t count = below(3); count > 0; --count) {
            level.variables.push_back(variable(Variable::Kind::value, visible.numbers));
            level.edges.push_back({pick(visible.nodes), LabelPattern::named(LabelKind::edge, pick(attribute_labels)),
                                   Expression::of_variable(level.variables.back())});
        }
        if (below(4) == 0) {
            const Expression definition = arithmetic(visible, 1);
            level.variables.push_back(variable(Variable::Kind::value, visible.numbers));
            level.tests.push_back(Expression::of_operation(
                Operator::equal, {Expression::of_variable(level.variables.back()), definition}));
        }
        for (std::size_t count = below(3); count > 0; --count) {
            level.edges.push_back(edge(visible));
        }
        if (below(4) == 0) {
            level.paths.push_back({pick(visible.nodes), path(2), pick(visible.nodes)});
        }
        if (below(2) == 0) {
            level.tests.push_back(test(visible, 2));
        }
    }

    void add_effects(Level& level, Visible visible) {
        if (below(6) == 0) {
            level.erased_nodes.push_back(pick(visible.nodes));
        }
        if (below(4) == 0) {
            level.created_nodes.push_back({variable(Variable::Kind::node, visible.nodes)});
        }
        for (Edge& matched : level.edges) {
            matched.erased = below(3) == 0;
            if (matched.erased && matched.label.names.front() == pick(attribute_labels)) {
                level.created_edges.push_back({matched.source, matched.label, arithmetic(visible, 1)});
            }
        }
        for (std::size_t count = below(3); count > 0; --count) {
            level.created_edges.push_back(edge(visible));
        }
    }

    Level level(Quantifier quantifier, Visible visible, int depth, bool may_change) {
        using enum Quantifier;
        Level result{.quantifier = quantifier};
        may_change = may_change && quantifier != none;
        if (quantifier == any_of) {
            result.children = {level(exists, visible, 0, may_change), level(exists, visible, 0, may_change)};
            return result;
        }
        add_pattern(result, visible);
        if (may_change) {
            add_effects(result, visible);
        }
        for (std::size_t count = depth == 0 ? 0 : below(2); count > 0; --count) {
            const auto inner = pick<Quantifier>({exists, optional, forall, forall_nonempty, none, any_of});
            result.children.push_back(level(inner, visible, depth - 1, may_change));
        }
        return result;
    }

    std::mt19937 random_;
    bool is_typed_;
    Rule rule_;
};

}  // namespace

Grammar random_grammar(unsigned seed) {
    return GrammarGenerator(seed).run();
}

}  // namespace graft::testing

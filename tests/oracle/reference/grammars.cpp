#include "grammars.hpp"

#include "graphs.hpp"
#include "rules.hpp"

namespace graft::oracle {
namespace {

HostGraph random_start(Random& random, const RuleStyle& style) {
    if (random.chance(40)) {
        return random_graph(random, random.between(2, 5), style.is_typed);
    }
    const bool is_static = style.has_static_part;
    HostGraph graph = random.pick(symmetric_graphs(is_static ? "S" : "A", is_static ? "s" : "a", 6));
    // What is added to every node keeps the symmetries.
    const std::size_t nodes = graph.nodes.size();
    const std::size_t addition = random.below(4);
    for (std::size_t index = 0; index < nodes; ++index) {
        const auto node = static_cast<NodeIndex>(index);
        if (addition == 0) {
            graph.add_flag(node, "f");
        } else if (addition == 1) {
            graph.add_attribute(node, "n", std::int64_t{0});
        } else if (addition == 2 && nodes <= 4) {
            graph.add_edge(graph.add_node("A"), "a", node);
        }
    }
    if (graph.nodes.size() <= 5 && random.chance(50)) {
        graph = with_twins(std::move(graph), random);
    }
    return permuted(random.chance(25) ? perturbed(graph, random) : graph, random);
}

class ControlGenerator {
public:
    ControlGenerator(Random& random, Grammar& grammar) : random_(random), grammar_(grammar) {}

    void add_procedure(Procedure::Kind kind) {
        Procedure procedure{.name = "p" + std::to_string(grammar_.procedures.size()), .kind = kind};
        procedure.body = {.children = {stepping(1), statement(1)}};
        procedure.priority = kind == Procedure::Kind::recipe && random_.chance(20) ? 1 : 0;
        grammar_.procedures.push_back(std::move(procedure));
    }

    /// A state is known by where in the program the step before it ended. This recipe ends with a rule, and so all its
    /// results are at one place; and its first rules differ, so no two runs are the same.
    void add_plain_recipe() {
        using enum Statement::Kind;
        const Statement first{choice, {{.kind = call, .callee = "r1"}, {.kind = call, .callee = "r2"}}};
        const Statement middle = random_.chance(60) ? statement(1) : Statement{};
        grammar_.procedures.push_back(
            {.name = "p",
             .kind = Procedure::Kind::recipe,
             .body = {.children = {random_.chance(30) ? first : rule_call(), middle, rule_call()}},
             .priority = random_.chance(20) ? 1 : 0});
    }

    /// The program's one variable is set at its start, and then passed to and from the rules' first nodes.
    void add_main() {
        Procedure main;
        if (random_.chance(50)) {
            for (Rule& rule : grammar_.rules) {
                if (rule.role == Role::step) {
                    rule.parameters = {{0, Direction::in_or_out}};
                    rule.anchors.clear();
                }
            }
            main.variables = {{.name = "x"}};
            main.body.children.push_back(rule_call());
            main.body.children.back().arguments = {{Argument::Kind::out, Expression::of_variable(0)}};
            has_variable_ = true;
        }
        const Statement body{.children = {stepping(2), statement(2)}};
        main.body.children.push_back(random_.chance(60) ? Statement{Statement::Kind::alap, {body}} : body);
        grammar_.main = std::move(main);
    }

private:
    Statement rule_call() {
        const Rule* rule = nullptr;
        while (rule == nullptr || rule->role != Role::step) {
            rule = &grammar_.rules[random_.below(grammar_.rules.size())];
        }
        Statement call{.kind = Statement::Kind::call, .callee = rule->name};
        if (has_variable_ && random_.chance(60)) {
            call.arguments = {{random_.pick({Argument::Kind::in, Argument::Kind::in, Argument::Kind::out}),
                               Expression::of_variable(0)}};
        }
        return call;
    }

    /// A statement that cannot end without a step.
    Statement stepping(std::size_t depth) {
        using enum Statement::Kind;
        if (depth == 0 || random_.chance(30)) {
            return grammar_.procedures.empty() || random_.chance(65)
                       ? rule_call()
                       : Statement{.kind = call, .callee = random_.pick(grammar_.procedures).name};
        }
        const Statement::Kind kind = random_.pick({sequence, choice, choice, try_else, if_else, until_do, group});
        if (kind == group) {
            Statement both{kind, {rule_call(), rule_call()}};
            both.children.resize(both.children[0].callee == both.children[1].callee ? 1 : 2);
            return both;
        }
        Statement result{kind, {stepping(depth - 1), kind == sequence ? statement(depth - 1) : stepping(depth - 1)}};
        if (kind == if_else) {
            result.children.insert(result.children.begin() + 1, statement(depth - 1));
        }
        return result;
    }

    Statement statement(std::size_t depth) {
        using enum Statement::Kind;
        const Statement::Kind kind = random_.pick({call, call, sequence, try_else, try_else, while_do, alap, star});
        if (kind == call || kind == sequence) {
            return kind == call ? stepping(depth) : Statement{};
        }
        Statement result{kind, {stepping(depth == 0 ? 0 : depth - 1)}};
        if (kind == try_else || kind == while_do) {
            result.children.push_back(depth == 0 ? Statement{} : statement(depth - 1));
        }
        return result;
    }

    Random& random_;
    Grammar& grammar_;
    bool has_variable_ = false;
};

Grammar grammar_of_rules(Random& random, std::size_t most_richness, bool has_recipes) {
    const RuleStyle style{random.chance(50), random.chance(50), random.chance(50), !has_recipes,
                          random.between(0, most_richness)};
    Grammar grammar{.name = "random"};
    grammar.settings.algebra = Algebra::int32;
    grammar.settings.arithmetic_policy = Policy::ignore;
    grammar.settings.strict = style.is_strict;  // The oracle does not look for divergence.
    grammar.types = style.is_typed ? vocabulary() : TypeGraph{};
    grammar.start = random_start(random, style);
    const auto add_rule = [&](Role role) -> Rule& {
        Rule& rule = grammar.rules.emplace_back(random_rule(random, style, role));
        rule.name = "r" + std::to_string(grammar.rules.size());
        return rule;
    };
    for (std::size_t count = random.between(2, 4); count > 0; --count) {
        add_rule(Role::step).priority = random.chance(10) ? 1 : 0;
    }
    if (random.chance(20)) {
        add_rule(Role::condition);
    }
    if (random.chance(30)) {
        Rule& error = add_rule(Role::error);
        error.policy = random.pick({Policy::stop, Policy::report, Policy::report});
        error.only_when_stuck = random.chance(25);
    }
    return grammar;
}

}  // namespace

Grammar random_grammar(std::uint64_t seed) {
    Random random(seed);
    const bool has_recipe = random.chance(20);
    Grammar grammar = grammar_of_rules(random, 2, has_recipe);
    if (has_recipe) {
        ControlGenerator(random, grammar).add_plain_recipe();
    }
    return grammar;
}

Grammar random_controlled_grammar(std::uint64_t seed) {
    Random random(~seed);
    Grammar grammar = grammar_of_rules(random, 1, true);
    ControlGenerator control(random, grammar);
    for (std::size_t count = random.between(0, 2); count > 0; --count) {
        control.add_procedure(random.pick({Procedure::Kind::recipe, Procedure::Kind::function}));
    }
    control.add_main();
    return grammar;
}

}  // namespace graft::oracle

#include "cli/groove/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "cli/options/values.hpp"
#include "engine/persist/migration.hpp"

namespace graft::cli {
namespace {

constexpr std::uint64_t most_hunted_results = 10'000;

/// `keyword` or `keyword:argument`
struct Phrase {
    explicit Phrase(const std::string& text) : keyword(text.substr(0, text.find(':'))) {
        if (keyword.size() < text.size()) {
            argument = text.substr(keyword.size() + 1);
        }
    }

    std::string keyword;
    std::string argument;
};

/// `bfs` or `dfs`, with GROOVE's bound, which lets depth-first search go one step further.
Strategy bounded_search(const std::string& order, const std::string& bound) {
    const bool depth_first = order == "dfs";
    Strategy strategy{depth_first ? Strategy::Kind::depth_first : Strategy::Kind::breadth_first};
    const std::uint64_t depth = bound.empty() ? 0 : parse_count(order, bound, 0, UINT32_MAX);
    if (depth != 0) {
        strategy.max_depth = depth_first ? depth + 1 : depth;
    }
    return strategy;
}

Strategy up_to_rule(const std::string& argument, const Grammar& grammar) {
    const std::size_t arrow = std::min(argument.find("->"), argument.find("=>"));
    const std::string order = argument.substr(0, 3);
    if (arrow == std::string::npos || (order != "bfs" && order != "dfs")) {
        refuse_usage(fmt::format("uptorule takes bfs or dfs, then -> or =>, then a rule, not '{}'", argument));
    }
    const std::size_t bound = argument[3] == ':' ? 4 : 3;
    Strategy strategy = bounded_search(order, argument.substr(bound, arrow - bound));
    strategy.stops_after = argument[arrow] == '=';
    strategy.stop = parse_formula(argument.substr(arrow + 2), grammar);
    return strategy;
}

Strategy edge_bounds(const std::string& argument, const Grammar& grammar) {
    std::vector<std::string> labels;
    std::ranges::transform(name_order(grammar), std::back_inserter(labels), &NameOrder::value_type::second);
    Strategy strategy;
    for (const std::string& bound : split(argument, ',')) {
        const std::vector<std::string> sides = split(bound, '>');
        if (sides.size() != 2 || sides[0].empty()) {
            refuse_usage(fmt::format("cebound takes LABEL>N, not '{}'", bound));
        }
        if (std::ranges::count(labels, sides[0]) == 0) {
            refuse_usage(
                fmt::format("cebound: the grammar has no label '{}'{}", sides[0], did_you_mean(sides[0], labels)));
        }
        strategy.most_edges[sides[0]] = parse_count("cebound", sides[1]);
    }
    return strategy;
}

[[noreturn]] void refuse_phrase(std::string_view what, const std::string& text, bool is_grooves) {
    refuse_usage(is_grooves
                     ? fmt::format("the {} '{}' is not available in this version of graft", what, Phrase(text).keyword)
                     : fmt::format("'{}' is not a known {}; see graft generator --help", text, what));
}

Strategy parse_strategy(const std::string& text, const Grammar& grammar) {
    const auto [keyword, argument] = Phrase(text);
    if (keyword == "bfs" || keyword == "dfs") {
        return bounded_search(keyword, argument);
    }
    // GROOVE's rete strategies differ from the plain ones only in how they find matches.
    if (text == "rete") {
        return {Strategy::Kind::depth_first};
    }
    if (text == "linear" || text == "retelinear") {
        return {Strategy::Kind::linear};
    }
    if (text == "random" || text == "reterandom") {
        return {Strategy::Kind::random};
    }
    if (text == "hunt") {
        return {Strategy::Kind::hunt};
    }
    if (text == "state") {
        return {.max_depth = 1};
    }
    if (keyword == "ltl") {
        return {.kind = Strategy::Kind::ltl, .formula = argument};
    }
    if (keyword == "uptorule") {
        return up_to_rule(argument, grammar);
    }
    if (keyword == "crule") {
        return {.stop = parse_formula(argument, grammar)};
    }
    if (keyword == "cnbound") {
        return {.most_nodes = parse_count(keyword, argument)};
    }
    if (keyword == "cebound") {
        return edge_bounds(argument, grammar);
    }
    refuse_phrase("strategy", text, keyword.starts_with("ltl") || keyword == "minimax" || keyword == "remote");
}

Acceptor parse_acceptor(const std::string& text, const Grammar& grammar) {
    const auto [keyword, argument] = Phrase(text);
    if (text == "final") {
        return {Acceptor::Kind::final};
    }
    if (text == "any") {
        return {Acceptor::Kind::any};
    }
    if (text == "none") {
        return {Acceptor::Kind::none};
    }
    if (text == "cycle") {
        return {Acceptor::Kind::cycle};
    }
    if (keyword == "inv" || keyword == "formula") {
        return {Acceptor::Kind::formula, parse_formula(argument, grammar)};
    }
    if (keyword == "ruleapp") {
        require_rule(argument, grammar);
        return {.kind = Acceptor::Kind::action, .action = argument};
    }
    refuse_phrase("acceptor", text, false);
}

void add_rules(const temporal::Formula& formula, std::set<std::string>& rules) {
    if (!formula.atom.empty()) {
        rules.insert(formula.atom);
    }
    for (const temporal::Formula& operand : formula.operands) {
        add_rules(operand, rules);
    }
}

}  // namespace

std::vector<std::string> GeneratorPlan::watched_rules() const {
    std::set<std::string> rules;
    add_rules(acceptor.formula, rules);
    add_rules(strategy.stop.value_or(temporal::Formula{}), rules);
    return {rules.begin(), rules.end()};
}

GeneratorPlan make_plan(const GeneratorOptions& flags, const std::string& grammar_default, const Grammar& grammar) {
    std::string strategy = "bfs";
    std::string acceptor = "final";
    std::string count = "0";
    std::istringstream(grammar_default) >> strategy >> acceptor >> count;
    strategy = flags.strategy.value_or(strategy);
    acceptor = flags.acceptor.value_or(acceptor);

    GeneratorPlan plan{parse_strategy(strategy, grammar), parse_acceptor(acceptor, grammar), flags.result_count};
    if (plan.result_count == 0) {
        plan.result_count = parse_count("the result count of explorationStrategy", count);
    }
    const bool is_ltl = plan.strategy.kind == Strategy::Kind::ltl;
    if (is_ltl != (plan.acceptor.kind == Acceptor::Kind::cycle) && (!is_ltl || flags.acceptor)) {
        refuse_usage("the strategy ltl and the acceptor cycle go only with each other");
    }
    if (is_ltl && flags.traces) {
        refuse_usage("-traces does not go with the strategy ltl; -f saves the states of a counterexample");
    }
    if (plan.strategy.kind == Strategy::Kind::hunt) {
        if (plan.acceptor.formula.atom.empty() || !flags.state_space_pattern.empty() ||
            plan.result_count > most_hunted_results) {
            refuse_usage(
                fmt::format("the strategy hunt needs -a inv:RULE, takes -r up to {}, and has no state space for -o",
                            most_hunted_results));
        }
        plan.result_count = std::max<std::uint64_t>(plan.result_count, 1);
    }
    plan.strategy.description = strategy;
    plan.acceptor.description = is_ltl ? "cycle" : acceptor;
    return plan;
}

}  // namespace graft::cli

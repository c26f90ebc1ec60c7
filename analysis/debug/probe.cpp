#include "analysis/debug/probe.hpp"

#include <utility>

#include "analysis/debug/clauses.hpp"
#include "engine/simulator.hpp"
#include "rules/model/traversal.hpp"

namespace graft::debug {
namespace {

/// A variable is tied to its node by an attribute of this name, which no text can spell.
std::string tie_label(VariableId id) {
    return std::string(1, '\0') + std::to_string(id);
}

/// Keeps the pattern's wildcards from matching the ties.
void hide_ties(Level& pattern, const std::vector<std::string>& ties) {
    const auto hide = [&](auto& labelled) {
        if (LabelPattern& label = labelled.label; label.negated && label.kind == LabelKind::edge) {
            label.names.insert(label.names.end(), ties.begin(), ties.end());
        }
    };
    for_each_level(pattern, [&](Level& level) {
        std::ranges::for_each(level.edges, hide);
        std::ranges::for_each(level.paths, [&](PathEdge& path) { for_each_subterm(path.path, hide); });
    });
}

}  // namespace

Optimisations no_optimisations() {
    Optimisations none;
    for (const OptimisationSwitch& optimisation : optimisation_switches) {
        none.*optimisation.enabled = false;
    }
    return none;
}

std::string to_string(const Image& image) {
    const auto* node = std::get_if<NodeName>(&image);
    return node == nullptr ? to_literal(std::get<Value>(image)) : (node->name.empty() ? "_" : node->name);
}

Probe::Probe(const Grammar& grammar, HostGraph graph, const Limits& limits)
    : graph_(std::move(graph)),
      blank_{.settings = {.algebra = grammar.settings.algebra,
                          .reals = grammar.settings.reals,
                          .arithmetic_policy = Policy::ignore,
                          .type_policy = Policy::ignore},
             .types = {.nodes = grammar.types.nodes},
             .start = graph_,
             .functions = grammar.functions,
             .is_checked = true},
      limits_(limits) {
    for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
        nodes_[graph_.nodes[index].name] = static_cast<NodeIndex>(index);
        blank_.start.nodes[index].name = std::to_string(index);
    }
}

std::optional<NodeIndex> Probe::node_named(const std::string& name) const {
    const auto found = nodes_.find(name);
    return found == nodes_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Match> Probe::find(const Rule& rule, Level pattern, const Match& fixed, bool injective) const {
    Grammar grammar = blank_;
    std::vector<std::string> ties;
    for (const auto& entry : fixed) {
        ties.push_back(tie_label(entry.first));
    }
    hide_ties(pattern, ties);
    const Expression tied = Expression::of_constant(true);
    const Variables mentioned = free_variables(pattern);
    for (const auto& [id, image] : fixed) {
        const auto* node = std::get_if<NodeName>(&image);
        if (node != nullptr && mentioned.contains(id)) {
            const std::optional<NodeIndex> index = node_named(node->name);
            if (!index) {
                return {};
            }
            grammar.start.add_attribute(*index, tie_label(id), tied.constant);
            pattern.edges.push_back({id, LabelPattern::named(LabelKind::edge, tie_label(id)), tied});
        } else if (node == nullptr && rule.variables[id].kind == Variable::Kind::value) {
            pattern.tests.push_back(Expression::of_operation(
                Operator::equal, {Expression::of_variable(id), Expression::of_constant(std::get<Value>(image))}));
        }
    }
    const Variables variables = free_variables(pattern);
    pattern.variables.assign(variables.begin(), variables.end());
    pattern.quantifier = Quantifier::exists;

    Rule& asked = grammar.rules.emplace_back(Rule{"probe", Role::error, rule.variables});
    for (std::size_t id = 0; id < asked.variables.size(); ++id) {
        asked.variables[id].name = std::to_string(id);
    }
    asked.injective = injective;
    asked.forbids_dangling = !pattern.erased_nodes.empty();
    asked.top = std::move(pattern);

    const std::vector<Application> matches =
        Simulator(Machine(std::move(grammar), no_optimisations()), limits_).errors();
    if (matches.empty()) {
        return {};
    }
    Match match;
    for (const auto& [variable, image] : matches.front().bindings) {
        const auto* node = std::get_if<NodeName>(&image);
        match[std::stoul(variable)] = node != nullptr ? NodeName{graph_.nodes[std::stoul(node->name)].name} : image;
    }
    return match;
}

}  // namespace graft::debug

#include "analysis/debug/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rules/print/layout.hpp"

namespace graft::debug {
namespace {

constexpr std::size_t most_edges_shown = 5;

std::string some_of(print::Items items) {
    if (const std::size_t count = items.size(); count > most_edges_shown) {
        items.resize(most_edges_shown);
        items.push_back(fmt::format("and {} more", count - most_edges_shown));
    }
    return print::joined(items, ", ");
}

print::VariableText images_of(const Rule& rule, const Match& match) {
    return [&](VariableId id, bool /*is_certain*/) {
        const auto found = match.find(id);
        if (found == match.end()) {
            return rule.variables[id].name.empty() ? "_" : rule.variables[id].name;
        }
        const bool is_label = rule.variables[id].kind == Variable::Kind::label;
        return is_label ? to_text(std::get<Value>(found->second)) : to_string(found->second);
    };
}

std::string with_type(const HostNode& node) {
    return node.type.empty() ? node.name : node.name + ": " + node.type;
}

/// The ends other than `known` get their types.
std::string edge_text(const HostGraph& graph, const HostEdge& edge, NodeIndex known) {
    const auto end = [&](NodeIndex node) {
        return node == known ? graph.node(node).name : with_type(graph.node(node));
    };
    if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
        return fmt::format("{} -{}-> {}", end(edge.source), edge.label, end(*target));
    }
    const auto* value = std::get_if<Value>(&edge.target);
    return fmt::format("{}.{}{}", end(edge.source), edge.label, value != nullptr ? " == " + to_literal(*value) : "");
}

bool enters(const HostEdge& edge, NodeIndex node) {
    const auto* target = std::get_if<NodeIndex>(&edge.target);
    return target != nullptr && *target == node;
}

/// With its label and its value spelt out.
Edge as_matched(Edge edge, const Match& match) {
    if (edge.label.variable) {
        edge.label = LabelPattern::named(edge.label.kind, to_text(std::get<Value>(match.at(*edge.label.variable))));
    }
    if (edge.target && edge.target->kind == Expression::Kind::variable) {
        if (const auto* value = std::get_if<Value>(&match.at(edge.target->variable))) {
            edge.target = Expression::of_constant(*value);
        }
    }
    return edge;
}

class FailureDescriber {
public:
    FailureDescriber(const Rule& rule, const Match& match, const Probe& probe)
        : rule_(rule), match_(match), probe_(probe), graph_(probe.graph()) {}

    [[nodiscard]] std::string against_node(VariableId id) const {
        if (const std::optional<NodeIndex> node = node_of(id)) {
            return type_of(*node);
        }
        if (match_.contains(id)) {
            return "The node that is passed in has been deleted.";
        }
        return rule_.injective ? "The graph has no further such node." : "The graph has no such node.";
    }

    [[nodiscard]] std::string against_edge(const Edge& edge, const Variables& needs) const {
        const bool forwards = needs.contains(edge.source);
        const NodeIndex near = node_of(forwards ? edge.source : edge.target->variable).value();
        if (edge.label.kind == LabelKind::type) {
            return type_of(near);
        }
        print::Items others;
        for (const HostEdge& found : graph_.edges) {
            if ((forwards ? found.source == near : enters(found, near)) &&
                std::holds_alternative<Flag>(found.target) == !edge.target &&
                (!edge.label.is_plain() || found.label == edge.label.names.front())) {
                others.push_back(edge_text(graph_, found, near));
            }
        }
        if (!others.empty()) {
            return fmt::format("The graph has only {}.", some_of(std::move(others)));
        }
        const std::string& name = graph_.node(near).name;
        const std::string label = edge.label.is_plain() ? " '" + edge.label.names.front() + "'" : "";
        if (!forwards) {
            return fmt::format("No edge{} leads to {}.", label, name);
        }
        const bool is_edge = edge.target && edge.target->kind == Expression::Kind::variable &&
                             rule_.variables[edge.target->variable].kind == Variable::Kind::node;
        return fmt::format("{} has no {}{}.", name, is_edge ? "edge" : (edge.target ? "attribute" : "flag"), label);
    }

    [[nodiscard]] std::string against_injectivity() const {
        std::set<NodeIndex> taken;
        for (const auto& entry : match_) {
            if (const std::optional<NodeIndex> node = node_of(entry.first); node && !taken.insert(*node).second) {
                return fmt::format("Two variables stand for {}.", graph_.node(*node).name);
            }
        }
        return "";
    }

    [[nodiscard]] std::string against_deletion() const {
        print::Items dangling;
        for (const HostEdge& edge : graph_.edges) {
            for (const VariableId id : rule_.top.erased_nodes) {
                const NodeIndex node = node_of(id).value();
                if ((edge.source == node || enters(edge, node)) && !std::holds_alternative<Value>(edge.target) &&
                    std::ranges::none_of(rule_.top.edges, [&](const Edge& own) { return covers(own, edge); })) {
                    dangling.push_back(edge_text(graph_, edge, node));
                    break;
                }
            }
        }
        return dangling.empty() ? "An edge would dangle."
                                : fmt::format("The rule does not match {}.", some_of(dangling));
    }

private:
    [[nodiscard]] std::optional<NodeIndex> node_of(VariableId id) const {
        const auto found = match_.find(id);
        const auto* node = found != match_.end() ? std::get_if<NodeName>(&found->second) : nullptr;
        return node != nullptr ? probe_.node_named(node->name) : std::nullopt;
    }

    [[nodiscard]] std::string type_of(NodeIndex index) const {
        const HostNode& node = graph_.node(index);
        return node.name + (node.type.empty() ? " has no type." : " has the type " + node.type + ".");
    }

    /// A wildcard is taken to cover all that it could.
    [[nodiscard]] bool covers(const Edge& own, const HostEdge& edge) const {
        if (own.label.kind == LabelKind::type || node_of(own.source) != edge.source ||
            (std::ranges::count(own.label.names, edge.label) > 0) == own.label.negated) {
            return false;
        }
        if (!own.target) {
            return std::holds_alternative<Flag>(edge.target);
        }
        const bool is_variable = own.target->kind == Expression::Kind::variable;
        const std::optional<NodeIndex> target = is_variable ? node_of(own.target->variable) : std::nullopt;
        return target && enters(edge, *target);
    }

    const Rule& rule_;
    const Match& match_;
    const Probe& probe_;
    const HostGraph& graph_;
};

}  // namespace

std::string evidence_against(const Clause& clause, const Rule& rule, const Match& match, const Probe& probe) {
    const FailureDescriber describer(rule, match, probe);
    switch (clause.kind) {
        case Clause::Kind::node:
            return describer.against_node(clause.part.variables.front());
        case Clause::Kind::edge:
            return describer.against_edge(clause.part.edges.front(), clause.needs);
        case Clause::Kind::distinct:
            return describer.against_injectivity();
        case Clause::Kind::dangling:
            return describer.against_deletion();
        case Clause::Kind::path:
            return fmt::format("The graph has no path {}.", RuleReader::text(clause, images_of(rule, match)));
        default:
            return fmt::format("It is not so that {}.", RuleReader::text(clause, images_of(rule, match)));
    }
}

std::string evidence_for(const std::vector<Clause>& clauses, const Rule& rule, const Match& match) {
    const print::VariableText image = images_of(rule, match);
    print::Items nodes;
    print::Items edges;
    print::Items tests;
    for (const Clause& clause : clauses) {
        if (clause.kind == Clause::Kind::node) {
            nodes.push_back(image(clause.part.variables.front(), true));
        } else if (clause.kind == Clause::Kind::test) {
            tests.push_back(RuleReader::text(clause, image));
        } else if (clause.kind == Clause::Kind::edge) {
            edges.push_back(
                RuleReader::text({clause.kind, {.edges = {as_matched(clause.part.edges.front(), match)}}}, image));
        } else if (clause.part.children.empty()) {
            edges.push_back(RuleReader::text(clause, image));
        }
    }
    const std::string facts = print::joined(edges.empty() ? nodes : edges, ", ");
    const std::string truths = print::joined(tests, " and ");
    if (facts.empty()) {
        return truths.empty() ? "What it forbids holds." : fmt::format("It is so that {}.", truths);
    }
    return fmt::format("The graph has {}{}{}.", facts, truths.empty() ? "" : ", and ", truths);
}

}  // namespace graft::debug

#include <algorithm>
#include <set>

#include "base/source.hpp"
#include "rules/check.hpp"
#include "rules/check/checks.hpp"
#include "rules/operators.hpp"

namespace graft {
namespace {

class GraphChecker {
public:
    GraphChecker(const HostGraph& graph, const TypeHierarchy& hierarchy) : graph_(graph), hierarchy_(hierarchy) {}

    /// Each kind of fault once, for a large graph has the same one many times.
    checks::Errors run(const Place& place) && {
        for (const HostNode& node : graph_.nodes) {
            check(node);
        }
        for (const HostEdge& edge : graph_.edges) {
            if (hierarchy_.find(graph_.node(edge.source).type) != nullptr && !is_allowed(edge)) {
                complain(edge);
            }
        }
        checks::Errors errors;
        for (const std::string& message : messages_) {
            errors.push_back(diagnostic_at(place, "in the start graph, " + message));
        }
        return errors;
    }

private:
    void check(const HostNode& node) {
        const NodeType* type = hierarchy_.find(node.type);
        if ((type != nullptr && !type->is_abstract) || !faults_.insert(node.type).second) {
            return;
        }
        const std::string subject = node.name.empty() ? "a node" : "the node '" + node.name + "'";
        if (node.type.empty()) {
            messages_.push_back(subject + " has no type");
        } else {
            messages_.push_back(subject + " has the " + (type != nullptr ? "abstract" : "unknown") + " type '" +
                                node.type + "'" +
                                (type != nullptr ? "" : did_you_mean(node.type, hierarchy_.type_names())));
        }
    }

    [[nodiscard]] bool is_allowed(const HostEdge& edge) const {
        return std::ranges::any_of(hierarchy_.fields(graph_.node(edge.source).type, edge.label),
                                   [&](const EdgeType* field) {
                                       if (field->is_abstract || field->target.index() != edge.target.index()) {
                                           return false;
                                       }
                                       if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
                                           const std::string& type = graph_.node(*node).type;
                                           return hierarchy_.find(type) == nullptr ||
                                                  hierarchy_.is_subtype(type, std::get<std::string>(field->target));
                                       }
                                       const auto* value = std::get_if<Value>(&edge.target);
                                       return value == nullptr || sort_of(*value) == std::get<Sort>(field->target);
                                   });
    }

    void complain(const HostEdge& edge) {
        const std::string& type = graph_.node(edge.source).type;
        std::string what = "flag '" + edge.label + "'";
        if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
            what = "edge '" + edge.label + "' to '" + graph_.node(*node).type + "'";
        } else if (const auto* value = std::get_if<Value>(&edge.target)) {
            what = std::string(name_of(sort_of(*value))) + " attribute '" + edge.label + "'";
        }
        const std::string message = "a node of type '" + type + "' cannot have the " + what;
        if (faults_.insert(message).second) {
            const bool is_misspelt = hierarchy_.fields(type, edge.label).empty();
            messages_.push_back(message + (is_misspelt ? did_you_mean(edge.label, hierarchy_.field_names(type)) : ""));
        }
    }

    const HostGraph& graph_;
    const TypeHierarchy& hierarchy_;
    std::set<std::string> faults_;
    std::vector<std::string> messages_;
};

}  // namespace

std::vector<Diagnostic> check_grammar(const Grammar& grammar) {
    const TypeHierarchy hierarchy(grammar.types);
    checks::Errors errors;
    checks::check_types(grammar.types, hierarchy, errors);
    std::vector<std::vector<bool>> needs_input;
    needs_input.reserve(grammar.rules.size());
    for (const Rule& rule : grammar.rules) {
        needs_input.push_back(checks::check_rule(rule, hierarchy, errors));
    }
    for (const Rule& function : grammar.functions) {
        checks::check_rule(function, hierarchy, errors);
    }
    if (errors.empty()) {
        checks::check_functions(grammar, errors);
    }
    checks::check_control(grammar, needs_input, errors);
    checks::check_progress(grammar, errors);
    std::ranges::move(check_graph(grammar.start, grammar.types), std::back_inserter(errors));
    return errors;
}

std::vector<Diagnostic> check_graph(const HostGraph& graph, const TypeGraph& types, const Place& place) {
    const auto is_loose = [&](const HostEdge& edge) {
        const auto* target = std::get_if<NodeIndex>(&edge.target);
        return static_cast<std::size_t>(std::max(edge.source, target != nullptr ? *target : edge.source)) >=
               graph.nodes.size();
    };
    if (std::ranges::any_of(graph.edges, is_loose)) {
        return {diagnostic_at(place, "in the start graph, an end of an edge is no node of the graph")};
    }
    const TypeHierarchy hierarchy(types);
    return hierarchy.is_typed() ? GraphChecker(graph, hierarchy).run(place) : checks::Errors{};
}

}  // namespace graft

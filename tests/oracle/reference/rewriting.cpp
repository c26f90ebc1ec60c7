#include "rewriting.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace graft::oracle {
namespace {

using Triple = std::tuple<NodeIndex, std::string, decltype(HostEdge::target)>;

class Rewriter {
public:
    Rewriter(const Grammar& grammar, const Rule& rule, const HostGraph& graph)
        : grammar_(grammar), rule_(rule), graph_(graph) {}

    /// Notes the effects of the proof and its parts. Returns its match with the nodes created for it.
    Valuation collect(const Proof& proof, const Valuation& outer) {
        Valuation match = proof.valuation;
        for (std::size_t variable = 0; variable < outer.size(); ++variable) {
            match[variable] = outer[variable] == Item() ? match[variable] : outer[variable];
        }
        const auto node = [&](VariableId variable) { return std::get<NodeIndex>(match[variable]); };
        const Level& level = *proof.level;
        for (const auto& [variable, type] : level.created_nodes) {
            match[variable] = graph_.add_node(type ? label_in(match[*type]) : rule_.variables[variable].type);
        }
        for (const Edge& edge : level.edges) {
            if (edge.erased) {
                erased_edges_.insert(triple(edge, match));
            }
        }
        for (const Edge& edge : level.created_edges) {
            created_edges_.insert(triple(edge, match));
        }
        for (const VariableId variable : level.erased_nodes) {
            erased_nodes_.push_back(node(variable));
        }
        for (const Merger& merger : level.mergers) {
            mergers_.emplace_back(node(merger.from), node(merger.into));
        }
        for (const Proof& part : proof.parts) {
            collect(part, match);
        }
        return match;
    }

    [[nodiscard]] Rewriting result() const {
        Rewriting result = surviving_nodes();
        std::set<Triple> edges = created_edges_;
        for (const auto& [source, label, target] : graph_.edges) {
            if (!erased_edges_.contains({source, label, target})) {
                edges.emplace(source, label, target);
            }
        }
        std::set<Triple> added;
        for (auto [source, label, target] : edges) {
            auto* target_node = std::get_if<NodeIndex>(&target);
            if (result.image_of(source) == Item() ||
                (target_node != nullptr && result.image_of(*target_node) == Item())) {
                continue;
            }
            source = std::get<NodeIndex>(result.image_of(source));
            if (target_node != nullptr) {
                *target_node = std::get<NodeIndex>(result.image_of(*target_node));
            }
            if (added.emplace(source, label, target).second) {
                result.graph.edges.push_back({source, label, target});
            }
        }
        return result;
    }

private:
    static std::string label_in(const Item& item) { return std::get<std::string>(std::get<Value>(item)); }

    [[nodiscard]] Triple triple(const Edge& edge, const Valuation& match) const {
        Triple result{std::get<NodeIndex>(match[edge.source]),
                      edge.label.variable ? label_in(match[*edge.label.variable]) : edge.label.names.at(0), Flag{}};
        if (edge.target) {
            const Item target = value_of(*edge.target, match, grammar_.settings.algebra).value();
            if (const auto* node = std::get_if<NodeIndex>(&target)) {
                std::get<2>(result) = *node;
            } else {
                std::get<2>(result) = std::get<Value>(target);
            }
        }
        return result;
    }

    [[nodiscard]] Rewriting surviving_nodes() const {
        // Merged nodes share a class, which is the number of the first of them.
        std::vector<std::size_t> classes(graph_.nodes.size());
        std::iota(classes.begin(), classes.end(), 0);
        const auto class_of = [&](NodeIndex node) { return classes[static_cast<std::size_t>(node)]; };
        for (const auto& [from, into] : mergers_) {
            const std::pair<std::size_t, std::size_t> pair = std::minmax({class_of(from), class_of(into)});
            std::ranges::replace(classes, pair.second, pair.first);
        }
        Rewriting result;
        for (std::size_t node = 0; node < classes.size(); ++node) {
            const std::string& type = graph_.nodes[node].type;
            if (std::ranges::count(erased_nodes_, classes[node], class_of) > 0) {
                result.images.emplace_back();
            } else if (classes[node] == node) {
                result.images.emplace_back(result.graph.add_node(type));
            } else {
                const auto image = std::get<NodeIndex>(result.images[classes[node]]);
                std::string& merged = result.graph.nodes[static_cast<std::size_t>(image)].type;
                merged = is_subtype(grammar_.types, type, merged) ? type : merged;
                result.images.emplace_back(image);
            }
        }
        return result;
    }

    const Grammar& grammar_;
    const Rule& rule_;
    HostGraph graph_;  ///< As it was matched, with the created nodes added.
    std::set<Triple> erased_edges_;
    std::set<Triple> created_edges_;
    std::vector<NodeIndex> erased_nodes_;
    std::vector<std::pair<NodeIndex, NodeIndex>> mergers_;
};

}  // namespace

Rewriting rewrite(const Grammar& grammar, const Rule& rule, const HostGraph& graph, const Proof& proof) {
    Rewriter rewriter(grammar, rule, graph);
    Valuation match = rewriter.collect(proof, {});
    Rewriting result = rewriter.result();
    result.valuation = std::move(match);
    return result;
}

}  // namespace graft::oracle

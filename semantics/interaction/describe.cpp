#include "semantics/interaction/describe.hpp"

#include <fmt/format.h>

#include <map>

#include "engine/simulator.hpp"
#include "semantics/interaction/sets.hpp"
#include "semantics/interaction/start_graph.hpp"

namespace graft::interaction {
namespace {

constexpr std::size_t most_components_described = 100;

/// The edges between nodes, by source and label.
class Links {
public:
    explicit Links(const HostGraph& graph) : edges_(graph.nodes.size()) {
        for (const HostEdge& edge : graph.edges) {
            edges_[static_cast<std::size_t>(edge.source)].push_back(&edge);
        }
    }

    [[nodiscard]] std::vector<NodeIndex> targets(NodeIndex source, std::string_view label) const {
        std::vector<NodeIndex> nodes;
        for (const HostEdge* edge : edges_[static_cast<std::size_t>(source)]) {
            if (const auto* target = std::get_if<NodeIndex>(&edge->target); target != nullptr && edge->label == label) {
                nodes.push_back(*target);
            }
        }
        return nodes;
    }

private:
    std::vector<std::vector<const HostEdge*>> edges_;
};

/// The node's `name` attribute, or else the end of what it is called.
class OwnNames {
public:
    explicit OwnNames(const HostGraph& graph) {
        for (const HostNode& node : graph.nodes) {
            names_.push_back(node.name.substr(node.name.find_last_of("@.") + 1));
        }
        for (const HostEdge& edge : graph.edges) {
            if (const auto* value = std::get_if<Value>(&edge.target); value != nullptr && edge.label == "name") {
                names_[static_cast<std::size_t>(edge.source)] = to_text(*value);
            }
        }
    }

    const std::string& operator[](NodeIndex node) const { return names_[static_cast<std::size_t>(node)]; }

private:
    std::vector<std::string> names_;
};

/// `machine starts in brittle`, for each component that has a choice.
std::vector<TraceLine> starting_lines(const Grammar& grammar, const Trace& trace) {
    std::vector<TraceLine> lines;
    if (grammar.initial_recipe) {
        const Machine machine(grammar);
        Simulator simulator(machine);
        simulator.restart(trace.initial);
        for (const Whereabouts& where : whereabouts(simulator.graph())) {
            if (where.has_choice_of_start) {
                lines.push_back({.what = fmt::format("{} starts in {}", where.component, where.state)});
            }
        }
    }
    return lines;
}

}  // namespace

std::vector<Whereabouts> whereabouts(const HostGraph& graph) {
    const Links links(graph);
    const OwnNames names(graph);
    std::vector<Whereabouts> all;
    for (const HostEdge& edge : graph.edges) {
        if (!is_mark(edge)) {
            continue;
        }
        const auto* pointed_at = std::get_if<NodeIndex>(&edge.target);
        const NodeIndex state = pointed_at != nullptr ? *pointed_at : edge.source;
        for (const NodeIndex component : links.targets(state, "of")) {
            Whereabouts where{names[component], names[state], {}, links.targets(component, "initially").size() > 1};
            for (const NodeIndex move : links.targets(state, "offers")) {
                for (const NodeIndex action : links.targets(move, "action")) {
                    where.offers.push_back(names[action]);
                }
            }
            make_set(where.offers);
            all.push_back(std::move(where));
        }
    }
    return all;
}

std::string to_string(const Whereabouts& where) {
    return fmt::format("{} is in {}, and offers {}{}", where.component, where.state,
                       where.offers.empty() ? "nothing" : "", fmt::join(where.offers, ", "));
}

Narration describe(const Grammar& grammar, const Finding& finding) {
    Narration narration = narrate(finding);
    const std::vector<TraceLine> start = starting_lines(grammar, finding.trace);
    narration.lines.insert(narration.lines.begin(), start.begin(), start.end());

    std::vector<std::string> lines;
    if (!narration.explanation.empty()) {
        lines.push_back(narration.explanation);
    } else if (finding.rule == "deadlock") {
        lines.emplace_back("No interaction is possible:");
    }
    const std::vector<Whereabouts> all = whereabouts(finding.graph);
    for (std::size_t index = 0; index < std::min(all.size(), most_components_described); ++index) {
        lines.push_back("  " + to_string(all[index]));
    }
    if (all.size() > most_components_described) {
        lines.push_back(fmt::format("  and {} more; --out FILE.gst writes the whole state",
                                    all.size() - most_components_described));
    }
    narration.explanation = fmt::to_string(fmt::join(lines, "\n"));
    return narration;
}

}  // namespace graft::interaction

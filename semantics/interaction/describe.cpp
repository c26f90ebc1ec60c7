#include "semantics/interaction/describe.hpp"

#include <fmt/format.h>

#include "base/containers.hpp"
#include "engine/simulator.hpp"
#include "semantics/front_end/graph_fields.hpp"
#include "semantics/interaction/start_graph.hpp"

namespace graft::interaction {
namespace {

constexpr std::size_t most_components_described = 100;

/// The node's `name` attribute, or else the end of what it is called.
std::string own_name(const GraphFields& fields, NodeIndex node) {
    const std::string& called = fields[node].name;
    return fields.has(node, "name") ? fields.text(node, "name") : called.substr(called.find_last_of("@.") + 1);
}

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
    const GraphFields fields(graph);
    std::vector<Whereabouts> all;
    for (const HostEdge& edge : graph.edges) {
        if (!is_mark(edge)) {
            continue;
        }
        const auto* pointed_at = std::get_if<NodeIndex>(&edge.target);
        const NodeIndex state = pointed_at != nullptr ? *pointed_at : edge.source;
        for (const NodeIndex component : fields.targets(state, "of")) {
            Whereabouts where{own_name(fields, component),
                              own_name(fields, state),
                              {},
                              fields.targets(component, "initially").size() > 1};
            for (const NodeIndex move : fields.targets(state, "offers")) {
                for (const NodeIndex action : fields.targets(move, "action")) {
                    where.offers.push_back(own_name(fields, action));
                }
            }
            sort_distinct(where.offers);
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

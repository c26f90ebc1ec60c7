#include "engine/step/numbering.hpp"

#include <set>

namespace graft::engine {
namespace {

/// The candidate that gives the least key, which no order of creation can change.
std::size_t first_in_canonical_order(Workspace& workspace, const ControlState& control,
                                     const std::vector<NodeId>& candidates, Word identity) {
    std::size_t best = 0;
    std::string least;
    for (std::size_t index = 0; index < candidates.size() && candidates.size() > 1; ++index) {
        workspace.watchdog.tick();
        const WorkGraph::Mark mark = workspace.graph.mark();
        workspace.graph.add_edge(candidates[index], identity);
        if (const std::string_view key = workspace.canoniser.key(control); index == 0 || key < least) {
            least = key;
            best = index;
        }
        workspace.graph.undo(mark);
    }
    return best;
}

}  // namespace

std::optional<std::int64_t> identity_of(const WorkGraph& graph, NodeId node) {
    const auto edges = graph.out(node);
    if (edges.begin() == edges.end() || label_of(*edges.begin()) != Vocabulary::identity_label) {
        return {};
    }
    return integer_of(end_of(*edges.begin()));
}

std::vector<Newcomer> number_new_nodes(Workspace& workspace, const ControlState& control) {
    WorkGraph& graph = workspace.graph;
    std::vector<Newcomer> newcomers;
    for (const TypeId type : workspace.program.numbered_types) {
        std::vector<NodeId> nameless;
        for (const NodeId node : graph.nodes_of(type)) {
            if (node >= graph.layout().permanent && !identity_of(graph, node)) {
                nameless.push_back(node);
            }
        }
        if (nameless.empty()) {
            continue;
        }
        std::set<std::optional<std::int64_t>> taken;
        for (const NodeId node : graph.nodes_of(type)) {
            taken.insert(identity_of(graph, node));
        }
        for (std::int64_t identity = first_created_identity(graph.layout()); !nameless.empty(); ++identity) {
            if (!taken.contains(identity)) {
                const Word edge = edge_word(Vocabulary::identity_label, integer_word(identity));
                NodeId& chosen = nameless[first_in_canonical_order(workspace, control, nameless, edge)];
                graph.add_edge(chosen, edge);
                chosen = nameless.back();
                nameless.pop_back();
                newcomers.push_back({type, identity});
            }
        }
    }
    return newcomers;
}

}  // namespace graft::engine

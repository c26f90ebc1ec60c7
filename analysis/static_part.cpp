#include "analysis/static_part.hpp"

#include "engine/program.hpp"

namespace graft {

bool StaticPart::has(NodeIndex node) const {
    return static_cast<engine::NodeId>(node) < program_.layout.permanent;
}

bool StaticPart::has(const HostGraph& graph, const HostEdge& edge) const {
    const auto* target = std::get_if<NodeIndex>(&edge.target);
    if (!has(edge.source) || (target != nullptr && !has(*target))) {
        return false;
    }
    const engine::Vocabulary& words = program_.vocabulary;
    return !program_.footprint.labels[words.label(edge)].changed_on.test(words.type(graph.node(edge.source).type));
}

}  // namespace graft

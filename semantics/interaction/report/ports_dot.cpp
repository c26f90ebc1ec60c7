#include <fmt/core.h>

#include <set>

#include "report/dot/dot.hpp"
#include "semantics/interaction/report/ports.hpp"

namespace graft {
namespace {

/// The vertices are called `prefix` and their number.
std::string dot_cluster(const interaction::CommunicationGraph& graph, std::size_t components, char prefix,
                        std::string_view title, const std::vector<interaction::Index>& cycle) {
    std::set<std::pair<interaction::Index, interaction::Index>> red;
    for (std::size_t index = 0; index < cycle.size(); ++index) {
        red.insert(std::minmax(cycle[index], cycle[(index + 1) % cycle.size()]));
    }
    std::string text = fmt::format("  subgraph cluster_{} {{\n    label={};\n", prefix, dot_string(title));
    for (std::size_t vertex = 0; vertex < graph.vertices.size(); ++vertex) {
        text += fmt::format("    {}{} [label={}, shape={}];\n", prefix, vertex, dot_string(graph.vertices[vertex]),
                            vertex < components ? "box" : "ellipse");
    }
    for (const auto& edge : graph.edges) {
        text += fmt::format("    {0}{1} -- {0}{2}{3};\n", prefix, edge.first, edge.second,
                            red.contains(edge) ? " [color=red, penwidth=2]" : "");
    }
    return text + "  }\n";
}

}  // namespace

std::string communication_dot(const PortsResult& result, std::string_view name) {
    const interaction::Communication& communication = result.proof.communication;
    const std::size_t components = result.system.components.size();
    return fmt::format("graph {} {{\n{}{}}}\n", dot_string(name),
                       dot_cluster(protocol_graph(result.system, communication), components, 'p',
                                   "protocol communication graph", result.proof.cycle),
                       dot_cluster(component_graph(result.system, communication), components, 'c',
                                   "component communication graph", {}));
}

}  // namespace graft

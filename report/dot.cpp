#include "graft/report/dot.hpp"

#include <fmt/core.h>

#include <vector>

namespace graft {
namespace {

std::string node_title(const HostNode& node) {
    if (node.name.empty() || node.type.empty()) {
        return node.name + node.type;
    }
    return node.name.starts_with(node.type + '#') ? node.name : node.name + ": " + node.type;
}

}  // namespace

std::string write_dot(const HostGraph& graph, std::string_view name) {
    std::vector<std::string> boxes;
    boxes.reserve(graph.nodes.size());
    for (const HostNode& node : graph.nodes) {
        boxes.push_back(node_title(node));
    }
    std::string arrows;
    for (const HostEdge& edge : graph.edges) {
        const auto source = static_cast<std::size_t>(edge.source);
        if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
            arrows += fmt::format("  n{} -> n{} [label={}];\n", source, static_cast<std::size_t>(*target),
                                  dot_string(edge.label));
            continue;
        }
        std::string& box = boxes[source];
        box += (box.empty() ? "" : "\n") + edge.label;
        if (const auto* value = std::get_if<Value>(&edge.target)) {
            box += " = " + to_literal(*value);
        }
    }
    std::string text = fmt::format("digraph {} {{\n  node [shape=box, style=rounded];\n", dot_string(name));
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        text += fmt::format("  n{} [label={}];\n", node, dot_string(boxes[node]));
    }
    return text + arrows + "}\n";
}

std::string dot_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : text) {
        if (character == '"' || character == '\\') {
            quoted += {'\\', character};
        } else if (character == '&') {
            quoted += "&amp;";  // Graphviz reads entities even in plain strings.
        } else if (character == '\n') {
            quoted += "\\n";
        } else {
            quoted += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
        }
    }
    return quoted + '"';
}

}  // namespace graft

#include "gxl/read/gxl_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/xml.hpp"

namespace graft::groove {

namespace {

/// The `<string>`, `<int>` or the like in an `<attr>`.
pugi::xml_node value_element(const pugi::xml_node& attr) {
    return attr.find_child([](const pugi::xml_node& child) { return child.type() == pugi::node_element; });
}

void report_at(const GxlGraph& graph, std::size_t offset, Diagnostics& problems, const std::string& message) {
    problems.error(graph.place_at(offset), graph.title + message);
}

using NodesById = std::unordered_map<std::string_view, std::uint32_t>;

void add_gxl_edge(GxlGraph& graph, const pugi::xml_node& element, const NodesById& nodes, Diagnostics& problems) {
    const auto report = [&](const std::string& message) {
        report_at(graph, xml::offset_of(element), problems, ": " + message);
    };
    const auto end = [&](const char* side) -> std::uint32_t {
        const std::string_view id = element.attribute(side).value();
        const auto found = nodes.find(id);
        if (found == nodes.end()) {
            report(fmt::format("the edge leads {} '{}', which is not a node", side, id));
            return 0;
        }
        return found->second;
    };
    const pugi::xml_node label = value_element(element.find_child_by_attribute("name", "label"));
    if (!label) {
        report("the edge has no label");
    }
    graph.edges.push_back({end("from"), end("to"), xml::text_of(label), xml::offset_of(label)});
}

}  // namespace

Place GxlGraph::place_at(std::size_t wanted) const {
    auto& [known, place] = known_place;
    const std::size_t first = std::min(known, wanted);
    const std::string_view between = file.text().substr(first, std::max(known, wanted) - first);
    if (between.find('\n') == std::string_view::npos) {
        place.column += static_cast<int>(std::ranges::count_if(between, starts_character)) * (wanted < known ? -1 : 1);
    } else {
        place = file.place_at(wanted);
    }
    known = wanted;
    return place;
}

std::string_view GxlGraph::property(std::string_view key) const {
    const auto found = properties.find(key);
    return found == properties.end() ? std::string_view() : found->second;
}

void GxlGraph::report(Diagnostics& problems, std::string_view message) const {
    report_at(*this, offset, problems, fmt::format(": {}", message));
}

void GxlGraph::report(Diagnostics& problems, const GxlNode& node, std::string_view message) const {
    report_at(*this, node.offset, problems, fmt::format(", node {}: {}", node.id, message));
}

void GxlGraph::report(Diagnostics& problems, const GxlEdge& edge, std::string_view message) const {
    report_at(*this, edge.offset, problems, fmt::format(", label '{:.200}': {}", edge.label, message));
}

GxlGraph parse_gxl(SourceFile file, std::string title) {
    GxlGraph graph{std::move(file), std::move(title)};
    const pugi::xml_document document = xml::parse(graph.file, graph.title + ": ");
    const pugi::xml_node root = xml::child(xml::child(document, "gxl"), "graph");
    if (!root) {
        throw InputError(graph.place(), graph.title + ": not GXL: expected a <graph> inside <gxl>");
    }
    graph.offset = xml::offset_of(root);

    Diagnostics problems{most_text_errors};
    problems.add_source(graph.file);
    const auto refuse = [&](const pugi::xml_node& element, const char* construct) {
        if (!element.empty()) {
            report_at(graph, xml::offset_of(element), problems, fmt::format(": {} is not supported", construct));
        }
    };
    refuse(root.next_sibling(root.name()), "a second <graph> in one file");
    NodesById nodes;
    for (const pugi::xml_node& element : root.children()) {
        if (xml::name_of(element) == "node") {
            refuse(xml::child(element, "graph"), "a <graph> inside a node");
            const char* id = element.attribute("id").value();
            if (nodes.emplace(id, graph.nodes.size()).second) {
                graph.nodes.push_back({id, xml::offset_of(element)});
            }
        } else if (xml::name_of(element) == "attr") {
            graph.properties[element.attribute("name").value()] = xml::text_of(value_element(element));
        } else if (xml::name_of(element) == "rel") {
            refuse(element, "a hyperedge (<rel>)");
        }
    }
    for (const pugi::xml_node& element : root.children()) {
        if (xml::name_of(element) == "edge") {
            add_gxl_edge(graph, element, nodes, problems);
        }
    }
    problems.throw_if_any();
    return graph;
}

}  // namespace graft::groove

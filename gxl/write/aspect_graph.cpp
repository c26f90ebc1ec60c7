#include "graft/gxl/write/aspect_graph.hpp"

#include <pugixml.hpp>

namespace graft::gps_writer {
namespace {

struct StringSink : pugi::xml_writer {
    std::string text;

    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
};

void append_attr(pugi::xml_node owner, const char* name, const std::string& value) {
    pugi::xml_node attr = owner.append_child("attr");
    attr.append_attribute("name") = name;
    attr.append_child("string").text() = value.c_str();
}

std::string xml_id(AspectGraph::Node node) {
    return "n" + std::to_string(node);
}

}  // namespace

std::string AspectGraph::to_gxl() const {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node root = document.append_child("gxl");
    root.append_attribute("xmlns") = "http://www.gupro.de/GXL/gxl-1.0.dtd";
    pugi::xml_node graph = root.append_child("graph");
    graph.append_attribute("role") = role_.c_str();
    graph.append_attribute("edgeids") = "false";
    graph.append_attribute("edgemode") = "directed";
    graph.append_attribute("id") = name_.c_str();

    append_attr(graph, "$version", "curly");
    for (const auto& [key, value] : properties_) {
        append_attr(graph, key.c_str(), value);
    }
    for (Node node = 0; node < node_count_; ++node) {
        graph.append_child("node").append_attribute("id") = xml_id(node).c_str();
    }
    for (const Arc& arc : edges_) {
        pugi::xml_node edge = graph.append_child("edge");
        edge.append_attribute("from") = xml_id(arc.source).c_str();
        edge.append_attribute("to") = xml_id(arc.target).c_str();
        append_attr(edge, "label", arc.label);
    }

    StringSink sink;
    document.save(sink, "    ", pugi::format_default, pugi::encoding_utf8);
    return std::move(sink.text);
}

}  // namespace graft::gps_writer

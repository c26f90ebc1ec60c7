#include "gxl/write/aspect_graph.hpp"

#include <pugixml.hpp>

#include "base/utf8.hpp"

namespace graft::gps_writer {
namespace {

struct StringSink : pugi::xml_writer {
    std::string text;

    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
};

/// Returns the value's text.
pugi::xml_text append_attr(pugi::xml_node owner, const char* name, const std::string& value) {
    pugi::xml_node attr = owner.append_child("attr");
    attr.append_attribute("name") = as_xml_characters(name).c_str();
    return attr.append_child("string").text() = as_xml_characters(value).c_str();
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
    graph.append_attribute("id") = as_xml_characters(name_).c_str();

    append_attr(graph, "$version", "curly");
    for (const auto& [key, value] : properties_) {
        append_attr(graph, key.c_str(), value);
    }
    constexpr const char* indent = "    ";
    StringSink sink;
    document.save(sink, indent, pugi::format_default, pugi::encoding_utf8);
    const std::string closing = sink.text.substr(sink.text.rfind(std::string(indent) + "</graph>"));
    sink.text.resize(sink.text.size() - closing.size());

    // A tree of a large graph takes five times the memory of its text, so one element stands for each in turn.
    constexpr std::size_t usual_bytes = 170;
    sink.text.reserve(sink.text.size() + (edges_.size() + node_count_ / 4) * usual_bytes);
    const auto print = [&](const pugi::xml_node& element) {
        element.print(sink, indent, pugi::format_default, pugi::encoding_utf8, 2);
    };
    pugi::xml_node node = graph.append_child("node");
    pugi::xml_attribute id = node.append_attribute("id");
    for (Node number = 0; number < node_count_; ++number) {
        id = xml_id(number).c_str();
        print(node);
    }
    pugi::xml_node edge = graph.append_child("edge");
    pugi::xml_attribute from = edge.append_attribute("from");
    pugi::xml_attribute to = edge.append_attribute("to");
    pugi::xml_text label = append_attr(edge, "label", "");
    for (const Arc& arc : edges_) {
        from = xml_id(arc.source).c_str();
        to = xml_id(arc.target).c_str();
        label = as_xml_characters(arc.label).c_str();
        print(edge);
    }
    sink.text += closing;
    return std::move(sink.text);
}

}  // namespace graft::gps_writer

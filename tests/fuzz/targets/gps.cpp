// A whole grammar as one input. A graph is a line `SOURCE TARGET LABEL` for each edge, `NODE` for a bare node and
// `@KEY VALUE` for a property, so that mutations hit the labels and not the XML around them.

#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "../target.hpp"
#include "gxl/read/read.hpp"
#include "gxl/write/write.hpp"

namespace graft::fuzz {
namespace {

std::string gxl_of_lines(const std::string& text) {
    pugi::xml_document document;
    pugi::xml_node graph = document.append_child("gxl").append_child("graph");
    const auto add_attr = [](pugi::xml_node parent, const std::string& name, std::istream& rest) {
        std::string value;
        std::getline(rest >> std::ws, value);
        pugi::xml_node attr = parent.append_child("attr");
        attr.append_attribute("name") = name.c_str();
        attr.append_child("string").text() = value.c_str();
    };
    std::set<std::string> nodes;
    const auto node = [&](const std::string& id) {
        if (nodes.insert(id).second) {
            graph.append_child("node").append_attribute("id") = id.c_str();
        }
        return id.c_str();
    };
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string source;
        std::string target;
        if (words >> source && source.starts_with('@')) {
            add_attr(graph, source.substr(1), words);
        } else if (words >> target) {
            pugi::xml_node edge = graph.append_child("edge");
            edge.append_attribute("from") = node(source);
            edge.append_attribute("to") = node(target);
            add_attr(edge, "label", words);
        } else if (!source.empty()) {
            node(source);
        }
    }
    std::ostringstream gxl;
    document.save(gxl, "", pugi::format_raw);
    return gxl.str();
}

}  // namespace

const Target gps_target("gps", [](std::string_view bytes) {
    Files files = split_files(bytes);
    for (auto& [path, content] : files) {
        if (path.ends_with(".gpr") || path.ends_with(".gst") || path.ends_with(".gty")) {
            content = gxl_of_lines(content);
        }
    }
    write_gps(read_gps(as_folder("input.gps", files)).grammar);
});

}  // namespace graft::fuzz

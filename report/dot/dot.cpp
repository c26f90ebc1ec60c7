#include "report/dot/dot.hpp"

#include <fmt/core.h>

#include <map>
#include <vector>

#include "report/dot/picture.hpp"
#include "rules/operators.hpp"

namespace graft {
namespace {

/// Empty for any number.
std::string multiplicity_text(const Multiplicity& multiplicity) {
    if (multiplicity == Multiplicity{}) {
        return "";
    }
    if (multiplicity.upper == multiplicity.lower) {
        return std::to_string(multiplicity.lower);
    }
    return fmt::format("{}..{}", multiplicity.lower, multiplicity.upper ? std::to_string(*multiplicity.upper) : "*");
}

std::string bracketed(const std::string& text) {
    return text.empty() ? "" : " [" + text + "]";
}

Picture::Row attribute_type_row(const EdgeType& edge) {
    const auto* sort = std::get_if<Sort>(&edge.target);
    if (sort == nullptr) {
        return {.text = edge.label, .is_italic = true};
    }
    const std::string values =
        edge.range ? fmt::format("{}..{}", edge.range->lower, edge.range->upper) : std::string(name_of(*sort));
    const std::string count = multiplicity_text(edge.outgoing);
    return {fmt::format("{}: {}{}", edge.label, values, bracketed(count == "1" ? "" : count))};
}

std::string edge_type_attributes(const EdgeType& edge) {
    const std::string incoming = multiplicity_text(edge.incoming);
    return (incoming.empty() ? "" : ", taillabel=" + dot_string(incoming + ' ')) +
           (edge.is_containment ? ", dir=both, arrowtail=diamond" : "") + (edge.is_abstract ? ", style=dashed" : "");
}

}  // namespace

std::string write_dot(const HostGraph& graph, std::string_view name) {
    std::vector<Picture::Box> boxes;
    boxes.reserve(graph.nodes.size());
    for (const HostNode& node : graph.nodes) {
        boxes.push_back({node.name, node.name.starts_with(node.type + '#') ? "" : node.type});
    }
    Picture picture(name);
    for (const HostEdge& edge : graph.edges) {
        const auto source = static_cast<std::size_t>(edge.source);
        if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
            picture.arrow(source, static_cast<std::size_t>(*target), edge.label);
        } else if (const auto* value = std::get_if<Value>(&edge.target)) {
            boxes[source].rows.push_back({edge.label + " = " + to_literal(*value)});
        } else {
            boxes[source].rows.push_back({.text = edge.label, .is_italic = true});
        }
    }
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        picture.box(node, boxes[node]);
    }
    return picture.finish();
}

std::string write_dot(const TypeGraph& types, std::string_view name) {
    std::vector<Picture::Box> boxes;
    std::map<std::string, std::size_t> numbers;
    for (const NodeType& type : types.nodes) {
        numbers[type.name] = boxes.size();
        boxes.push_back({.type = type.name, .is_abstract = type.is_abstract});
    }
    Picture picture(name);
    for (const NodeType& type : types.nodes) {
        for (const std::string& supertype : type.supertypes) {
            // Drawn backwards, so that the supertype stands above.
            picture.arrow(numbers.at(supertype), numbers.at(type.name), "", Ink::plain,
                          ", dir=back, arrowtail=empty, arrowsize=1.2, weight=4");
        }
    }
    for (const EdgeType& edge : types.edges) {
        if (const auto* target = std::get_if<std::string>(&edge.target)) {
            picture.arrow(numbers.at(edge.source), numbers.at(*target),
                          edge.label + bracketed(multiplicity_text(edge.outgoing)), Ink::plain,
                          edge_type_attributes(edge));
        } else {
            boxes[numbers.at(edge.source)].rows.push_back(attribute_type_row(edge));
        }
    }
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        picture.box(node, boxes[node]);
    }
    return picture.finish();
}

}  // namespace graft

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "gxl/read/labels/text.hpp"
#include "gxl/write/aspect_graph.hpp"
#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"

namespace graft::gps_writer {
namespace {

/// Names such as `n7` only number the nodes of the file that the graph came from.
bool is_chosen_name(std::string_view name) {
    return !name.empty() && !(name.front() == 'n' && groove::to_number<std::uint64_t>(name.substr(1)));
}

std::string multiplicity_aspect(std::string_view end, const Multiplicity& multiplicity) {
    if (multiplicity == Multiplicity{}) {
        return "";
    }
    return fmt::format("{}={}..{}:", end, multiplicity.lower,
                       multiplicity.upper ? std::to_string(*multiplicity.upper) : "*");
}

std::string edge_type_aspects(const EdgeType& edge) {
    return multiplicity_aspect("in", edge.incoming) + multiplicity_aspect("out", edge.outgoing) +
           (edge.is_containment ? "part:" : "") + (edge.is_abstract ? "abs:" : "");
}

}  // namespace

std::string host_graph_gxl(const HostGraph& graph, const std::string& name) {
    AspectGraph out(name, "graph");
    Identifiers identifiers;
    for (const HostNode& host_node : graph.nodes) {
        const AspectGraph::Node node = out.add_node();
        if (!host_node.type.empty()) {
            out.add_label(node, plain_label(LabelKind::type, host_node.type));
        }
        if (is_chosen_name(host_node.name)) {
            out.add_label(node, "id:" + identifiers.fresh(host_node.name));
        }
    }
    std::unordered_map<std::string, AspectGraph::Node> value_nodes;
    const auto value_node = [&](const Value& value) {
        const auto [entry, is_new] = value_nodes.try_emplace(value_label(value));
        if (is_new) {
            entry->second = out.add_node();
            out.add_label(entry->second, entry->first);
        }
        return entry->second;
    };
    for (const HostEdge& edge : graph.edges) {
        const auto source = static_cast<AspectGraph::Node>(edge.source);
        if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
            out.add_edge(source, plain_label(LabelKind::edge, edge.label), static_cast<AspectGraph::Node>(*target));
        } else if (const auto* value = std::get_if<Value>(&edge.target)) {
            out.add_edge(source, plain_label(LabelKind::edge, edge.label), value_node(*value));
        } else {
            out.add_label(source, plain_label(LabelKind::flag, edge.label));
        }
    }
    return out.to_gxl();
}

std::string type_graph_gxl(const TypeGraph& types, const std::string& name) {
    AspectGraph out(name, "type");
    // A rule may compute with a sort only if the type graph shows it.
    std::map<Sort, AspectGraph::Node> sorts;
    for (const Sort sort : {Sort::boolean, Sort::integer, Sort::real, Sort::string}) {
        out.add_label(sorts[sort] = out.add_node(), sort_keyword(sort) + ':');
    }
    std::map<std::string, AspectGraph::Node> nodes;
    for (const NodeType& type : types.nodes) {
        const AspectGraph::Node node = nodes[type.name] = out.add_node();
        out.add_label(node, plain_label(LabelKind::type, type.name));
        if (type.is_abstract) {
            out.add_label(node, "abs:");
        }
    }
    for (const NodeType& type : types.nodes) {
        for (const std::string& supertype : type.supertypes) {
            out.add_edge(nodes.at(type.name), "sub:", nodes.at(supertype));
        }
    }
    for (const EdgeType& edge : types.edges) {
        const AspectGraph::Node source = nodes.at(edge.source);
        const std::string aspects = edge_type_aspects(edge);
        if (const auto* target = std::get_if<std::string>(&edge.target)) {
            out.add_edge(source, aspects + edge.label, nodes.at(*target));
        } else if (const auto* sort = std::get_if<Sort>(&edge.target)) {
            out.add_edge(source, aspects + edge.label, sorts.at(*sort));
        } else {
            out.add_label(source, aspects + plain_label(LabelKind::flag, edge.label));
        }
    }
    return out.to_gxl();
}

}  // namespace graft::gps_writer

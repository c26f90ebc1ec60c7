#include <utility>

#include "rules/print/expressions.hpp"
#include "rules/print/layout.hpp"
#include "rules/print/print.hpp"
#include "rules/text/names.hpp"

namespace graft::print {
namespace {

/// A node that no edge touches needs no name.
Items node_names(const HostGraph& graph, const std::vector<Link>& links) {
    constexpr std::size_t longest_name = 1000;  // Each of its edges repeats it.
    std::vector<bool> is_linked(graph.nodes.size());
    for (const Link& link : links) {
        is_linked[link.source] = true;
        is_linked[link.target] = true;
    }
    Names names;
    Items result;
    for (const HostNode& node : graph.nodes) {
        result.push_back(!node.name.empty() && node.name.size() <= longest_name && names.claim(node.name)
                             ? text::spell(node.name, text::NameUse::variable)
                             : "");
    }
    for (std::size_t index = 0; index < result.size(); ++index) {
        if (result[index].empty() && is_linked[index]) {
            result[index] = names.after(graph.nodes[index].type);
        }
    }
    return result;
}

}  // namespace

std::string start_text(const HostGraph& graph) {
    constexpr std::size_t widest_fields = 90;
    std::vector<Items> fields(graph.nodes.size());
    std::vector<Link> links;
    Items arrows;
    for (const HostEdge& edge : graph.edges) {
        const auto source = static_cast<std::uint32_t>(edge.source);
        if (const auto* target = std::get_if<NodeIndex>(&edge.target)) {
            links.push_back({source, static_cast<std::uint32_t>(*target)});
            arrows.push_back(" -" + text::spell(edge.label) + "-> ");
        } else {
            const auto* value = std::get_if<Value>(&edge.target);
            fields[source].push_back(text::spell(edge.label, text::NameUse::variable) +
                                     (value != nullptr ? " = " + to_literal(*value) : ""));
        }
    }
    const Items names = node_names(graph, links);
    const auto is_bare = [&](std::size_t index) { return !names[index].empty() && fields[index].empty(); };
    Items items;
    std::string others;  // Neighbours of one type share a line.
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (index + 1 < names.size() && is_bare(index) && is_bare(index + 1) && others.size() < widest_fields &&
            graph.nodes[index].type == graph.nodes[index + 1].type) {
            others += names[index] + ", ";
            continue;
        }
        items.push_back(std::exchange(others, {}) + names[index] + (names[index].empty() ? ":" : ": ") +
                        type_text({.type = graph.nodes[index].type}) +
                        (fields[index].empty() ? "" : " " + braced(fields[index], ", ", widest_fields)));
    }
    for (const std::vector<std::size_t>& chain : chains_of(links)) {
        std::string& text = items.emplace_back(names[links[chain.front()].source]);
        for (const std::size_t index : chain) {
            text += arrows[index] + names[links[index].target];
        }
    }
    return "start " + braced(items);
}

}  // namespace graft::print

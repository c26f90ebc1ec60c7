#include "isomorphism.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/vf2_sub_graph_iso.hpp>
#include <list>
#include <map>
#include <set>

namespace graft::oracle {
namespace {

/// A vertex shows its type, flags, attributes and loops; an arc shows the labels of all edges between its ends.
using Colour = std::set<std::string>;
using ColouredGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, Colour, Colour>;

ColouredGraph coloured(const HostGraph& graph) {
    ColouredGraph result;
    for (const HostNode& node : graph.nodes) {
        add_vertex(Colour{"type " + node.type}, result);
    }
    for (const HostEdge& edge : graph.edges) {
        const auto source = static_cast<std::size_t>(edge.source);
        const auto* node = std::get_if<NodeIndex>(&edge.target);
        if (const auto* value = std::get_if<Value>(&edge.target)) {
            result[source].insert("attribute " + edge.label + '=' + to_literal(*value));
        } else if (node == nullptr || *node == edge.source) {
            result[source].insert((node == nullptr ? "flag " : "loop ") + edge.label);
        } else {
            const auto target = static_cast<std::size_t>(*node);
            const auto [arc, exists] = boost::edge(source, target, result);
            result[exists ? arc : add_edge(source, target, result).first].insert(edge.label);
        }
    }
    return result;
}

/// Equal for isomorphic graphs; it only spares hopeless tests.
using Census = std::multiset<std::tuple<Colour, std::size_t, std::size_t>>;

Census census_of(const ColouredGraph& graph) {
    Census census;
    for (std::size_t vertex = 0; vertex < num_vertices(graph); ++vertex) {
        census.emplace(graph[vertex], in_degree(vertex, graph), out_degree(vertex, graph));
    }
    return census;
}

bool have_isomorphism(const ColouredGraph& left, const ColouredGraph& right) {
    const auto same_colour = [&](auto in_left, auto in_right) { return left[in_left] == right[in_right]; };
    // Connected vertices come one after the other, so that a wrong choice shows early.
    std::vector<std::size_t> order;
    const auto visit = [&](std::size_t vertex) {
        if (std::ranges::find(order, vertex) == order.end()) {
            order.push_back(vertex);
        }
    };
    for (std::size_t root = 0, next = 0; root < num_vertices(left); ++root) {
        for (visit(root); next < order.size(); ++next) {
            const std::size_t vertex = order[next];
            std::for_each(adjacent_vertices(vertex, left).first, adjacent_vertices(vertex, left).second, visit);
            std::for_each(inv_adjacent_vertices(vertex, left).first, inv_adjacent_vertices(vertex, left).second, visit);
        }
    }
    return order.empty() || boost::vf2_graph_iso(
                                left, right, [](auto, auto) { return false; }, get(boost::vertex_index, left),
                                get(boost::vertex_index, right), order, same_colour, same_colour);
}

}  // namespace

struct GraphClasses::Representatives : std::map<Census, std::list<std::pair<ColouredGraph, std::size_t>>> {};

GraphClasses::GraphClasses() : representatives_(std::make_unique<Representatives>()) {}
GraphClasses::~GraphClasses() = default;

std::size_t GraphClasses::number(const HostGraph& graph) {
    const ColouredGraph candidate = coloured(graph);
    auto& alike = (*representatives_)[census_of(candidate)];
    for (const auto& [known, number] : alike) {
        if (have_isomorphism(candidate, known)) {
            return number;
        }
    }
    return alike.emplace_back(candidate, size_++).second;
}

bool isomorphic(const HostGraph& left, const HostGraph& right) {
    GraphClasses classes;
    return classes.number(left) == classes.number(right);
}

}  // namespace graft::oracle

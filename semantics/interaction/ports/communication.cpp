#include "semantics/interaction/ports/communication.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <tuple>

#include "base/containers.hpp"
#include "base/disjoint_sets.hpp"

namespace graft::interaction {
namespace {

using Forest = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;

std::uint64_t further_links(const System& system) {
    std::uint64_t links = 0;
    for (const Interaction& interaction : system.interactions) {
        links += interaction.size() < 2 ? 0 : interaction.size() * (interaction.size() - 1) / 2 - 1;
    }
    return links;
}

std::vector<Link> links_of(const System& system, bool is_abridged) {
    std::vector<std::tuple<PortId, PortId, Index, Index>> meetings;
    for (const Interaction& members : system.interactions) {
        for (std::size_t first = 0; first < members.size(); ++first) {
            const std::size_t end = is_abridged ? std::min(first + 3, members.size()) : members.size();
            for (std::size_t second = first + 1; second < end; ++second) {
                const PortId left = system.port_of(members[first]);
                const PortId right = system.port_of(members[second]);
                meetings.emplace_back(left, right, members[first].action - system.port(left).first_action,
                                      members[second].action - system.port(right).first_action);
            }
        }
    }
    std::sort(meetings.begin(), meetings.end());
    std::vector<Link> links;
    for (const auto& [left, right, left_action, right_action] : meetings) {
        if (links.empty() || links.back().left != left || links.back().right != right) {
            links.push_back({left, right, {}});
        }
        links.back().joint.emplace_back(left_action, right_action);
    }
    return links;
}

CommunicationGraph components_alone(const System& system) {
    CommunicationGraph graph;
    for (const Component& component : system.components) {
        graph.vertices.push_back(component.name);
    }
    return graph;
}

std::vector<Index> path_in(const Forest& forest, Index from, Index to) {
    std::vector<std::size_t> next(num_vertices(forest));
    std::vector<boost::default_color_type> colours(num_vertices(forest));
    const auto visitor = boost::make_bfs_visitor(boost::record_predecessors(next.data(), boost::on_tree_edge()));
    boost::breadth_first_search(forest, to, boost::visitor(visitor).color_map(colours.data()));
    std::vector<Index> path{from};
    while (path.back() != to) {
        path.push_back(static_cast<Index>(next[path.back()]));
    }
    return path;
}

}  // namespace

Communication::Communication(const System& system) : is_abridged(further_links(system) > most_further_links) {
    links = links_of(system, is_abridged);
    for (const Component& component : system.components) {
        partners.emplace_back(component.ports.size());
        uses.emplace_back(component.actions.size());
    }
    for (const Link& link : links) {
        partners[link.left.component][link.left.port].push_back(link.right);
        partners[link.right.component][link.right.port].push_back(link.left);
    }
    for (const Interaction& interaction : system.interactions) {
        for (const auto [component, action] : interaction) {
            ++uses[component][action].interactions;
            uses[component][action].is_solo |= interaction.size() == 1;
        }
    }
}

CommunicationGraph protocol_graph(const System& system, const Communication& communication) {
    CommunicationGraph graph = components_alone(system);
    std::vector<Index> first_port;
    for (Index component = 0; component < system.components.size(); ++component) {
        first_port.push_back(static_cast<Index>(graph.vertices.size()));
        for (Index port = 0; port < system.components[component].ports.size(); ++port) {
            graph.edges.emplace_back(component, first_port.back() + port);
            graph.vertices.push_back(system.name(PortId{component, port}));
        }
    }
    for (const Link& link : communication.links) {
        graph.edges.emplace_back(first_port[link.left.component] + link.left.port,
                                 first_port[link.right.component] + link.right.port);
    }
    return graph;
}

CommunicationGraph component_graph(const System& system, const Communication& communication) {
    CommunicationGraph graph = components_alone(system);
    for (const Link& link : communication.links) {
        graph.edges.emplace_back(link.left.component, link.right.component);
    }
    sort_distinct(graph.edges);
    return graph;
}

TreeDefects tree_defects(const CommunicationGraph& graph) {
    TreeDefects defects;
    Forest forest(graph.vertices.size());
    DisjointSets parts;
    parts.reset(graph.vertices.size());
    for (const auto& [one, other] : graph.edges) {
        if (parts.find(one) != parts.find(other)) {
            parts.join(one, other);
            add_edge(one, other, forest);
        } else if (defects.cycle.empty()) {
            defects.cycle = path_in(forest, one, other);
        }
    }
    for (Index vertex = 0; vertex < graph.vertices.size(); ++vertex) {
        if (parts.find(vertex) == vertex) {
            defects.islands.push_back(vertex);
        }
    }
    if (defects.islands.size() == 1) {
        defects.islands.clear();
    }
    return defects;
}

}  // namespace graft::interaction

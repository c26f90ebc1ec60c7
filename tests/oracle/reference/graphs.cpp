#include "graphs.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace graft::oracle {
namespace {

NodeIndex random_node(const HostGraph& graph, Random& random) {
    return static_cast<NodeIndex>(random.below(graph.nodes.size()));
}

NodeIndex shifted(NodeIndex node, std::size_t offset) {
    return static_cast<NodeIndex>(static_cast<std::size_t>(node) + offset);
}

void add_random_edge(HostGraph& graph, Random& random) {
    const NodeIndex source = random_node(graph, random);
    if (random.chance(55)) {
        graph.add_edge(source, random.pick({"a", "a", "b", "s"}), random_node(graph, random));
    } else if (random.chance(45)) {
        graph.add_flag(source, random.pick({"f", "g"}));
    } else {
        graph.add_attribute(source, "n", static_cast<std::int64_t>(random.below(3)));
    }
}

bool is_square_modulo(int number, int modulus) {
    for (int root = 1; root < modulus; ++root) {
        if (root * root % modulus == number % modulus) {
            return true;
        }
    }
    return false;
}

}  // namespace

TypeGraph vocabulary() {
    const std::string thing = "Thing";
    return {{{thing, {}, true}, {"A", {thing}}, {"B", {"A"}}, {"S", {thing}}},
            {{thing, "a", thing},
             {thing, "b", thing},
             {thing, "s", thing},
             {thing, "f", Flag{}},
             {thing, "g", Flag{}},
             {thing, "n", Sort::integer}}};
}

HostGraph random_graph(Random& random, std::size_t nodes, bool typed) {
    HostGraph graph;
    for (std::size_t node = 0; node < nodes; ++node) {
        graph.add_node(random.pick({"A", "A", typed ? "B" : "", "S"}));
    }
    for (std::size_t edges = random.between(nodes, 4 * nodes); edges > 0; --edges) {
        add_random_edge(graph, random);
    }
    return graph;
}

std::vector<HostGraph> symmetric_graphs(const std::string& type, const std::string& label, std::size_t most_nodes) {
    const auto relation = [&](int nodes, const std::function<bool(int, int)>& related) {
        HostGraph graph{std::vector<HostNode>(nodes, {"", type})};
        for (int source = 0; source < nodes; ++source) {
            for (int target = 0; target < nodes; ++target) {
                if (source != target && related(source, target)) {
                    graph.add_edge(static_cast<NodeIndex>(source), label, static_cast<NodeIndex>(target));
                }
            }
        }
        return graph;
    };
    const auto mutual = [&](int nodes, const std::function<bool(int, int)>& related) {
        return relation(nodes, [&](int x, int y) { return related(x, y) || related(y, x); });
    };
    const auto ring = [&](int nodes) { return relation(nodes, [=](int x, int y) { return (x + 1) % nodes == y; }); };
    const auto cycle = [&](int nodes) { return mutual(nodes, [=](int x, int y) { return (x + 1) % nodes == y; }); };
    const auto clique = [&](int nodes) { return relation(nodes, [](int, int) { return true; }); };
    const auto paley = [&](int prime) {
        return relation(prime, [=](int x, int y) { return is_square_modulo(prime + x - y, prime); });
    };
    const auto tree = [&](int nodes, int arity) {
        return relation(nodes, [=](int x, int y) { return y > 0 && (y - 1) / arity == x; });
    };
    const auto cube = [&](int nodes) {
        return relation(nodes, [](int x, int y) { return std::has_single_bit(static_cast<unsigned>(x ^ y)); });
    };
    const auto rook = [&](int side) {
        return relation(side * side, [=](int x, int y) { return x / side == y / side || x % side == y % side; });
    };
    // Strongly regular with the same parameters as the rook's graph of side 4.
    const HostGraph shrikhande = mutual(16, [](int x, int y) {
        const int row = (4 + y / 4 - x / 4) % 4;
        const int column = (4 + y % 4 - x % 4) % 4;
        return row <= 1 && column <= 1;
    });
    const HostGraph petersen =
        mutual(10, [](int x, int y) { return x + 5 == y || (x / 5 == y / 5 && (x + 1 + x / 5) % 5 == y % 5); });
    const HostGraph prism = mutual(6, [](int x, int y) { return x + 3 == y || x / 3 == y / 3; });
    const HostGraph bipartite = relation(6, [](int x, int y) { return x / 3 != y / 3; });

    // clang-format off
    std::vector<HostGraph> graphs{
        ring(2), ring(3), ring(4), ring(5), ring(6), disjoint_union(ring(3), ring(3)), disjoint_union(ring(2), ring(4)),
        cycle(4), cycle(6), disjoint_union(cycle(3), cycle(3)), cycle(12), disjoint_union(cycle(5), cycle(7)),
        disjoint_union(cycle(6), disjoint_union(cycle(3), cycle(3))), disjoint_union(cycle(6), cycle(6)),
        clique(3), clique(4), clique(6), disjoint_union(clique(4), clique(4)), cube(8), cube(16),
        tree(4, 3), tree(7, 2), tree(13, 3), tree(15, 2), disjoint_union(tree(3, 2), tree(3, 2)),
        prism, bipartite, disjoint_union(prism, bipartite), petersen, paley(7), paley(13), rook(3), rook(4), shrikhande};
    // clang-format on
    std::erase_if(graphs, [&](const HostGraph& graph) { return graph.nodes.size() > most_nodes; });
    return graphs;
}

HostGraph disjoint_union(HostGraph left, const HostGraph& right) {
    const std::size_t offset = left.nodes.size();
    left.nodes.insert(left.nodes.end(), right.nodes.begin(), right.nodes.end());
    for (HostEdge edge : right.edges) {
        edge.source = shifted(edge.source, offset);
        if (auto* target = std::get_if<NodeIndex>(&edge.target)) {
            *target = shifted(*target, offset);
        }
        left.edges.push_back(std::move(edge));
    }
    return left;
}

HostGraph with_twins(HostGraph graph, Random& random) {
    const NodeIndex server = random_node(graph, random);
    const bool are_clients = random.chance(70);
    for (std::size_t twins = random.between(2, 3); twins > 0; --twins) {
        const NodeIndex twin = graph.add_node("A");
        graph.add_attribute(twin, "n", std::int64_t{1});
        if (are_clients) {
            graph.add_edge(twin, "a", server);
        }
    }
    return graph;
}

HostGraph permuted(const HostGraph& graph, Random& random) {
    std::vector<std::size_t> places(graph.nodes.size());
    std::iota(places.begin(), places.end(), 0);
    random.shuffle(places);
    const auto move = [&](NodeIndex& node) { node = static_cast<NodeIndex>(places[static_cast<std::size_t>(node)]); };
    HostGraph result = graph;
    for (std::size_t node = 0; node < places.size(); ++node) {
        result.nodes[places[node]] = graph.nodes[node];
    }
    for (HostEdge& edge : result.edges) {
        move(edge.source);
        if (auto* target = std::get_if<NodeIndex>(&edge.target)) {
            move(*target);
        }
    }
    random.shuffle(result.edges);
    return result;
}

HostGraph perturbed(HostGraph graph, Random& random) {
    if (graph.edges.empty() || random.chance(50)) {
        add_random_edge(graph, random);
        return graph;
    }
    HostEdge& edge = graph.edges[random.below(graph.edges.size())];
    HostEdge& other = graph.edges[random.below(graph.edges.size())];
    if (random.chance(50)) {
        std::swap(edge.source, other.source);  // This keeps every degree.
    } else {
        edge.source = random_node(graph, random);
    }
    return graph;
}

}  // namespace graft::oracle

#include "engine/canon/traversal.hpp"

#include <utility>

#include "engine/canon/small_sort.hpp"

namespace graft::engine {
namespace {

/// Each costs the size of the graph.
constexpr unsigned most_traversal_rounds = 8;
/// After so many starts, sorting the others is cheaper than searching for the least each time.
constexpr unsigned most_selected_starts = 16;

/// Calls `visit` on the items of a sorted range whose hash no other has.
template <typename Item, typename Visit>
void for_each_unique(const Item* first, const Item* last, const Visit& visit) {
    for (const Item* item = first; item != last; ++item) {
        if ((item == first || item[-1].hash != item->hash) && (item + 1 == last || item[1].hash != item->hash)) {
            visit(item->node);
        }
    }
}

}  // namespace

std::span<const NodeId> Traversal::order(std::span<const NodeId> free_nodes, const NodeShapes& shapes) {
    if (numbers_.size() < graph_.node_bound()) {
        numbers_.resize(graph_.node_bound());
    }
    if (order_.size() <= free_nodes.size()) {
        order_.resize(free_nodes.size() + 1);
        starts_.resize(order_.size());
        siblings_.resize(order_.size());
    }
    numbered_ = 0;
    start_from_unique_shapes(free_nodes, shapes);
    for (unsigned round = 0; numbered_ != free_nodes.size(); ++round) {
        const NodeId before = numbered_;
        start_from_unique_neighbourhoods(free_nodes, shapes);
        if (numbered_ == before || round == most_traversal_rounds) {
            return {};
        }
    }
    return {order_.data(), numbered_};
}

void Traversal::start_from_unique_shapes(std::span<const NodeId> free_nodes, const NodeShapes& shapes) {
    uses_.resize(shapes.count());
    for (const NodeId node : free_nodes) {
        numbers_[node] = unnumbered;
        ++uses_[shapes.of(node)];
    }
    Candidate* const first = starts_.data();
    Candidate* last = first;
    for (const NodeId node : free_nodes) {
        *last = {shapes.hash_of(node), node};
        last += std::exchange(uses_[shapes.of(node)], 0) == 1 ? 1 : 0;
    }
    for (unsigned starts = 0; last != first && starts < most_selected_starts; ++starts) {
        start_from(std::min_element(first, last)->node, shapes);
        Candidate* kept = first;
        for (const Candidate* candidate = first; candidate != last; ++candidate) {
            *kept = *candidate;
            kept += numbers_[kept->node] == unnumbered ? 1 : 0;
        }
        last = kept;
    }
    std::sort(first, last);
    for_each_unique(first, last, [&](NodeId node) { start_from(node, shapes); });
}

void Traversal::start_from_unique_neighbourhoods(std::span<const NodeId> free_nodes, const NodeShapes& shapes) {
    const auto hash_of = [&](Edges edges) {
        std::uint64_t sum = 0;
        for (const Word edge : edges) {
            if (const NodeId other = node_of(edge); is_node(end_of(edge)) && other >= fixed_) {
                sum +=
                    scatter(edge - other + (numbers_[other] == unnumbered ? shapes.hash_of(other) : numbers_[other]));
            }
        }
        return sum;
    };
    Candidate* const first = starts_.data();
    Candidate* last = first;
    for (const NodeId node : free_nodes) {
        if (numbers_[node] != unnumbered) {
            continue;
        }
        std::uint64_t incoming = hash_of(graph_.in(node));
        for (const Word edge : graph_.in(node)) {
            incoming += node_of(edge) < fixed_ ? scatter(~edge) : 0;
        }
        *last++ = {shapes.hash_of(node) + hash_of(graph_.out(node)) + scatter(incoming), node};
    }
    small_sort(first, last);
    for_each_unique(first, last, [&](NodeId node) { start_from(node, shapes); });
}

/// Numbers the node, those that alone lead to it, and breadth first all that can be told from them.
void Traversal::start_from(NodeId node, const NodeShapes& shapes) {
    NodeId* const numbers = numbers_.data();
    NodeId* const order = order_.data();
    NodeId numbered = numbered_;
    const auto reach = [&](NodeId target) {
        const bool is_new = numbers[target] == unnumbered;
        order[numbered] = target;
        numbers[target] = is_new ? numbered : numbers[target];
        numbered += is_new ? 1 : 0;
    };
    while (node >= fixed_ && numbers[node] == unnumbered) {
        reach(node);
        node = graph_.in(node).size() == 1 ? node_of(graph_.in(node).front()) : node;
    }
    for (NodeId next = numbered_; next != numbered; ++next) {
        const Word* const edges = graph_.out(order[next]).data();
        for (const auto [place, count] : shapes.runs_of(order[next])) {
            if (count == 1) {
                reach(node_of(edges[place]));
                continue;
            }
            Candidate* const first = siblings_.data();
            Candidate* last = first;
            for (const Word edge : std::span(edges + place, count)) {
                *last = {shapes.hash_of(node_of(edge)), node_of(edge)};
                last += numbers[node_of(edge)] == unnumbered ? 1 : 0;
            }
            small_sort(first, last);
            for_each_unique(first, last, reach);
        }
    }
    numbered_ = numbered;
}

}  // namespace graft::engine

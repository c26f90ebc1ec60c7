#include "analysis/temporal/product/product.hpp"

#include <algorithm>

namespace graft::temporal {

Node Product::add_page(std::size_t page, Location location) {
    if (bound() + std::size_t{2} * page_size > no_page) {
        throw Stopped(StopReason::max_memory);
    }
    std::vector<Node>& pages = locations_[location].pages;
    pages.resize(std::max(pages.size(), page + 1), no_page);
    pages[page] = static_cast<Node>(bound());
    pages_.push_back({static_cast<StateNumber>(page * page_size), location});
    return pages[page];
}

std::span<const Product::Move> Product::find_moves(Location location, std::uint32_t valuation) {
    std::vector<Move> moves;
    for (const auto [target, promises] : automaton_->moves(location, system_.valuation(valuation))) {
        moves.push_back({target, promises, automaton_->outlook(target)});
        locations_.resize(std::max<std::size_t>(locations_.size(), target + 1));
    }
    auto& known = locations_[location].moves;
    known.resize(std::max<std::size_t>(known.size(), valuation + 1));
    return known[valuation].emplace(std::move(moves));
}

std::optional<Product::Walk> Product::shortest_walk(std::span<const Node> sources, const Predicate& is_allowed,
                                                    const Predicate& is_goal) {
    struct Visit {
        Node node;
        std::uint32_t parent;
    };
    std::vector<Visit> queue;
    const auto offer = [&](Node node, std::size_t parent) {
        if (seen_.contains(node) || !system_.is_expanded(state(node)) || !is_allowed(node)) {
            return false;
        }
        seen_.insert(node);
        queue.push_back({node, static_cast<std::uint32_t>(parent)});
        return is_goal(node);
    };
    bool is_found = std::ranges::any_of(sources, [&](Node source) { return offer(source, queue.size()); });
    for (std::size_t next = 0; !is_found && next < queue.size(); ++next) {
        is_found = any_edge(queue[next].node, [&](const ProductEdge& edge) { return offer(edge.target, next); });
    }

    for (const Visit& visit : queue) {
        seen_.erase(visit.node);
    }
    if (!is_found) {
        return {};
    }

    Walk walk;
    std::size_t last = queue.size() - 1;
    for (; queue[last].parent != last; last = queue[last].parent) {
        any_edge(queue[queue[last].parent].node, [&](const ProductEdge& edge) {
            if (edge.target == queue[last].node) {
                walk.edges.push_back(edge);
            }
            return edge.target == queue[last].node;
        });
    }
    walk.start = queue[last].node;
    std::ranges::reverse(walk.edges);
    return walk;
}

}  // namespace graft::temporal

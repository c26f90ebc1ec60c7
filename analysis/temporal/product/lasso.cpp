#include "analysis/temporal/product/lasso.hpp"

#include <algorithm>

#include "analysis/temporal/product/obligations.hpp"

namespace graft::temporal {
namespace {

/// The nearest way into a component need not give the shortest lasso, so in a small product the next ones are tried
/// too.
constexpr std::size_t most_entries = 32;
constexpr std::size_t nodes_for_all_entries = 1'000'000;

/// Goes to the nearest place that meets an obligation, again and again, and home when there is none. The way home may
/// enable another strongly fair action, but an obligation that is met stays met.
class CycleBuilder {
public:
    CycleBuilder(Product& product, const std::vector<Node>& component, Node home)
        : product_(product), obligations_(product), home_(home), here_(home) {
        for (const Node node : component) {
            inside_.insert(node);
        }
        obligations_.visit(home);
    }

    std::vector<ProductEdge> run() && {
        while (has_obligations() || here_ != home_) {
            has_obligations() ? meet_nearest_obligation() : walk_to([&](Node node) { return node == home_; });
        }
        return std::move(edges_);
    }

private:
    [[nodiscard]] bool has_obligations() const {
        return !obligations_.is_accepting() || obligations_.owed(false) + obligations_.owed(true) != 0;
    }

    void meet_nearest_obligation() {
        if (edges_.empty() && takes_shortest_cycle()) {
            return;
        }
        const std::size_t owed_weakly = obligations_.owed(false);
        std::optional<ProductEdge> last;
        walk_to([&](Node node) {
            last = edge_from(node, [&](const ProductEdge& edge) {
                return obligations_.gains_by(edge) || obligations_.gains_by(edge.target, owed_weakly);
            });
            return last.has_value();
        });
        take(*last);
    }

    /// The shortest cycle through home often meets every obligation.
    bool takes_shortest_cycle() {
        std::optional<ProductEdge> last;
        walk_to([&](Node node) {
            last = edge_from(node, [&](const ProductEdge& edge) { return edge.target == home_; });
            return last.has_value();
        });
        take(*last);
        if (!has_obligations()) {
            return true;
        }
        edges_.clear();
        obligations_.clear();
        obligations_.visit(home_);
        return false;
    }

    std::optional<ProductEdge> edge_from(Node node, const std::function<bool(const ProductEdge&)>& is_wanted) {
        std::optional<ProductEdge> found;
        product_.any_edge(node, [&](const ProductEdge& edge) {
            if (inside_.contains(edge.target) && is_wanted(edge)) {
                found = edge;
            }
            return found.has_value();
        });
        return found;
    }

    void walk_to(const Product::Predicate& is_goal) {
        const auto is_inside = [&](Node node) { return inside_.contains(node); };
        const Product::Walk walk = product_.shortest_walk({&here_, 1}, is_inside, is_goal).value();
        for (const ProductEdge& edge : walk.edges) {
            take(edge);
        }
    }

    void take(const ProductEdge& edge) {
        edges_.push_back(edge);
        obligations_.take(edge);
        obligations_.visit(edge.target);
        here_ = edge.target;
    }

    Product& product_;
    CycleObligations obligations_;
    NodeSet inside_;
    Node home_;
    Node here_;
    std::vector<ProductEdge> edges_;
};

}  // namespace

std::vector<Lasso::Hop> hops_of(const Product& product, std::span<const ProductEdge> edges) {
    std::vector<Lasso::Hop> hops;
    for (const ProductEdge& edge : edges) {
        hops.push_back({product.state(edge.source), edge.arc});
    }
    return hops;
}

Lasso lasso_into(Product& product, std::span<const Node> sources, const Product::Predicate& is_allowed,
                 const std::vector<std::vector<Node>>& components) {
    NodeSet goals;
    for (const std::vector<Node>& component : components) {
        for (const Node node : component) {
            goals.insert(node);
        }
    }
    Lasso best;
    const auto length = [](const Lasso& lasso) { return lasso.prefix.size() + lasso.cycle.size(); };
    const std::size_t entries = std::clamp<std::size_t>(nodes_for_all_entries / product.bound(), 1, most_entries);
    for (std::size_t entry = 0; entry < entries; ++entry) {
        const auto walk = product.shortest_walk(sources, is_allowed, [&](Node node) { return goals.contains(node); });
        if (!walk) {
            break;
        }
        goals.erase(walk->end());
        const auto entered = std::ranges::find_if(components, [&](const std::vector<Node>& component) {
            return std::ranges::count(component, walk->end()) != 0;
        });
        Lasso lasso{product.state(walk->start), hops_of(product, walk->edges),
                    hops_of(product, CycleBuilder(product, *entered, walk->end()).run())};
        tidy(lasso, product.system());
        if (entry == 0 || length(lasso) < length(best)) {
            best = std::move(lasso);
        }
    }
    return best;
}

void tidy(Lasso& lasso, const KripkeStructure& system) {
    auto& [start, prefix, cycle, end, ends_dead] = lasso;
    const auto is_idle = [&](const Lasso::Hop& hop) { return system.is_dead(hop.source); };
    std::erase_if(prefix, is_idle);
    std::erase_if(cycle, is_idle);

    for (std::size_t period = 1; period < cycle.size(); ++period) {
        if (cycle.size() % period == 0 &&
            std::ranges::equal(std::span(cycle).subspan(period), std::span(cycle).first(cycle.size() - period))) {
            cycle.resize(period);
        }
    }
    if (cycle.empty()) {
        end = prefix.empty() ? start : system.targets(prefix.back().source)[prefix.back().arc];
        ends_dead = system.is_dead(end);
        return;
    }
    std::size_t shared = 0;
    for (; !prefix.empty() && prefix.back() == cycle[cycle.size() - 1 - shared % cycle.size()]; ++shared) {
        prefix.pop_back();
    }
    std::rotate(cycle.begin(), cycle.end() - static_cast<std::ptrdiff_t>(shared % cycle.size()), cycle.end());
    end = cycle.front().source;
}

}  // namespace graft::temporal

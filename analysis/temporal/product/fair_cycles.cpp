// Tarjan's components, each tested for acceptance and weak fairness. Strong fairness is a Streett condition: the
// states that enable an action which their component never takes are removed, and the rest is split again (Emerson and
// Lei 1987; Latvala and Heljanko 2000). With k strongly fair actions, a node is visited at most k + 1 times.

#include <algorithm>

#include "analysis/temporal/product/lasso.hpp"
#include "analysis/temporal/product/obligations.hpp"

namespace graft::temporal {
namespace {

class ComponentSearch {
public:
    explicit ComponentSearch(Product& product) : product_(product), obligations_(product), finder_(product.bound()) {}

    std::vector<std::vector<Node>> run(std::span<const Node> region) && {
        split(region);
        while (!remainders_.empty()) {
            const std::vector<Node> remainder = std::move(remainders_.back());
            remainders_.pop_back();
            split(remainder);
        }
        return std::move(fair_);
    }

private:
    void split(std::span<const Node> region) {
        finder_.split(
            region, [&](Node node, ComponentFinder::EdgePosition& at) { return next_target(node, at); },
            [&](std::span<const Node> component, bool has_cycle) {
                if (has_cycle) {
                    examine(component);
                }
            });
    }

    /// Leaves out the moves of the automaton that lie on no accepting cycle.
    std::optional<Node> next_target(Node node, ComponentFinder::EdgePosition& at) {
        const std::span<const Product::Move> moves = product_.moves(node);
        const std::span<const StateNumber> targets = product_.system().targets(product_.state(node));
        for (; at.group < moves.size(); ++at.group, at.edge = 0) {
            if (moves[at.group].outlook == Automaton::Outlook::cycling && at.edge < targets.size()) {
                return product_.node(targets[at.edge++], moves[at.group].target);
            }
        }
        product_.watchdog().tick();
        return {};
    }

    void examine(std::span<const Node> component) {
        const bool has_fairness = product_.system().fair_actions().is_asked_for();
        obligations_.clear();
        for (const Node node : component) {
            obligations_.visit(node);
            const bool is_settled = product_.any_edge(node, [&](const ProductEdge& edge) {
                if (finder_.is_in_component(edge.target)) {
                    obligations_.take(edge);
                }
                return !has_fairness && obligations_.is_accepting();
            });
            if (is_settled) {
                break;
            }
        }
        if (!obligations_.is_accepting() || obligations_.owed(false) != 0) {
            return;
        }
        if (obligations_.owed(true) == 0) {
            fair_.emplace_back(component.begin(), component.end());
            return;
        }
        std::ranges::copy_if(component, std::back_inserter(remainders_.emplace_back()),
                             [&](Node node) { return !obligations_.enables_owed_action(node); });
    }

    Product& product_;
    CycleObligations obligations_;
    ComponentFinder finder_;
    std::vector<std::vector<Node>> remainders_;
    std::vector<std::vector<Node>> fair_;
};

}  // namespace

std::vector<std::vector<Node>> fair_components(Product& product, std::span<const Node> region) {
    product.watchdog().check(product.bound() * sizeof(std::uint32_t));
    return region.empty() ? std::vector<std::vector<Node>>() : ComponentSearch(product).run(region);
}

}  // namespace graft::temporal

#include "analysis/temporal/checker.hpp"

#include <algorithm>

#include "analysis/temporal/product/lasso.hpp"

namespace graft::temporal {

LtlChecker::LtlChecker(const KripkeStructure& system, StateNumber initial_states, std::unique_ptr<Automaton> automaton,
                       Watchdog& watchdog)
    : product_(system, std::move(automaton), watchdog) {
    for (StateNumber state = 0; state < initial_states; ++state) {
        initial_.push_back(product_.node(state, 0));
        reached_.insert(initial_.back());
    }
    waiting_ = initial_;
    probe_stack_.assign(initial_.rbegin(), initial_.rend());
}

bool LtlChecker::is_violation(Node node) {
    return std::ranges::count(product_.moves(node), Automaton::Outlook::violation, &Product::Move::outlook) != 0;
}

bool LtlChecker::spread() {
    std::vector<Node> level = std::exchange(waiting_, {});
    for (std::vector<Node> next; !level.empty(); level.swap(next), next.clear()) {
        for (const Node node : level) {
            if (!product_.system().is_expanded(product_.state(node))) {
                waiting_.push_back(node);
                continue;
            }
            ++expanded_;
            if (is_violation(node)) {
                return false;
            }
            if (!product_.moves(node).empty() &&
                product_.automaton().outlook(product_.location(node)) == Automaton::Outlook::cycling) {
                cycling_.push_back(node);
            }
            product_.any_edge(node, [&](const ProductEdge& edge) {
                if (reached_.insert(edge.target)) {
                    next.push_back(edge.target);
                }
                return false;
            });
        }
    }
    return true;
}

std::optional<Answer> LtlChecker::look(bool is_thorough) {
    const auto anywhere = [](Node) { return true; };
    if (!spread()) {
        // Every finite path can be made fair, so this needs no cycle.
        const Product::Walk walk =
            product_.shortest_walk(initial_, anywhere, [&](Node node) { return is_violation(node); }).value();
        return Answer{false, Lasso{product_.state(walk.start), hops_of(product_, walk.edges)}};
    }
    if ((is_thorough || waiting_.empty()) && std::exchange(cycling_examined_, cycling_.size()) != cycling_.size()) {
        if (const auto components = fair_components(product_, cycling_); !components.empty()) {
            return Answer{false, lasso_into(product_, initial_, anywhere, components)};
        }
    }
    return waiting_.empty() ? std::optional(Answer{true}) : std::nullopt;
}

void LtlChecker::probe(const std::function<bool(StateNumber)>& expand) {
    while (!probe_stack_.empty()) {
        const Node node = probe_stack_.back();
        if (!product_.system().is_expanded(product_.state(node)) && !expand(product_.state(node))) {
            return;
        }
        probe_stack_.pop_back();
        if (!probed_.insert(node)) {
            continue;
        }
        const auto first = static_cast<std::ptrdiff_t>(probe_stack_.size());
        product_.any_edge(node, [&](const ProductEdge& edge) {
            if (!probed_.contains(edge.target)) {
                probe_stack_.push_back(edge.target);
            }
            return false;
        });
        // The first arcs go first, and before all others those along which the automaton comes nearer to accepting.
        std::reverse(probe_stack_.begin() + first, probe_stack_.end());
        std::stable_sort(probe_stack_.begin() + first, probe_stack_.end(), [&](Node left, Node right) {
            const Automaton& automaton = product_.automaton();
            return automaton.outlook(product_.location(left)) < automaton.outlook(product_.location(right));
        });
    }
}

}  // namespace graft::temporal

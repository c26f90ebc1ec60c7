// Tarjan's components, each tested for acceptance and weak fairness. Strong fairness is a Streett condition: the
// states that enable an action which their component never takes are removed, and the rest is split again (Emerson and
// Lei 1987; Latvala and Heljanko 2000). With k strongly fair actions, a node is visited at most k + 1 times.

#include "analysis/temporal/fair_cycles.hpp"

#include <algorithm>

#include "analysis/temporal/debts.hpp"

namespace graft::temporal {
namespace {

class ComponentSearch {
public:
    explicit ComponentSearch(Product& product) : product_(product), debts_(product) {
        product.watchdog().check(product.bound() * sizeof(std::uint32_t));
        index_.assign(product.bound(), outside);
    }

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
    // An index is one of these, or the node's position on the stack.
    static constexpr std::uint32_t outside = ~0U;
    static constexpr std::uint32_t examined = outside - 1;
    static constexpr std::uint32_t unvisited = outside - 2;

    struct Frame {
        Node node = 0;
        std::uint32_t low = 0;
        std::uint32_t move = 0;
        std::uint32_t arc = 0;
        bool has_loop = false;
    };

    void split(std::span<const Node> region) {
        for (const Node node : region) {
            index_[node] = unvisited;
        }
        for (const Node root : region) {
            if (index_[root] == unvisited) {
                enter(root);
            }
            while (!frames_.empty()) {
                const std::optional<Node> child = next_child(frames_.back());
                child ? enter(*child) : leave();
            }
        }
    }

    void enter(Node node) {
        product_.watchdog().tick();
        index_[node] = static_cast<std::uint32_t>(stack_.size());
        stack_.push_back(node);
        frames_.push_back({node, index_[node]});
    }

    std::optional<Node> next_child(Frame& frame) {
        const std::span<const Product::Move> moves = product_.moves(frame.node);
        const std::span<const StateNumber> targets = product_.system().targets(product_.state(frame.node));
        for (; frame.move < moves.size(); ++frame.move, frame.arc = 0) {
            const Product::Move move = moves[frame.move];
            while (move.outlook == Automaton::Outlook::cycling && frame.arc < targets.size()) {
                const Node target = product_.node(targets[frame.arc++], move.target);
                if (index_[target] == unvisited) {
                    return target;
                }
                frame.low = std::min(frame.low, index_[target]);
                frame.has_loop |= target == frame.node;
            }
        }
        return {};
    }

    void leave() {
        const Frame frame = frames_.back();
        frames_.pop_back();
        if (frame.low != index_[frame.node]) {
            frames_.back().low = std::min(frames_.back().low, frame.low);
            return;
        }
        const std::span<const Node> component = std::span(stack_).subspan(frame.low);
        if (component.size() > 1 || frame.has_loop) {
            mark(component, examined);
            examine(component);
        }
        mark(component, outside);
        stack_.resize(frame.low);
    }

    void mark(std::span<const Node> nodes, std::uint32_t index) {
        for (const Node node : nodes) {
            index_[node] = index;
        }
    }

    void examine(std::span<const Node> component) {
        const bool has_fairness = product_.system().fair_actions().is_asked_for();
        debts_.clear();
        for (const Node node : component) {
            debts_.visit(node);
            const bool is_settled = product_.any_edge(node, [&](const ProductEdge& edge) {
                if (index_[edge.target] == examined) {
                    debts_.take(edge);
                }
                return !has_fairness && debts_.is_accepting();
            });
            if (is_settled) {
                break;
            }
        }
        if (!debts_.is_accepting() || debts_.owed(false) != 0) {
            return;
        }
        if (debts_.owed(true) == 0) {
            fair_.emplace_back(component.begin(), component.end());
            return;
        }
        std::ranges::copy_if(component, std::back_inserter(remainders_.emplace_back()),
                             [&](Node node) { return !debts_.enables_owed_action(node); });
    }

    Product& product_;
    Debts debts_;
    std::vector<std::uint32_t> index_;
    std::vector<Node> stack_;
    std::vector<Frame> frames_;
    std::vector<std::vector<Node>> remainders_;
    std::vector<std::vector<Node>> fair_;
};

}  // namespace

std::vector<std::vector<Node>> fair_components(Product& product, std::span<const Node> region) {
    return region.empty() ? std::vector<std::vector<Node>>() : ComponentSearch(product).run(region);
}

}  // namespace graft::temporal

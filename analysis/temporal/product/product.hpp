#pragma once

#include <functional>
#include <optional>

#include "analysis/temporal/ltl/automaton.hpp"

namespace graft::temporal {

/// A state and a location. Nodes are numbered in pages of 64 states that share a location, so that tables about them
/// are plain arrays, and no edge is stored.
using Node = std::uint32_t;

struct ProductEdge {
    Node source = 0;
    std::uint32_t arc = 0;  ///< Among those of the source's state.
    std::uint32_t promises = 0;
    Node target = 0;
};

class NodeSet {
public:
    [[nodiscard]] bool contains(Node node) const {
        return node / 64 < words_.size() && (words_[node / 64] & bit(node)) != 0;
    }
    /// Whether it is new.
    bool insert(Node node) {
        if (node / 64 >= words_.size()) [[unlikely]] {
            words_.resize(node / 32 + 1);
        }
        const bool is_new = (words_[node / 64] & bit(node)) == 0;
        words_[node / 64] |= bit(node);
        return is_new;
    }
    void erase(Node node) { words_[node / 64] &= ~bit(node); }

private:
    static std::uint64_t bit(Node node) { return std::uint64_t{1} << node % 64; }

    std::vector<std::uint64_t> words_;
};

/// The system as an automaton reads it. It grows with the system.
class Product {
public:
    struct Move {
        Location target = 0;
        std::uint32_t promises = 0;
        Automaton::Outlook outlook{};
    };
    using Predicate = std::function<bool(Node)>;

    Product(const KripkeStructure& system, std::unique_ptr<Automaton> automaton, Watchdog& watchdog)
        : system_(system), automaton_(std::move(automaton)), watchdog_(watchdog), locations_(1) {}

    [[nodiscard]] const KripkeStructure& system() const { return system_; }
    [[nodiscard]] const Automaton& automaton() const { return *automaton_; }
    [[nodiscard]] Watchdog& watchdog() const { return watchdog_; }

    Node node(StateNumber state, Location location) {
        const std::vector<Node>& pages = locations_[location].pages;
        const std::size_t page = state / page_size;
        return (page < pages.size() && pages[page] != no_page ? pages[page] : add_page(page, location)) +
               state % page_size;
    }
    [[nodiscard]] StateNumber state(Node node) const { return pages_[node / page_size].first_state + node % page_size; }
    [[nodiscard]] Location location(Node node) const { return pages_[node / page_size].location; }
    /// More than every node so far.
    [[nodiscard]] std::size_t bound() const { return pages_.size() * page_size; }

    /// Of a node whose state is expanded. They stay where they are.
    std::span<const Move> moves(Node node) {
        const auto& known = locations_[location(node)].moves;
        const std::uint32_t valuation = system_.valuation_number(state(node));
        return valuation < known.size() && known[valuation] ? *known[valuation] : find_moves(location(node), valuation);
    }

    /// Calls `visit` on the edges that leave a node whose state is expanded, until it returns true.
    template <typename Visit>
    bool any_edge(Node source, const Visit& visit) {
        const std::span<const StateNumber> targets = system_.targets(state(source));
        watchdog_.tick();
        for (const Move& move : moves(source)) {
            for (std::uint32_t arc = 0; arc < targets.size(); ++arc) {
                if (visit(ProductEdge{source, arc, move.promises, node(targets[arc], move.target)})) {
                    return true;
                }
            }
        }
        return false;
    }

    struct Walk {
        Node start = 0;
        std::vector<ProductEdge> edges;

        [[nodiscard]] Node end() const { return edges.empty() ? start : edges.back().target; }
    };
    /// A shortest walk from one of the sources to a goal, over allowed nodes whose states are expanded.
    std::optional<Walk> shortest_walk(std::span<const Node> sources, const Predicate& is_allowed,
                                      const Predicate& is_goal);

private:
    static constexpr std::uint32_t page_size = 64;
    static constexpr Node no_page = ~Node{0};

    struct Page {
        StateNumber first_state = 0;
        Location location = 0;
    };
    struct PerLocation {
        std::vector<Node> pages;
        std::vector<std::optional<std::vector<Move>>> moves;  ///< By valuation.
    };

    Node add_page(std::size_t page, Location location);
    std::span<const Move> find_moves(Location location, std::uint32_t valuation);

    const KripkeStructure& system_;
    std::unique_ptr<Automaton> automaton_;
    Watchdog& watchdog_;
    std::vector<Page> pages_;
    std::vector<PerLocation> locations_;
    NodeSet seen_;  ///< Empty between walks.
};

}  // namespace graft::temporal

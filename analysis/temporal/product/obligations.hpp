#pragma once

#include "analysis/temporal/product/product.hpp"

namespace graft::temporal {

/// What a cycle through some nodes and edges still lacks to be accepting and fair.
class CycleObligations {
public:
    explicit CycleObligations(const Product& product)
        : product_(product), system_(product.system()), fair_(system_.fair_actions()), tallies_(fair_.size()) {}

    void clear();
    void visit(Node node);
    void take(const ProductEdge& edge) {
        if (!has_edge_ || (!promises_.empty() && edge.promises != last_promises_)) {
            keep_promises(edge.promises);
        }
        for (const ActionNumber action : actions(edge)) {
            tally(action).is_taken = true;
        }
    }

    /// Whether there is an edge, and no promise is open on all edges.
    [[nodiscard]] bool is_accepting() const { return has_edge_ && promises_.empty(); }
    /// How many actions of that strength are due and not taken.
    [[nodiscard]] std::size_t owed(bool strong) const;
    [[nodiscard]] bool enables_owed_action(Node node) const;

    /// Whether visiting the node would meet an obligation. `owed_weakly` is `owed(false)`.
    [[nodiscard]] bool gains_by(Node node, std::size_t owed_weakly);
    [[nodiscard]] bool gains_by(const ProductEdge& edge) const;

private:
    struct Tally {
        std::uint64_t stamp = 0;  ///< Tells whether the current state has been counted.
        std::uint32_t enabling_visits = 0;
        bool is_taken = false;
        bool is_listed = false;
    };

    [[nodiscard]] std::span<const ActionNumber> actions(const ProductEdge& edge) const {
        const std::span<const KindNumber> kinds = system_.kinds(product_.state(edge.source));
        return kinds.empty() ? std::span<const ActionNumber>() : fair_.of(kinds[edge.arc]);
    }
    Tally& tally(ActionNumber action) {
        if (!std::exchange(tallies_[action].is_listed, true)) {
            listed_.push_back(action);
        }
        return tallies_[action];
    }
    [[nodiscard]] bool owes(ActionNumber action) const;
    void keep_promises(std::uint32_t set);
    [[nodiscard]] bool any_enabled(Node node, const auto& holds) const;
    /// Calls `visit` once on each action that is enabled at the node.
    template <typename Visit>
    void for_each_enabled(Node node, const Visit& visit);

    const Product& product_;
    const KripkeStructure& system_;
    const FairActions& fair_;
    bool has_edge_ = false;
    std::vector<std::uint32_t> promises_;
    std::uint32_t last_promises_ = 0;
    std::uint32_t visits_ = 0;
    std::uint64_t stamp_ = 0;
    std::vector<Tally> tallies_;
    std::vector<ActionNumber> listed_;
};

}  // namespace graft::temporal

#include "analysis/temporal/product/obligations.hpp"

#include <algorithm>
#include <tuple>

namespace graft::temporal {

void CycleObligations::clear() {
    for (const ActionNumber action : listed_) {
        tallies_[action] = {};
    }
    listed_.clear();
    has_edge_ = false;
    visits_ = 0;
}

bool CycleObligations::any_enabled(Node node, const auto& holds) const {
    const auto holds_of_kind = [&](KindNumber kind) { return std::ranges::any_of(fair_.of(kind), holds); };
    return std::ranges::any_of(system_.kinds(product_.state(node)), holds_of_kind) ||
           std::ranges::any_of(system_.postponed_kinds(product_.state(node)), holds_of_kind);
}

template <typename Visit>
void CycleObligations::for_each_enabled(Node node, const Visit& visit) {
    ++stamp_;
    std::ignore = any_enabled(node, [&](ActionNumber action) {
        if (std::exchange(tallies_[action].stamp, stamp_) != stamp_) {
            visit(action);
        }
        return false;
    });
}

void CycleObligations::visit(Node node) {
    ++visits_;
    for_each_enabled(node, [&](ActionNumber action) { ++tally(action).enabling_visits; });
    fair_.for_each_renewed(product_.state(node), [&](ActionNumber action) { tally(action).is_taken = true; });
}

void CycleObligations::keep_promises(std::uint32_t set) {
    const std::span<const std::uint32_t> open = product_.automaton().promises(set);
    if (!std::exchange(has_edge_, true)) {
        promises_.assign(open.begin(), open.end());
    }
    std::erase_if(promises_, [&](std::uint32_t promise) { return !std::ranges::binary_search(open, promise); });
    last_promises_ = set;
}

bool CycleObligations::owes(ActionNumber action) const {
    const Tally& tally = tallies_[action];
    return !tally.is_taken && (fair_.is_strong(action) ? tally.enabling_visits != 0 : tally.enabling_visits == visits_);
}

std::size_t CycleObligations::owed(bool strong) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        listed_, [&](ActionNumber action) { return fair_.is_strong(action) == strong && owes(action); }));
}

bool CycleObligations::enables_owed_action(Node node) const {
    return any_enabled(node, [&](ActionNumber action) { return owes(action); });
}

bool CycleObligations::gains_by(Node node, std::size_t owed_weakly) {
    for_each_enabled(node,
                     [&](ActionNumber action) { owed_weakly -= !fair_.is_strong(action) && owes(action) ? 1 : 0; });
    bool gains = owed_weakly != 0;
    fair_.for_each_renewed(product_.state(node), [&](ActionNumber action) { gains |= owes(action); });
    return gains;
}

bool CycleObligations::gains_by(const ProductEdge& edge) const {
    return !has_edge_ || !std::ranges::includes(product_.automaton().promises(edge.promises), promises_) ||
           std::ranges::any_of(actions(edge), [&](ActionNumber action) { return owes(action); });
}

}  // namespace graft::temporal

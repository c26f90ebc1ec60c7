#include "analysis/lts/linear_time.hpp"

namespace graft::lts {
namespace {

/// Each state keeps its least offers as loops.
Lts determinised(Subsets& subsets, const std::vector<StateNumber>& initial) {
    Lts result{subsets.lts().labels};
    if (!initial.empty()) {
        result.initial = {subsets.closure(initial)};
    }
    std::vector<Move> moves;
    for (SetNumber set = 0; set < subsets.count(); ++set) {
        moves.clear();
        for (const StateNumber state : subsets.states(set)) {
            std::ranges::copy_if(subsets.lts().from(state), std::back_inserter(moves), [&](const Move& move) {
                return !subsets.is_silent(move.label) && !subsets.is_offer(move.label);
            });
        }
        make_set(moves);
        for (auto move = moves.begin(); move != moves.end();) {
            const LabelNumber label = move->label;
            std::vector<StateNumber> targets;
            for (; move != moves.end() && move->label == label; ++move) {
                targets.push_back(move->target);
            }
            result.moves.push_back({label, subsets.closure(std::move(targets))});
        }
        for (const LabelNumber offer : subsets.least_offers(set)) {
            result.moves.push_back({offer, set});
        }
        result.close_state();
    }
    return result;
}

/// A state with no offer gets a silent loop. One that may refuse some of its labels gets a silent step for each offer.
Lts with_offers_as_states(const Lts& lts, const Subsets& subsets) {
    Lts result{lts.labels, lts.initial};
    std::vector<Move> stable;  // The offer and the owner of each further state.
    for (StateNumber state = 0; state < lts.states(); ++state) {
        const std::span<const Move> moves = lts.from(state);
        const auto offers = std::ranges::find_if(moves, [&](const Move& move) { return subsets.is_offer(move.label); });
        result.moves.insert(result.moves.end(), moves.begin(), offers);
        if (offers == moves.end()) {
            result.moves.push_back({tau, state});
        }
        for (const Move& offer : std::span(offers, moves.end())) {
            if (std::ssize(subsets.offered(offer.label)) < offers - moves.begin()) {
                result.moves.push_back({tau, static_cast<StateNumber>(lts.states() + stable.size())});
                stable.push_back(offer);
            }
        }
        result.close_state();
    }
    for (const Move& offer : stable) {
        for (const LabelNumber label : subsets.offered(offer.label)) {
            result.moves.push_back(lts.from(offer.target, label).front());
        }
        result.close_state();
    }
    return result;
}

}  // namespace

Lts normal_form(const Lts& lts, Equivalence under, Budget& budget) {
    Sides sides{{lts.initial, {}}};
    Subsets subsets(lts, under, sides, budget);
    Lts smallest = strong_quotient(determinised(subsets, sides.initial[0]), budget).lts;
    if (under == Equivalence::failures) {
        return strong_quotient(with_offers_as_states(smallest, subsets), budget).lts;
    }
    return smallest;
}

}  // namespace graft::lts

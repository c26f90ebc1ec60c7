#include "analysis/lts/linear_time.hpp"

namespace graft::lts {

std::size_t affordable_moves(const Lts& lts) {
    return 4 * lts.moves.size() + (std::size_t{1} << 22U);
}

Subsets::Subsets(const Lts& lts, Equivalence under, Sides& sides, Budget& budget)
    : is_weak_(under != Equivalence::trace), budget_(budget) {
    const auto adopt = [&](Quotient quotient) {
        sides = quotient.image(sides);
        lts_ = std::move(quotient.lts);
    };
    adopt(is_weak_ ? branching_quotient(lts, under == Equivalence::failures, budget) : strong_quotient(lts, budget));
    if (under == Equivalence::failures) {
        mark_offers();
    }
    const auto is_tau = [](const Move& move) { return move.label == tau; };
    if (is_weak_ && !sides.coincide() && std::ranges::any_of(lts_.moves, is_tau)) {
        if (const std::optional<Lts> saturation = saturated(lts_, affordable_moves(lts_), budget)) {
            adopt(weak_quotient(lts_, *saturation, budget));
        }
    }
    is_in_closure_.resize(lts_.states());
}

/// Takes the place of the loops that mark divergence.
void Subsets::mark_offers() {
    Lts marked{lts_.labels, lts_.initial};
    std::vector<LabelNumber> labels;
    for (StateNumber state = 0; state < lts_.states(); ++state) {
        bool is_stable = true;
        labels.clear();
        for (const Move& move : lts_.from(state)) {
            is_stable &= move.label != tau && move.label != divergence_label(lts_);
            if (move.label != divergence_label(lts_)) {
                marked.moves.push_back(move);
                labels.push_back(move.label);
            }
        }
        if (is_stable) {
            make_set(labels);
            marked.moves.push_back(
                {static_cast<LabelNumber>(lts_.labels.size() + offers_.insert(labels).first), state});
        }
        marked.close_state();
    }
    lts_ = std::move(marked);
}

SetNumber Subsets::closure(std::vector<StateNumber> states) {
    budget_.tick_for(states.size());
    const auto is_known = [&](StateNumber state) {
        const bool known = is_in_closure_[state];
        is_in_closure_[state] = true;
        return known;
    };
    std::erase_if(states, is_known);
    for (std::size_t done = 0; is_weak_ && done < states.size(); ++done) {
        budget_.tick();
        for (const Move& move : lts_.from(states[done], tau)) {
            if (!is_known(move.target)) {
                states.push_back(move.target);
            }
        }
    }
    for (const StateNumber state : states) {
        is_in_closure_[state] = false;
    }
    std::ranges::sort(states);
    const SetNumber set = sets_.insert(states).first;
    if (set >= budget_.limits().max_states.value_or(none)) {
        throw Stopped(StopReason::max_states);
    }
    return set;
}

SetNumber Subsets::after(SetNumber set, LabelNumber label) {
    const auto [step, is_new] = steps_.insert(std::array{set, label});
    if (is_new) {
        std::vector<StateNumber> targets;
        for (const StateNumber state : sets_[set]) {
            budget_.tick();
            std::ranges::transform(lts_.from(state, label), std::back_inserter(targets), &Move::target);
        }
        targets_.push_back(closure(std::move(targets)));
    }
    return targets_[step];
}

const std::vector<LabelNumber>& Subsets::least_offers(SetNumber set) {
    const auto [entry, is_new] = least_offers_.try_emplace(set);
    std::vector<LabelNumber>& least = entry->second;
    if (!is_new) {
        return least;
    }
    std::vector<std::pair<std::size_t, LabelNumber>> by_size;
    for (const StateNumber state : sets_[set]) {
        const std::span<const Move> moves = lts_.from(state);
        for (auto move = moves.rbegin(); move != moves.rend() && is_offer(move->label); ++move) {
            by_size.emplace_back(offered(move->label).size(), move->label);
        }
    }
    make_set(by_size);
    for (const auto& candidate : by_size) {
        const auto is_within = [&](LabelNumber smaller) {
            budget_.tick();
            return std::ranges::includes(offered(candidate.second), offered(smaller));
        };
        if (std::ranges::none_of(least, is_within)) {
            least.push_back(candidate.second);
        }
    }
    return least;
}

}  // namespace graft::lts

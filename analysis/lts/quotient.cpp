#include "analysis/lts/quotient.hpp"

#include <cassert>

#include "analysis/lts/refine/signature_rounds.hpp"
#include "base/components.hpp"

namespace graft::lts {
namespace {

std::vector<BlockNumber> bisimilarity(const Lts& lts, LabelNumber silent, Budget& budget) {
    SignatureRounds rounds(lts, silent, budget);
    while (rounds.refine()) {
        if (rounds.is_wasteful()) {
            return refine_by_smaller_halves(lts, silent, rounds, budget);
        }
    }
    return rounds.blocks();
}

/// The lowest state of a class has no inert step, and so it has all the steps of its class.
Quotient quotient_by_lowest_states(const Lts& lts, LabelNumber silent, Budget& budget) {
    // The inner type is named, or GCC 12 destroys its members twice when a limit throws.
    Quotient quotient{Lts{.labels = lts.labels}, bisimilarity(lts, silent, budget)};
    std::vector<StateNumber> class_of_block(lts.states(), none);
    std::vector<StateNumber> lowest;
    lowest.reserve(lts.states());
    for (StateNumber state = 0; state < lts.states(); ++state) {
        StateNumber& number = class_of_block[quotient.class_of[state]];
        if (number == none) {
            number = static_cast<StateNumber>(lowest.size());
            lowest.push_back(state);
        }
        quotient.class_of[state] = number;
    }
    quotient.lts.first.reserve(lowest.size() + 1);
    quotient.lts.moves.reserve(lts.moves.size());
    for (const StateNumber state : lowest) {
        for (const Move& move : lts.from(state)) {
            quotient.lts.moves.push_back({move.label, quotient.class_of[move.target]});
        }
        quotient.lts.close_state();
    }
    quotient.lts.initial = quotient.image(lts.initial);
    return quotient;
}

/// Appends the moves of `state` in `source`, which may be `lts` itself, under their own label or another.
void copy_moves(Lts& lts, const Lts& source, StateNumber state, LabelNumber label = none) {
    for (std::uint32_t position = source.first[state]; position < source.first[state + 1]; ++position) {
        const Move move = source.moves[position];
        lts.moves.push_back({label == none ? move.label : label, move.target});
    }
}

}  // namespace

std::vector<StateNumber> Quotient::image(const std::vector<StateNumber>& states) const {
    std::vector<StateNumber> classes(states.size());
    std::ranges::transform(states, classes.begin(), [&](StateNumber state) { return class_of[state]; });
    make_set(classes);
    return classes;
}

Sides Quotient::image(const Sides& sides) const {
    return {{image(sides.initial[0]), image(sides.initial[1])}};
}

Quotient contract_silent_cycles(const Lts& lts, bool mark_divergence, Budget& budget) {
    std::vector<StateNumber> class_of(lts.states());
    std::vector<bool> diverges;
    const auto next_silent = [&](StateNumber state, ComponentFinder::EdgePosition& at) {
        budget.tick();
        const std::uint32_t move = lts.first[state] + at.edge++;
        const bool is_silent = move < lts.first[state + 1] && lts.moves[move].label == tau;
        return is_silent ? std::optional(lts.moves[move].target) : std::nullopt;
    };
    ComponentFinder(lts.states()).split_all(next_silent, [&](std::span<const StateNumber> states, bool has_cycle) {
        // A state whose only step is silent joins its successor, which does away with plain silent chains.
        const std::span<const Move> moves = lts.from(states.front());
        if (!has_cycle && moves.size() == 1 && moves.front().label == tau) {
            class_of[states.front()] = class_of[moves.front().target];
            return;
        }
        for (const StateNumber state : states) {
            class_of[state] = static_cast<StateNumber>(diverges.size());
        }
        diverges.push_back(has_cycle && mark_divergence);
    });
    return merge_classes(lts, std::move(class_of), static_cast<StateNumber>(diverges.size()), diverges);
}

Quotient strong_quotient(const Lts& lts, Budget& budget) {
    return quotient_by_lowest_states(lts, none, budget);
}

Quotient branching_quotient(const Lts& lts, bool mark_divergence, Budget& budget) {
    if (std::ranges::none_of(lts.moves, [](const Move& move) { return move.label == tau; })) {
        return strong_quotient(lts, budget);
    }
    Quotient contraction = contract_silent_cycles(lts, mark_divergence, budget);
    Quotient quotient = quotient_by_lowest_states(contraction.lts, tau, budget);
    for (StateNumber& number : contraction.class_of) {
        number = quotient.class_of[number];
    }
    return {std::move(quotient.lts), std::move(contraction.class_of)};
}

std::optional<Lts> saturated(const Lts& lts, std::size_t most_moves, Budget& budget) {
    std::size_t copied = 0;
    const auto copy = [&](Lts& to, const Lts& from, StateNumber state, LabelNumber label) {
        budget.tick_for(from.from(state).size());
        copied += from.from(state).size();
        if (copied <= most_moves) {
            copy_moves(to, from, state, label);
        }
    };
    Lts closure;
    for (StateNumber state = 0; state < lts.states(); ++state) {
        closure.moves.push_back({tau, state});
        for (const Move& move : lts.from(state, tau)) {
            assert(move.target < state);  // So its closure is complete.
            copy(closure, closure, move.target, none);
        }
        closure.close_state();
    }
    Lts weak{lts.labels, lts.initial};
    for (StateNumber state = 0; state < lts.states(); ++state) {
        weak.moves.push_back({tau, state});
        for (const Move& move : lts.from(state)) {
            copy(weak, move.label == tau ? weak : closure, move.target, move.label == tau ? none : move.label);
        }
        weak.close_state();
    }
    return copied <= most_moves ? std::optional(std::move(weak)) : std::nullopt;
}

Quotient weak_quotient(const Lts& lts, const Lts& saturation, Budget& budget) {
    Quotient classes = strong_quotient(saturation, budget);
    return merge_classes(lts, std::move(classes.class_of), classes.lts.states());
}

Quotient merge_classes(const Lts& lts, std::vector<StateNumber> class_of, StateNumber classes,
                       const std::vector<bool>& diverges) {
    std::vector<StateNumber> first_member(classes, none);
    std::vector<StateNumber> next_member(lts.states());
    for (StateNumber state = 0; state < lts.states(); ++state) {
        next_member[state] = std::exchange(first_member[class_of[state]], state);
    }
    Quotient quotient{{.labels = lts.labels}, std::move(class_of)};
    Lts& merged = quotient.lts;
    merged.first.reserve(std::size_t{classes} + 1);
    merged.moves.reserve(lts.moves.size());
    for (StateNumber number = 0; number < classes; ++number) {
        for (StateNumber state = first_member[number]; state != none; state = next_member[state]) {
            for (const Move& move : lts.from(state)) {
                if (const StateNumber target = quotient.class_of[move.target]; move.label != tau || target != number) {
                    merged.moves.push_back({move.label, target});
                }
            }
        }
        if (!diverges.empty() && diverges[number]) {
            merged.moves.push_back({divergence_label(lts), number});
        }
        merged.close_state();
    }
    merged.initial = quotient.image(lts.initial);
    return quotient;
}

}  // namespace graft::lts

#pragma once

// Bisimulation quotients. A system is *descending* if its silent steps all lead to lower states.

#include "analysis/lts/budget.hpp"

namespace graft::lts {

/// Two systems as one, with the initial states of each. These stay up to date as the system is reduced.
struct Sides {
    std::array<std::vector<StateNumber>, 2> initial;

    [[nodiscard]] bool coincide() const { return initial[0] == initial[1]; }
};

struct Quotient {
    Lts lts;
    std::vector<StateNumber> class_of;

    /// The classes of some states, as a set.
    [[nodiscard]] std::vector<StateNumber> image(const std::vector<StateNumber>& states) const;
    [[nodiscard]] Sides image(const Sides& sides) const;
};

/// The label, without a name, of the loop that marks divergence in a descending system.
inline LabelNumber divergence_label(const Lts& lts) {
    return static_cast<LabelNumber>(lts.labels.size());
}

/// A descending system that is branching bisimilar to `lts`.
Quotient contract_silent_cycles(const Lts& lts, bool mark_divergence, Budget& budget);

Quotient strong_quotient(const Lts& lts, Budget& budget);

/// It is descending.
Quotient branching_quotient(const Lts& lts, bool mark_divergence, Budget& budget);

/// The weak steps of a descending system, with a silent loop at each state. Nothing if that takes more than about
/// `most_moves`.
std::optional<Lts> saturated(const Lts& lts, std::size_t most_moves, Budget& budget);

/// Of a descending system, given its weak steps.
Quotient weak_quotient(const Lts& lts, const Lts& saturation, Budget& budget);

/// The system of the classes, with the steps of all their members but the silent ones within a class.
Quotient merge_classes(const Lts& lts, std::vector<StateNumber> class_of, StateNumber classes,
                       const std::vector<bool>& diverges = {});

/// A formula that tells the sides apart, given that no two states of `minimal` are bisimilar. `modality` is `step`
/// for strong bisimilarity, `weak_step` for that of a saturation, and `until` for branching in a descending system.
Witness distinguishing_formula(const Lts& minimal, const Sides& sides, ModalFormula::Kind modality, Budget& budget);

}  // namespace graft::lts

#pragma once

#include <unordered_map>

#include "analysis/lts/quotient.hpp"
#include "analysis/lts/sequence_table.hpp"

namespace graft::lts {

using SetNumber = std::uint32_t;

/// A system that is reduced for questions about traces or failures, and its subset construction, built on demand.
///
/// For failures, each stable state has a loop whose label stands for what the state offers. With those, weak
/// bisimilarity keeps failures as it keeps weak traces.
class Subsets {
public:
    /// `sides` are renumbered with the states.
    Subsets(const Lts& lts, Equivalence under, Sides& sides, Budget& budget);

    [[nodiscard]] const Lts& lts() const { return lts_; }
    [[nodiscard]] SetNumber count() const { return sets_.size(); }
    /// Sorted. Valid until another set is made.
    [[nodiscard]] std::span<const StateNumber> states(SetNumber set) const { return sets_[set]; }
    /// These states, and under a weak relation those that they reach silently.
    SetNumber closure(std::vector<StateNumber> states);
    SetNumber after(SetNumber set, LabelNumber label);

    [[nodiscard]] bool is_silent(LabelNumber label) const { return label == tau && is_weak_; }
    [[nodiscard]] bool is_offer(LabelNumber label) const { return label >= lts_.labels.size(); }
    /// The labels that an offer stands for, sorted.
    [[nodiscard]] std::span<const LabelNumber> offered(LabelNumber offer) const {
        return offers_[offer - lts_.labels.size()];
    }
    /// The offers of a set's stable states, without those that include another.
    const std::vector<LabelNumber>& least_offers(SetNumber set);

private:
    void mark_offers();

    Lts lts_;
    bool is_weak_;
    Budget& budget_;
    SequenceTable<LabelNumber> offers_;
    SequenceTable<StateNumber> sets_;
    SequenceTable<std::uint32_t> steps_;  ///< The (set, label) of each of `targets_`.
    std::vector<SetNumber> targets_;
    std::unordered_map<SetNumber, std::vector<LabelNumber>> least_offers_;
    std::vector<bool> is_in_closure_;
};

/// How many moves a saturation may have where it is only a short cut.
std::size_t affordable_moves(const Lts& lts);

/// A shortest trace or refusal that one of the `suspects` has and the other side lacks. Gives up, with nothing, after
/// about `most_work` steps.
std::optional<Witness> shortest_excess(const Lts& both, Sides sides, std::span<const Side> suspects, Equivalence under,
                                       Budget& budget, std::size_t most_work = SIZE_MAX);

Lts normal_form(const Lts& lts, Equivalence under, Budget& budget);

}  // namespace graft::lts

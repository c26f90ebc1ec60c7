#pragma once

#include "analysis/lts/sequence_table.hpp"
#include "analysis/space/state_graph.hpp"
#include "analysis/temporal/product/fair_actions.hpp"
#include "engine/watchdog.hpp"

namespace graft::temporal {

using engine::Watchdog;

/// The atoms that are true in a state, a bit each.
using Valuation = std::span<const std::uint64_t>;

inline bool is_true(Valuation valuation, std::uint32_t atom) {
    return (valuation[atom / 64] >> atom % 64 & 1U) != 0;
}

/// The explored part of a state space, with the atoms that hold in each state. A dead state has one arc, to itself,
/// which is no action. A state that has not been expanded has none.
///
/// A step that never ends leads to a dead copy of its source, so that the run stays there for ever. The search does
/// not know those copies, so they shift the numbers of the states that it finds later.
class KripkeStructure {
public:
    KripkeStructure(const Plan& plan, StateNumber initial_states, Watchdog& watchdog);

    void add(const StateView& state);

    /// The states that have been found.
    [[nodiscard]] StateNumber size() const { return graph_.size(); }
    [[nodiscard]] StateNumber expanded_states() const { return graph_.expanded_states(); }
    [[nodiscard]] bool is_expanded(StateNumber state) const { return graph_.is_expanded(state); }
    [[nodiscard]] bool is_dead(StateNumber state) const { return is_dead_[state]; }
    [[nodiscard]] bool is_divergent_copy(StateNumber state) const { return std::ranges::binary_search(copies_, state); }
    /// The search's number for a state that is no copy.
    [[nodiscard]] StateNumber number_in_search(StateNumber state) const {
        return state - static_cast<StateNumber>(std::ranges::lower_bound(copies_, state) - copies_.begin());
    }

    [[nodiscard]] std::span<const StateNumber> targets(StateNumber state) const { return graph_.targets(state); }
    /// One for each target, or none at all without fairness.
    [[nodiscard]] std::span<const KindNumber> kinds(StateNumber state) const { return graph_.labels(state); }
    /// Those of the steps that a reduction has left out. Fairness must know that they are enabled.
    [[nodiscard]] std::span<const KindNumber> postponed_kinds(StateNumber state) const {
        return state < postponed_numbers_.size() ? postponed_[postponed_numbers_[state]]
                                                 : std::span<const KindNumber>();
    }
    [[nodiscard]] const StepKind& kind(KindNumber number) const { return kinds_[number]; }
    [[nodiscard]] std::uint32_t valuation_number(StateNumber state) const { return valuation_numbers_[state]; }
    [[nodiscard]] Valuation valuation(std::uint32_t number) const { return valuations_[number]; }
    [[nodiscard]] const FairActions& fair_actions() const { return fair_actions_; }

    /// The labels of `Needs::unconfirmed` that no step has had so far.
    [[nodiscard]] const std::map<std::string, Place>& unconfirmed() const { return unconfirmed_; }

private:
    [[nodiscard]] StateNumber own_number(StateNumber number_in_search) const;
    void add_kind(const StepKind& kind);
    void add_postponed(StateNumber number, const StateView& state);
    std::uint32_t valuate(const StateView& state, bool is_dead);
    void close(StateNumber state, std::uint32_t valuation);

    const Plan& plan_;
    StateGraph graph_;
    std::vector<bool> is_dead_;
    std::vector<std::uint32_t> valuation_numbers_;
    StateNumber initial_states_;
    std::vector<StateNumber> copies_;
    std::vector<StateNumber> found_before_copy_;  ///< How many states the search had when each copy was made.

    std::vector<StepKind> kinds_;
    std::vector<std::uint8_t> is_step_;                      ///< By kind,
    std::vector<std::vector<std::uint32_t>> atoms_of_kind_;  ///< as is this.
    bool atoms_read_steps_ = false;
    std::vector<std::uint32_t> atoms_of_states_;  ///< Those that no kind decides.
    std::vector<std::uint64_t> bits_;
    lts::SequenceTable<std::uint64_t> valuations_;
    lts::SequenceTable<KindNumber> postponed_;
    std::vector<std::uint32_t> postponed_numbers_;  ///< By state, up to the last that has any.
    FairActions fair_actions_;
    std::map<std::string, Place> unconfirmed_;
};

}  // namespace graft::temporal

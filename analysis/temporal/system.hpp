#pragma once

#include "analysis/lts/sequence_table.hpp"
#include "analysis/temporal/fair_actions.hpp"
#include "engine/watchdog.hpp"

namespace graft::temporal {

using engine::Watchdog;

/// The atoms that are true in a state, a bit each.
using Valuation = std::span<const std::uint64_t>;

inline bool is_true(Valuation valuation, std::uint32_t atom) {
    return (valuation[atom / 64] >> atom % 64 & 1U) != 0;
}

/// The part of a state space that has been explored. A dead state has one arc, to itself, which is no action.
/// A state that has not been expanded has none.
class System {
public:
    System(const Plan& plan, Watchdog& watchdog);

    void add(const Outline& outline);

    /// The states that have been found.
    [[nodiscard]] StateNumber size() const { return static_cast<StateNumber>(rows_.size()); }
    [[nodiscard]] StateNumber expanded_states() const { return expanded_; }
    [[nodiscard]] bool is_expanded(StateNumber state) const { return state < size() && rows_[state].count != 0; }
    [[nodiscard]] bool is_dead(StateNumber state) const { return rows_[state].is_dead; }

    [[nodiscard]] std::span<const StateNumber> targets(StateNumber state) const {
        return {targets_.data() + rows_[state].first, rows_[state].count};
    }
    /// One for each target, or none at all without fairness.
    [[nodiscard]] std::span<const KindNumber> kinds(StateNumber state) const {
        return kinds_.empty() ? std::span<const KindNumber>()
                              : std::span(kinds_.data() + rows_[state].first, rows_[state].count);
    }
    [[nodiscard]] std::uint32_t valuation_number(StateNumber state) const { return rows_[state].valuation; }
    [[nodiscard]] Valuation valuation(std::uint32_t number) const { return valuations_[number]; }
    [[nodiscard]] const FairActions& fair_actions() const { return fair_actions_; }

    /// The labels of `Needs::unconfirmed` that no step has had so far.
    [[nodiscard]] const std::map<std::string, Place>& unconfirmed() const { return unconfirmed_; }

private:
    struct Row {
        std::uint64_t first : 63 = 0;
        bool is_dead : 1 = false;
        std::uint32_t count = 0;
        std::uint32_t valuation = 0;
    };

    void add_kind(const StepKind& kind);
    std::uint32_t valuate(const Outline& outline, bool is_dead);
    template <typename Item>
    void make_room(std::vector<Item>& items, std::size_t size);

    const Plan& plan_;
    Watchdog& watchdog_;
    std::vector<Row> rows_;
    std::vector<StateNumber> targets_;
    std::vector<KindNumber> kinds_;
    StateNumber expanded_ = 0;

    std::vector<std::uint8_t> is_step_;                      ///< By kind,
    std::vector<std::vector<std::uint32_t>> atoms_of_kind_;  ///< as is this.
    bool atoms_read_steps_ = false;
    std::vector<std::uint32_t> atoms_of_states_;  ///< Those that no kind decides.
    std::vector<std::uint64_t> bits_;
    lts::SequenceTable<std::uint64_t> valuations_;
    FairActions fair_actions_;
    std::map<std::string, Place> unconfirmed_;
};

}  // namespace graft::temporal

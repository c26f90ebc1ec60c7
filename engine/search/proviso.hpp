// A reduced state leaves out steps that can just as well be taken later. On a cycle of reduced states, later may never
// come. A cycle proviso prevents that by having some states expanded in full. None of those here depends on the
// threads, and all work on stored states, so a cycle that closes on a symmetric state counts too.

#pragma once

#include "engine/search/batch.hpp"

namespace graft::engine {

class CycleProviso {
public:
    enum class Kind : std::uint8_t {
        none,
        /// Every state can reach a full one. Each reduced state notes one successor, and when nothing is left to
        /// expand, one state on each cycle of those is expanded again. This leaves the fewest states.
        postponed,
        /// The same guarantee, with nothing to remember: a reduced state has a successor of a greater depth.
        some_step_deeper,
        /// Every cycle has a full state: each successor of a reduced state is deeper, or is full.
        each_step_deeper,
    };

    explicit CycleProviso(Kind kind = Kind::none) : kind_(kind) {}

    [[nodiscard]] bool needs_numbers() const { return kind_ == Kind::postponed || kind_ == Kind::each_step_deeper; }
    /// Whether workers must ask `allows` about each reduced state.
    [[nodiscard]] bool is_eager() const { return kind_ == Kind::some_step_deeper || kind_ == Kind::each_step_deeper; }

    /// Call this while no worker runs. The states of the new depth are the last ones in the store.
    void start_depth(const StateStore& store);
    /// Whether the batch's last state, whose targets have been looked up, may stay reduced.
    [[nodiscard]] bool allows(const Batch& batch) const;

    /// Call this for each expanded state, in the order of the store, once all its targets have numbers.
    void note_expansion(const Batch& batch, std::size_t index);
    /// When every state is expanded: those that must now be expanded in full.
    std::vector<StateNumber> break_cycles();
    void mark_cycles_as_checked() { has_unchecked_cycles_ = false; }
    /// If so, the search is not complete even with every state expanded.
    [[nodiscard]] bool has_unchecked_cycles() const { return has_unchecked_cycles_; }

private:
    static constexpr StateNumber reaches_full = ~StateNumber{0};

    [[nodiscard]] bool is_known_to_reach_full(StateNumber state) const;

    Kind kind_;
    bool has_unchecked_cycles_ = false;
    StateRef last_of_depth_ = no_state;
    std::vector<bool> is_full_;        ///< Of the earlier depths. Workers read it.
    std::vector<bool> newly_full_;     ///< Of the current depth.
    StateNumber settled_ = 0;          ///< The states below it reach a full one.
    std::deque<StateNumber> witness_;  ///< From `settled_` on: one successor, or `reaches_full`.
};

}  // namespace graft::engine

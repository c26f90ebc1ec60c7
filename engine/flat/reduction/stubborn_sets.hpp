#pragma once

// Guard-based stubborn sets (Laarman, Pater, van de Pol and Hansen), found by Valmari's deletion algorithm.
//
// Some enabled transitions are *kept*, and the others *released*. From the released ones, the search goes forwards
// through all that they can enable, taking a guard that can become true to stay so. Any other test can become true
// once a field that it reads is written. If the search reaches no conflict of a kept transition, then the kept ones
// commute with every run that avoids them, and only they need be taken. A conflict releases its transition too. The
// transitions are released one by one, and one is kept for good if releasing it would leave none. The result is
// minimal, whichever false guard is to blame for each disabled transition.

#include "engine/flat/reduction/dependence.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

class StubbornSets {
public:
    /// A set of positions in the list of enabled transitions.
    using Members = std::uint64_t;

    StubbornSets(const FlatTransitions& transitions, Dependence& dependence, Workspace& workspace);

    /// For distinct transitions, which are all that are enabled in the graph. Reorders them. No member of the result is
    /// visible; if there is no such set, or finding it would take more than the given work, it is empty.
    Members find(std::vector<TransitionId>& enabled, std::int64_t most_work);

private:
    struct Mark {
        std::uint32_t search = 0;  ///< The rest is of that search.
        bool is_reached = false;
        Members own = 0;      ///< Itself, if it is a candidate.
        Members blocked = 0;  ///< The candidates that it conflicts with.
    };

    Mark& mark_of(TransitionId id);
    bool can_hold(TriggerId trigger);
    /// Whether it is false, and reads no field that a reached transition writes.
    bool stays_false(const Condition& condition);
    /// Whether each of its commands has such a condition.
    bool stays_disabled(const FlatTransition& transition);
    /// False, with nothing changed, if that would leave nothing kept or would release one that is kept for good.
    bool release(std::span<const TransitionId> ids);
    void reach(TransitionId id);

    const FlatTransitions& transitions_;
    Dependence& dependence_;
    const WorkGraph& graph_;
    Evaluator evaluator_;
    std::vector<Mark> marks_;
    /// Per trigger: twice the search in which it was looked at, and 1 more if it can hold.
    std::vector<std::uint32_t> triggers_;
    std::uint32_t search_ = 0;

    // Of the search under way.
    std::span<const TransitionId> candidates_;
    Members kept_ = 0;
    Members kept_for_good_ = 0;
    std::int64_t last_work_ = 0;
    Stack<TransitionId> reached_;
    Stack<TriggerId> caused_;
    std::vector<std::pair<std::size_t, TransitionId>> order_;
};

}  // namespace graft::engine

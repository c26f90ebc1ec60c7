// Reduction of a flat graph under fairness.
//
// A step that is taken early must not enable a fair action, or a run that was fair would no longer be. It may enable
// one that it takes itself. The commands do not tell which actions a step takes, so the steps of one program counter
// are assumed to take the same, and the search checks that on each step that it meets.

#pragma once

#include <mutex>

#include "engine/explore.hpp"
#include "engine/flat/reduction/transitions.hpp"

namespace graft::engine {

/// Makes a transition visible if it can enable one of another program counter, or change what a step is called.
void make_enablers_visible(FlatTransitions& transitions, const Program& program);

/// Threads may share it.
class FairActionsByCounter {
public:
    explicit FairActionsByCounter(const Preserved::Fairness& fairness) : actions_of_(fairness.actions_of) {}

    /// Throws `ReductionFailed` if another step of that counter has taken other actions.
    void note(FieldId counter, const StepKind& kind);

private:
    std::function<std::string(const StepKind&)> actions_of_;
    std::mutex mutex_;
    std::map<FieldId, std::string> actions_;
};

}  // namespace graft::engine

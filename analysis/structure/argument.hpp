#pragma once

#include "analysis/structure/deadlock_freedom.hpp"
#include "engine/machine.hpp"
#include "engine/watchdog.hpp"

namespace graft::structure {

/// Takes turns with a search, and tries to prove that the machine has no error. That needs a flat graph and one loop
/// over rules whose steps are never undefined, and all the errors must be about states without a step.
class StructuralArgument {
public:
    StructuralArgument(const Machine& machine, const Limits& limits);

    /// For `ExploreOptions::rules_out_errors`. The search must have expanded the start graph and met no error, since
    /// the argument takes that graph to be well typed.
    bool take_turn(std::uint64_t expanded_states, bool is_last);
    [[nodiscard]] const std::optional<DeadlockProof>& proof() const { return proof_; }

private:
    using Seconds = std::chrono::duration<double>;

    bool work_until(engine::Clock::time_point end);

    const Machine& machine_;
    engine::Watchdog watchdog_;
    engine::Clock::time_point start_ = engine::Clock::now();
    engine::Clock::time_point give_up_at_;  ///< One refinement cannot be paused, so one that is too slow is the last.
    Seconds spent_{};
    std::size_t unclocked_work_ = 0;
    bool is_over_;
    std::optional<DeadlockProver> prover_;
    std::optional<DeadlockProof> proof_;
};

}  // namespace graft::structure

#pragma once

// Proves a counter system free of deadlock without visiting its states, after Esparza and Melzer (2000). A SAT solver
// proposes states in which no command is enabled. An invariant from the state equation, or a trap, shows that those
// are unreachable, and the solver is told so. The proof is done when it has nothing left to propose.
// All this is done on the agglomerated system.

#include <memory>

#include "analysis/structure/counter_system.hpp"

namespace graft::structure {

/// What a proof rests on. With neither, the counters' domains alone keep a command enabled.
struct DeadlockProof {
    std::size_t invariants = 0;
    std::size_t traps = 0;
    /// No counter can reach 2^50. Otherwise the proof is about integers that never overflow.
    bool is_bounded = false;
    std::size_t agglomerations = 0;  ///< They came first, so the other arguments are about the fused commands.
};

class DeadlockProver {
public:
    /// After `tick` has thrown, the prover is of no more use.
    DeadlockProver(CounterSystem system, Tick tick);
    ~DeadlockProver();

    /// Answers one proposal of the SAT solver. False once there is a proof, or the arguments do not suffice.
    bool refine();
    /// Without one, nothing is known about the system.
    [[nodiscard]] const std::optional<DeadlockProof>& proof() const { return proof_; }

private:
    class Refinement;

    CounterSystem system_;
    CounterSystem fused_;
    std::size_t agglomerations_ = 0;
    Tick tick_;
    std::unique_ptr<Refinement> refinement_;
    std::optional<DeadlockProof> proof_;
};

}  // namespace graft::structure

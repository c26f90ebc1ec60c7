#pragma once

// Partial-order reduction of a flat graph. A reduced step is one of a stubborn set, then the private steps that it
// gives rise to, and then a reset of dead cells. So a reduced state is a real one only up to its dead cells.

#include "engine/flat/reduction/dead_cells.hpp"
#include "engine/flat/reduction/private_steps.hpp"
#include "engine/space/reduction.hpp"

namespace graft::engine {

/// All that the reduction knows of a grammar.
struct FlatAnalysis {
    FlatTransitions transitions;
    DeadCells dead_cells;
    bool fuses_steps = true;
    /// How much more `Dependence::work` a thread may spend on stubborn sets than they have earned.
    std::int64_t credit_for_stubborn_sets = 2'000'000;
};

/// Empty if the reduction does not apply to the machine.
std::optional<FlatAnalysis> analyse_flat(const MachineSpace& full);

/// Leaves only the reductions that keep every fair run; see fairness.hpp. False if none is left.
bool restrict_for_fairness(FlatAnalysis& analysis, const Program& program);

/// Keeps each error and each state without steps, and each run up to stuttering. Its expanders throw
/// `ReductionFailed` if a rule is tried on a graph that the analysis does not cover.
std::unique_ptr<StateSpace> reduced_flat_space(const MachineSpace& full, FlatAnalysis analysis,
                                               const Preserved::Fairness& fairness = {});

}  // namespace graft::engine

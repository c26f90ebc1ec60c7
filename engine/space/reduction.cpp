#include "engine/space/reduction.hpp"

#include "engine/flat/reduction/flat_reduction.hpp"
#include "engine/space/parts/reduction.hpp"

namespace graft::engine {

std::unique_ptr<StateSpace> reduced_space(const MachineSpace& full, const Preserved& preserved, bool may_restart) {
    std::optional<FlatAnalysis> analysis = analyse_flat(full);
    if (!analysis) {
        return preserved.observed_actions.empty() ? reduced_by_parts(full, preserved, may_restart) : nullptr;
    }
    if (!analysis->transitions.observe(preserved.observed_actions, full.machine().program())) {
        return nullptr;
    }
    if (preserved.fairness.actions_of && !(may_restart && restrict_for_fairness(*analysis, full.machine().program()))) {
        return nullptr;
    }
    return reduced_flat_space(full, std::move(*analysis), preserved.fairness);
}

}  // namespace graft::engine

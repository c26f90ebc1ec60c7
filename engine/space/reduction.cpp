#include "engine/space/reduction.hpp"

#include "engine/flat/reduction/flat_reduction.hpp"
#include "engine/space/parts/reduction.hpp"

namespace graft::engine {

std::unique_ptr<StateSpace> reduced_space(const MachineSpace& full, const Preserved& preserved, bool may_restart) {
    if (preserved.runs == Preserved::Runs::exactly) {
        return nullptr;
    }
    std::optional<FlatAnalysis> analysis = analyse_flat(full);
    return analysis ? reduced_flat_space(full, std::move(*analysis)) : reduced_by_parts(full, preserved, may_restart);
}

}  // namespace graft::engine
